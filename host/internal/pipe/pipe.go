// Package pipe is the protocol of `ebb pipe`: one JSON object a line in, and one out.
package pipe

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
)

// Serve answers each line of in until it ends. begin gives the context for one statement.
func Serve(conn *client.Conn, in io.Reader, out io.Writer, begin func() (context.Context, context.CancelFunc)) error {
	s := server{conn: conn, out: bufio.NewWriterSize(out, 64<<10), begin: begin}
	lines := bufio.NewReaderSize(in, 64<<10)
	for {
		line, err := readLine(lines, maxLineBytes)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, errLineTooLong):
			s.writeError(client.Refuse(fault.Limit, "LineTooLong", err))
		case err != nil:
			return fmt.Errorf("cannot read standard input: %w", err)
		default:
			if err := s.answer(bytes.TrimPrefix(line, []byte("\ufeff"))); err != nil {
				return err
			}
		}
		if err := s.out.Flush(); err != nil {
			return fmt.Errorf("cannot write a reply: %w", err)
		}
	}
}

type server struct {
	conn  *client.Conn
	out   *bufio.Writer
	begin func() (context.Context, context.CancelFunc)
	rows  spool
	row   []byte
}

// outcome is a statement that has succeeded, with its rows in the spool.
type outcome struct {
	columns []string
	elapsed time.Duration
	changes wire.Changes
	memory  wire.Memory
	plan    *wire.Plan
}

// answer returns an error only if the reply could not be written.
func (s *server) answer(line []byte) error {
	defer s.rows.reset()
	statement, err := parseRequest(line)
	if err != nil {
		s.writeError(client.Refuse(fault.Protocol, "MalformedRequest", fmt.Errorf("cannot read the request: %w", err)))
		return nil
	}
	done, err := s.run(statement)
	if err != nil {
		s.writeError(err)
		return nil
	}
	return s.writeResult(done)
}

func (s *server) run(statement client.Statement) (outcome, error) {
	ctx, end := s.begin()
	defer end()
	started := time.Now()
	cursor, err := s.conn.Start(ctx, statement)
	if err != nil {
		return outcome{}, err
	}
	defer cursor.Close()

	for first := true; cursor.Next(); first = false {
		s.row = appendRow(s.row[:0], cursor.Texts(), first, statement.Cells == wire.CellsAgtype)
		s.rows.add(s.row)
		if cursor.Ended() {
			continue // its writes are kept, so it must not fail now for want of room
		}
		if err := s.rows.makeRoom(); err != nil {
			return outcome{}, client.Refuse(fault.File, "TemporaryFile", fmt.Errorf("cannot hold the result in a temporary file: %w", err))
		}
	}
	done := outcome{columns: cursor.Columns(), elapsed: time.Since(started), plan: cursor.Plan()}
	done.changes, done.memory = cursor.Outcome()
	return done, cursor.Err()
}
