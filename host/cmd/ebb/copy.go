package main

import (
	"encoding/json"
	"strings"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/host/internal/render"
)

// writeCopied prints the lines of a COPY TO STDOUT as they are, since the statement has chosen their format.
func (s *session) writeCopied(cursor *client.Cursor) error {
	for cursor.Next() {
		var line string
		if err := json.Unmarshal(cursor.Texts()[0], &line); err != nil { // agtype's strings are JSON's
			return err
		}
		if s.screen.outIsTerminal {
			fields := strings.Split(line, "\t")
			for i, field := range fields {
				fields[i] = render.Printable(field)
			}
			line = strings.Join(fields, "\t")
		}
		if _, err := s.screen.out.WriteString(line + "\n"); err != nil {
			return err
		}
	}
	return cursor.Err()
}
