package pipe

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/host/internal/jsonvalue"
)

const maxLineBytes = 64 << 20

var errLineTooLong = fmt.Errorf("the line is longer than the limit of %d MB", maxLineBytes>>20)

// readLine passes over the whole of a line that is too long, and holds none of it.
func readLine(in *bufio.Reader, limit int) ([]byte, error) {
	var line []byte
	for length := 0; ; {
		part, err := in.ReadSlice('\n')
		if err == nil {
			part = part[:len(part)-1]
		}
		length += len(part)
		if length <= limit {
			line = append(line, part...)
		} else {
			line = nil
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil && (length == 0 || !errors.Is(err, io.EOF)):
			return nil, err
		case length > limit:
			return nil, errLineTooLong
		default:
			return line, nil
		}
	}
}

// parseRequest skips unknown keys, so that a newer program can talk to this pipe.
func parseRequest(line []byte) (statement client.Statement, err error) {
	value, err := jsonvalue.Parse(line)
	if err != nil {
		return statement, err
	}
	request, ok := value.(map[string]any)
	if !ok {
		return statement, errors.New(`it must be an object, such as {"query": "RETURN 1"}`)
	}
	statement.Text, ok = request["query"].(string)
	if !ok {
		return statement, errors.New(`it needs a "query" that is a string`)
	}
	statement.Params, ok = request["params"].(map[string]any)
	if !ok && request["params"] != nil {
		return statement, errors.New(`"params" must be an object`)
	}
	switch request["cells"] {
	case nil, wire.CellsJSON:
		statement.Cells = wire.CellsJSON
	case wire.CellsAgtype:
		statement.Cells = wire.CellsAgtype
	default:
		return statement, errors.New(`"cells" must be "json" or "agtype"`)
	}
	return statement, nil
}
