package render

import (
	"bytes"
	"encoding/json"

	"github.com/ebbgraph/ebb/executor/transfer/csvwrite"
)

// csvWriter takes cells in JSON. It writes a string as its text, and null as an empty field.
type csvWriter struct{ out output }

func startCSV(out output, columns []string) Writer {
	w := csvWriter{out}
	for i, name := range columns {
		w.field(i, []byte(name))
	}
	out.WriteByte('\n')
	return w
}

func (w csvWriter) Row(cells [][]byte) error {
	for i, cell := range cells {
		switch {
		case string(cell) == "null":
			w.separate(i)
		case bytes.HasPrefix(cell, []byte(`"`)):
			text, err := unquote(cell)
			if err != nil {
				return err
			}
			w.field(i, text)
		default:
			w.field(i, cell)
		}
	}
	return w.out.finish("\n")
}

func (csvWriter) End() error { return nil }

func (w csvWriter) separate(column int) {
	if column > 0 {
		w.out.WriteByte(',')
	}
}

func (w csvWriter) field(column int, text []byte) {
	w.separate(column)
	csvwrite.Field(func(part string) { w.out.text([]byte(part)) }, string(text))
}

func unquote(cell []byte) ([]byte, error) {
	if len(cell) >= 2 && bytes.IndexByte(cell, '\\') < 0 {
		return cell[1 : len(cell)-1], nil
	}
	var text string
	err := json.Unmarshal(cell, &text)
	return []byte(text), err
}
