package client

import (
	"context"
	"errors"
	"io"

	"github.com/ebbgraph/ebb/agtype/govalue"
	"github.com/ebbgraph/ebb/core/wire"
)

// Statement is a statement to run, and how.
type Statement struct {
	Text     string
	Prepared *Prepared // in place of Text
	Params   map[string]any
	Cells    string // one of wire's forms
	Budget   int64  // the work for each step, or zero for the engine's default
	Sample   bool   // whether each step brings a memory sample
	// Input is the data of a COPY FROM STDIN. Next reads it.
	Input       io.Reader
	inputIsText bool
	// Encoded, in place of Params, is their map in agtype's binary form.
	Encoded []byte
	Terms   *wire.Terms
	// RefuseBlock is as in wire.Request.
	RefuseBlock int
	// OnStep sees each step's reply, on the goroutine that reads the rows. It
	// must not keep the reply, or use the database.
	OnStep func(reply *wire.Reply)
}

// errAbandoned ends a statement whose reader has closed it.
var errAbandoned = errors.New("the result was closed")

// Cursor steps a statement as its rows are read, so a slow reader holds the engine
// back. It is for one goroutine.
type Cursor struct {
	task
	statement Statement

	columns []string
	copy    *wire.Copy
	input   []byte // room for a piece of the statement's Input
	reply   wire.Reply
	unread  []byte // the rest of reply.Rows
	left    int    // the rows in unread
	row     []byte // the current row's cells
	texts   [][]byte
	err     error
}

// Start waits for its turn, and steps the statement until its columns are known. The turn is
// given up when the statement ends, the cursor is closed, or ctx is done.
func (c *Conn) Start(ctx context.Context, statement Statement) (*Cursor, error) {
	return c.start(ctx, nil, statement)
}

func (c *Conn) start(ctx context.Context, tx *Tx, statement Statement) (*Cursor, error) {
	statement = statement.withDataAsInput()
	request := wire.Request{Op: wire.OpStart, Text: statement.Text, Cells: statement.Cells, RefuseBlock: statement.RefuseBlock}
	request.HasInput = statement.Input != nil
	request.Params, request.Terms = statement.Encoded, statement.Terms
	if statement.Prepared != nil {
		request.Handle = statement.Prepared.handle
	}
	if len(statement.Params) > 0 {
		var err error
		if request.Params, err = govalue.Append(nil, statement.Params); err != nil {
			return nil, BadParameters(err)
		}
	}
	cursor := &Cursor{task: task{conn: c, tx: tx, ctx: ctx, prepared: statement.Prepared}, statement: statement}
	cursor.step(&request)
	for cursor.err == nil && !cursor.reply.Started && !cursor.reply.Done {
		cursor.step(&wire.Request{Op: wire.OpStep})
	}
	if cursor.err != nil {
		return nil, cursor.err
	}
	cursor.columns, cursor.copy = cursor.reply.Columns, cursor.reply.Copy
	return cursor, nil
}

// Columns names the result's columns.
func (r *Cursor) Columns() []string { return r.columns }

// Next moves to the next row. It returns false at the end, or after an error.
func (r *Cursor) Next() bool {
	r.row = nil
	for r.left == 0 && !r.reply.Done && r.err == nil {
		r.step(&wire.Request{Op: wire.OpStep})
	}
	if r.left == 0 || r.err != nil {
		return false
	}
	r.left--
	var err error
	if r.row, r.unread, err = cutRow(r.unread, len(r.columns)); err != nil {
		r.failToRead(err)
	}
	return err == nil
}

// Err says why Next returned false, if not for the end of the rows.
func (r *Cursor) Err() error {
	if errors.Is(r.err, errAbandoned) {
		return nil
	}
	return r.err
}

// Ended reports whether the statement has succeeded, though rows may be left to read.
func (r *Cursor) Ended() bool { return r.reply.Done }

// Outcome is what the statement did. It is zero unless the statement has succeeded.
func (r *Cursor) Outcome() (changes wire.Changes, memory wire.Memory) {
	if !r.Ended() {
		return changes, memory
	}
	if r.reply.Memory != nil {
		memory = *r.reply.Memory
	}
	return r.reply.Changes, memory
}

// Affected is as in wire.Reply. It is zero unless the statement has succeeded.
func (r *Cursor) Affected() int64 {
	if !r.Ended() {
		return 0
	}
	return r.reply.Affected
}

// TransactionState is the state in which the statement left the database, if it has succeeded.
func (r *Cursor) TransactionState() string {
	if !r.Ended() {
		return ""
	}
	return r.reply.Transaction
}

// Plan is nil unless the statement is an EXPLAIN that has succeeded.
func (r *Cursor) Plan() *wire.Plan { return r.reply.Plan }

// Close rolls the statement back unless it has committed.
func (r *Cursor) Close() {
	r.conn.mu.Lock()
	defer r.conn.mu.Unlock()
	r.cancelLocked(errAbandoned)
	if r.finished != nil {
		r.reply = *r.finished
	}
	if r.err == nil {
		r.err = errAbandoned
	}
}

func (r *Cursor) step(request *wire.Request) {
	if r.reply.NeedsInput && !r.addInput(request) {
		return
	}
	request.Budget, request.Sample = r.statement.Budget, r.statement.Sample
	if r.err = r.advance(request, &r.reply); r.err != nil {
		r.reply.Done = false
		return
	}
	r.unread, r.left = r.reply.Rows, r.reply.RowCount
	if r.statement.OnStep != nil {
		r.statement.OnStep(&r.reply)
	}
}
