package client

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/lexer"
)

// inputBytes is how much of a COPY's data goes with one step.
const inputBytes = 64 << 10

// withDataAsInput moves the data that follows a COPY to its Input, so that the engine never holds all of it.
func (s Statement) withDataAsInput() Statement {
	if c, found := lexer.CutCopy(s.Text); found && c.End == len(s.Text) {
		s.Text, s.Input, s.inputIsText = c.Statement, strings.NewReader(c.Data), true
	}
	return s
}

// Copy describes a COPY FROM STDIN or TO STDOUT, and is nil for any other statement.
func (r *Cursor) Copy() *wire.Copy { return r.copy }

// addInput gives a step the next piece of the data. If it cannot, it cancels the statement.
func (r *Cursor) addInput(request *wire.Request) bool {
	if r.input == nil {
		r.input = make([]byte, inputBytes)
	}
	n, err := r.statement.Input.Read(r.input)
	request.Input, request.InputEnded = r.input[:n], errors.Is(err, io.EOF)
	if r.copy.Binary && r.statement.inputIsText {
		err = errors.New("the binary format is supported only over PostgreSQL's protocol")
	} else if err == nil || request.InputEnded {
		return true
	}
	r.err = Refuse(fault.File, "ReadFailed", fmt.Errorf("cannot read the data of COPY: %w", err))
	r.cancel(r.err)
	return false
}
