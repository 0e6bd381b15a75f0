// Package api answers the Worker's route /api/run. It knows nothing of Cloudflare.
package api

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"

	"github.com/ebbgraph/ebb/agtype/fault"
)

// Run runs the script in a request's body. The caller has checked the method, and that the body is UTF-8 of a limited size.
func Run(w http.ResponseWriter, r *http.Request) {
	var asked request
	body, err := io.ReadAll(r.Body)
	if err == nil {
		asked, err = parseRequest(body)
	}
	if err != nil {
		refusal := failure{Class: string(fault.Protocol), Code: "MalformedRequest", Message: "cannot read the request: " + err.Error()}
		reply(w, http.StatusBadRequest, map[string]failure{"error": refusal})
		return
	}
	done := runScript(asked)
	if done.Error != nil {
		reply(w, http.StatusUnprocessableEntity, done)
	} else {
		reply(w, http.StatusOK, done)
	}
}

// failure is a wire.Error, under the names that `ebb pipe` gives.
type failure struct {
	Class   string `json:"class"`
	Code    string `json:"code"`
	Message string `json:"message"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Excerpt string `json:"excerpt,omitempty"`
	Command string `json:"-"`
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(encode(body), '\n')) // if the client has gone, there is nobody to tell
}

// encode leaves <, > and & as they are, so that no text grows after it was measured.
func encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // only a cell that the engine wrote wrongly could fail
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}
