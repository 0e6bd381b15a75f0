package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"

	"github.com/ebbgraph/ebb/core/wire"
)

type request struct {
	Script string         `json:"script"`
	Params map[string]any `json:"params"`
	Cells  string         `json:"cells"`
}

// parseRequest takes a JSON object, or else a script: none starts with a brace.
func parseRequest(body []byte) (asked request, err error) {
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	if !bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		return request{Script: string(body), Cells: wire.CellsJSON}, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	err = decoder.Decode(&asked)
	asked.Cells = cmp.Or(asked.Cells, wire.CellsJSON)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return asked, errors.New(`"` + wrong.Field + `" cannot be a JSON ` + wrong.Value)
	}
	switch {
	case err != nil:
	case len(bytes.TrimSpace(body[decoder.InputOffset():])) > 0:
		err = errors.New("more follows the object")
	case asked.Script == "":
		err = errors.New(`it needs a "script", such as {"script": "RETURN 1"}`)
	case asked.Cells != wire.CellsJSON && asked.Cells != wire.CellsAgtype:
		err = errors.New(`"cells" must be "json" or "agtype"`)
	}
	return asked, err
}
