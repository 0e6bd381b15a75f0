// Package api answers the Worker's routes. It knows nothing of Cloudflare.
package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/fault"
)

// Handler serves all under /api/. Without a store, sharing is refused. The caller
// limits the size of a request's body.
func Handler(shares Store) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		id, isShare := strings.CutPrefix(r.URL.Path, "/api/share/")
		switch {
		case r.URL.Path == "/api/run":
			if body, ok := posted(w, r); ok {
				run(w, body)
			}
		case !isShare && r.URL.Path != "/api/share":
			refuse(w, http.StatusNotFound, "UnknownRoute", "the routes are POST /api/run, POST /api/share and GET /api/share/ID")
		case shares == nil:
			refuse(w, http.StatusNotImplemented, "NoStorage", "this server has no KV namespace bound to SHARES")
		case isShare:
			if allows(w, r, http.MethodGet) {
				getShare(w, shares, id)
			}
		default:
			if body, ok := posted(w, r); ok {
				putShare(w, shares, body)
			}
		}
	})
}

func allows(w http.ResponseWriter, r *http.Request, method string) bool {
	if r.Method != method {
		w.Header().Set("Allow", method)
		refuse(w, http.StatusMethodNotAllowed, "MethodNotAllowed", "this route takes only %s", method)
	}
	return r.Method == method
}

// posted returns the text of a POST, or refuses the request.
func posted(w http.ResponseWriter, r *http.Request) (body []byte, ok bool) {
	if !allows(w, r, http.MethodPost) {
		return nil, false
	}
	switch body, err := io.ReadAll(r.Body); {
	case err != nil:
		refuse(w, http.StatusBadRequest, "MalformedRequest", "cannot read the body: %v", err)
	case !utf8.Valid(body):
		refuse(w, http.StatusBadRequest, "MalformedRequest", "the body is not valid UTF-8")
	case len(bytes.TrimSpace(body)) == 0:
		refuse(w, http.StatusBadRequest, "MalformedRequest", "the body is empty")
	default:
		return body, true
	}
	return nil, false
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

func refuse(w http.ResponseWriter, status int, code, format string, args ...any) {
	reply(w, status, map[string]failure{"error": {Class: string(fault.Protocol), Code: code, Message: fmt.Sprintf(format, args...)}})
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
