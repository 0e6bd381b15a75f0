package client

import (
	"context"
	"errors"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/wire"
)

var (
	errStatementClosed  = Refuse(fault.Protocol, "StatementClosed", errors.New("the prepared statement is closed"))
	errForeignStatement = Refuse(fault.Argument, "InvalidArgumentValue", errors.New("the statement was prepared on another connection"))
)

// Prepared is a statement that the engine has checked and keeps.
type Prepared struct {
	Columns, Parameters []string

	conn   *Conn
	handle int64
	closed bool // guarded by conn.mu
}

// Prepare waits for its turn, and checks a statement without running it.
func (c *Conn) Prepare(ctx context.Context, text string) (*Prepared, error) {
	return c.prepare(ctx, nil, text)
}

// Prepare is as [Conn.Prepare], within the transaction. The statement outlives it.
func (tx *Tx) Prepare(ctx context.Context, text string) (*Prepared, error) {
	return tx.conn.prepare(ctx, tx, text)
}

func (c *Conn) prepare(ctx context.Context, tx *Tx, text string) (*Prepared, error) {
	reply, err := (&task{conn: c, tx: tx, ctx: ctx}).complete(&wire.Request{Op: wire.OpPrepare, Text: text})
	if err != nil {
		return nil, err
	}
	return &Prepared{Columns: reply.Columns, Parameters: reply.Parameters, conn: c, handle: reply.Handle}, nil
}

// Close lets a run that has begun go on. It waits for no turn, so that a reader or
// a transaction may call it.
func (p *Prepared) Close() {
	c := p.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	if !p.closed && !c.closed {
		// It fails only if the instance is gone, which the next statement reports.
		_ = c.exchange(&wire.Request{Op: wire.OpDeallocate, Connection: c.number, Handle: p.handle}, new(wire.Reply))
	}
	p.closed = true
}

// refusal says why p cannot run on a connection, if it cannot. The caller holds mu.
func (p *Prepared) refusal(c *Conn) error {
	switch {
	case p.conn != c:
		return errForeignStatement
	case p.closed:
		return errStatementClosed
	}
	return nil
}
