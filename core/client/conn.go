// Package client speaks the stepping protocol, to the native engine and to the
// module alike.
package client

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/ebbgraph/ebb/core/folder"
	"github.com/ebbgraph/ebb/core/password"
	"github.com/ebbgraph/ebb/core/tempfile"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// Transport carries messages to one instance of the engine. It is not for concurrent use.
type Transport interface {
	// Call answers an encoded wire.Request with an encoded wire.Reply, which is good
	// until the next call. After any error but ErrTooLarge the instance is lost.
	Call(request []byte) (reply []byte, err error)
	Close() error
}

// Starter makes an instance of the engine in a host.
type Starter func(hostio.Host) (Transport, error)

// Options says how to open a database.
type Options struct {
	Files         string // the one folder that statements may read, or empty for none
	MemoryCeiling int64
	Role          string         // one that the connection takes and cannot leave
	Temp          hostio.Temp    // where statements spill, or nil for the system's temporary folder
	Path          string         // the file that keeps the database, or empty for none
	Storage       hostio.Storage // in place of Path
	Salvage       bool           // as in wire.Request
}

// ConnectOptions says what another connection starts with.
type ConnectOptions struct {
	Role     string // one that it cannot leave
	Graph    string
	Settings map[string]string
}

// Conn is a connection to a database. It is safe for concurrent use.
type Conn struct {
	// Warning is what opening had to say about the database's file, if anything.
	Warning string

	*instance
	number int64
	onWait func()

	state   string // as in wire.Reply.Transaction
	failure string // what failed the transaction
	closed  bool
}

// Open starts an instance, opens its database, and returns the first connection.
func Open(start Starter, options Options) (*Conn, error) {
	return OpenContext(context.Background(), start, options)
}

// OpenContext is Open that stops, and changes nothing, if ctx ends first.
func OpenContext(ctx context.Context, start Starter, options Options) (*Conn, error) {
	files, err := folder.Offer(options.Files)
	if err != nil {
		return nil, err
	}
	if options.Path != "" {
		return openFile(ctx, start, options)
	}
	in := &instance{tasks: map[int64]*task{}, lent: map[string]io.ReaderAt{}, temp: cmp.Or[hostio.Temp](options.Temp, tempfile.System{})}
	in.transport, err = start(hostio.Host{Files: lending{files, in}, Temp: in.temp, Storage: saving{options.Storage, in}, HashPassword: password.Hash})
	if err != nil {
		return nil, err
	}
	c := &Conn{instance: in}
	reply, err := (&task{conn: c, ctx: ctx}).complete(&wire.Request{Op: wire.OpOpen, MemoryCeiling: options.MemoryCeiling, Role: options.Role, Salvage: options.Salvage})
	if err != nil {
		return nil, errors.Join(err, in.transport.Close())
	}
	c.Warning = reply.Warning
	return c, nil
}

// Connect makes another connection to the same database.
func (c *Conn) Connect(ctx context.Context, options ConnectOptions) (*Conn, error) {
	return c.connect(ctx, options, false)
}

func (c *Conn) connect(ctx context.Context, options ConnectOptions, isRemote bool) (*Conn, error) {
	reply, err := c.ask(ctx, &wire.Request{Op: wire.OpConnect, Remote: isRemote, Role: options.Role, Graph: options.Graph, Settings: options.Settings})
	if err != nil {
		return nil, err
	}
	return &Conn{instance: c.instance, number: reply.Connection}, nil
}

// OnWait has f called whenever a statement must wait for another. Call it before any statement.
func (c *Conn) OnWait(f func()) { c.onWait = f }

// Reset makes the connection as it was when it connected. Nothing may be under way on it.
func (c *Conn) Reset(ctx context.Context) error {
	_, err := c.ask(ctx, &wire.Request{Op: wire.OpReset})
	return err
}

// Names lists what an editor can complete.
func (c *Conn) Names(ctx context.Context) ([]wire.Name, error) {
	reply, err := c.ask(ctx, &wire.Request{Op: wire.OpNames})
	return reply.Names, err
}

// Close rolls back what the connection has under way, and fails its statements that wait. For
// the first connection it does that for all, and frees the instance. Closing again does nothing.
func (c *Conn) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed || errors.Is(c.unusable, ErrClosed) {
		return nil
	}
	c.closed = true
	for _, t := range c.tasks {
		if t.conn == c || c.number == 0 {
			t.cancelAtOnce(ErrClosed)
		}
	}
	var err error
	if c.number != 0 {
		// It fails only if the database is lost, which the other connections report.
		_ = c.exchange(&wire.Request{Op: wire.OpDisconnect, Connection: c.number}, new(wire.Reply))
		return nil
	}
	if c.unusable == nil {
		err = c.exchange(&wire.Request{Op: wire.OpClose}, new(wire.Reply))
	}
	c.unusable = ErrClosed
	return errors.Join(err, c.transport.Close())
}

// refusal says why the connection takes no more requests, if it does not. The caller holds mu.
func (c *Conn) refusal() error {
	if c.closed {
		return ErrClosed
	}
	return c.unusable
}

// ask makes a request that never waits, and that one reply answers.
func (c *Conn) ask(ctx context.Context, request *wire.Request) (reply wire.Reply, err error) {
	if ctx.Err() != nil {
		return reply, cancelled(ctx)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.refusal(); err != nil {
		return reply, err
	}
	request.Connection = c.number
	err = c.exchange(request, &reply)
	return reply, err
}
