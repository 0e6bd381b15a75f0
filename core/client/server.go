package client

import (
	"context"

	"github.com/ebbgraph/ebb/core/wire"
)

// ConnectRemote is Connect for a server's client, as in wire.Request.Remote.
func (c *Conn) ConnectRemote(ctx context.Context, options ConnectOptions) (*Conn, error) {
	return c.connect(ctx, options, true)
}

// LookUp is as wire.OpLookUp.
func (c *Conn) LookUp(ctx context.Context, role, graph string) (wire.Found, error) {
	reply, err := c.ask(ctx, &wire.Request{Op: wire.OpLookUp, Role: role, Graph: graph})
	if err != nil {
		return wire.Found{}, err
	}
	return *reply.Found, nil
}

// Describe waits for its turn, and tells what a statement takes and gives without running it.
func (c *Conn) Describe(ctx context.Context, text string, parameterTypes []uint32) (columns []string, _ *wire.Description, err error) {
	t := &task{conn: c, ctx: ctx}
	request := wire.Request{Op: wire.OpDescribe, Text: text, Terms: &wire.Terms{ParameterTypes: parameterTypes}}
	var reply wire.Reply
	for ; err == nil && !reply.Done; request = (wire.Request{Op: wire.OpStep}) {
		err = t.advance(&request, &reply)
		columns = append(columns, reply.Columns...)
	}
	return columns, reply.Description, err
}

// Abort is as wire.OpAbort.
func (c *Conn) Abort() {
	c.mu.Lock()
	defer c.mu.Unlock()
	var reply wire.Reply
	// It fails only if the database is lost, which the next statement reports.
	if c.refusal() == nil && c.exchange(&wire.Request{Op: wire.OpAbort, Connection: c.number}, &reply) == nil {
		c.state = reply.Transaction
	}
}

// Description is nil unless the statement has Terms, and has not failed.
func (r *Cursor) Description() *wire.Description { return r.reply.Description }

// Row returns the current row's cells as they came, one after another. They are good until Next.
func (r *Cursor) Row() []byte { return r.row }
