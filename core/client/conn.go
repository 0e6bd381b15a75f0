// Package client speaks the stepping protocol, to the native engine and to the
// module alike.
package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/ebbgraph/ebb/core/folder"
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

// keptRequestBytes is the largest request buffer that outlives its call.
const keptRequestBytes = 64 << 10

// Conn is an open database. It runs one statement at a time, and other goroutines queue.
type Conn struct {
	// Warning is what opening had to say about the database's file, if anything.
	Warning string

	queue *queue

	mu        sync.Mutex // held for each call, so that Close comes between two steps
	transport Transport
	request   []byte
	running   *Cursor
	unwanted  []int64 // handles to deallocate once nothing is running
	tx        *Tx     // the one that has the turn and still admits statements
	state     string  // as in wire.Reply.Transaction
	failure   string  // what failed the transaction
	unusable  error   // ErrClosed, or why the instance was lost
}

// Open starts an instance and opens its database.
func Open(start Starter, options Options) (*Conn, error) {
	files, err := folder.Offer(options.Files)
	if err != nil {
		return nil, err
	}
	if options.Path != "" {
		return openFile(start, options)
	}
	transport, err := start(hostio.Host{Files: files, Temp: cmp.Or[hostio.Temp](options.Temp, tempfile.System{}), Storage: options.Storage})
	if err != nil {
		return nil, err
	}
	c := &Conn{queue: newQueue(), transport: transport}
	var reply wire.Reply
	if err := c.exchange(&wire.Request{Op: wire.OpOpen, MemoryCeiling: options.MemoryCeiling, Role: options.Role, Salvage: options.Salvage}, &reply); err != nil {
		return nil, errors.Join(err, transport.Close())
	}
	c.Warning = reply.Warning
	return c, nil
}

// Names lists what an editor can complete.
func (c *Conn) Names(ctx context.Context) ([]wire.Name, error) {
	reply, err := c.ask(ctx, &wire.Request{Op: wire.OpNames})
	return reply.Names, err
}

// Close rolls back the running statement, fails those that queue, and frees the
// instance. Closing again does nothing.
func (c *Conn) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if errors.Is(c.unusable, ErrClosed) {
		return nil
	}
	if c.running != nil {
		c.running.cancelLocked(ErrClosed)
	}
	var err error
	if c.unusable == nil {
		err = c.exchange(&wire.Request{Op: wire.OpClose}, new(wire.Reply))
	}
	c.unusable = ErrClosed
	c.queue.close(ErrClosed)
	if c.tx != nil {
		c.tx.stopLocked(ErrClosed)
	}
	return errors.Join(err, c.transport.Close())
}

// ask waits for its turn, and makes a request that one reply answers.
func (c *Conn) ask(ctx context.Context, request *wire.Request) (reply wire.Reply, err error) {
	if err := c.queue.enter(ctx); err != nil {
		return reply, err
	}
	defer c.queue.leave()
	c.mu.Lock()
	defer c.mu.Unlock()
	err = c.exchange(request, &reply)
	return reply, err
}

// exchange makes one call, and reuses the room in reply.Rows. The caller holds mu.
func (c *Conn) exchange(request *wire.Request, reply *wire.Reply) error {
	*reply = wire.Reply{Rows: reply.Rows[:0]}
	if c.unusable != nil {
		return c.unusable
	}
	message, err := request.MarshalMsg(c.request[:0])
	if err != nil {
		return fmt.Errorf("cannot encode the request: %w", err)
	}
	if cap(message) <= keptRequestBytes {
		c.request = message
	}
	answer, err := c.transport.Call(message)
	if errors.Is(err, ErrTooLarge) {
		return tooLarge(len(message))
	}
	if err == nil {
		_, err = reply.UnmarshalMsg(answer)
	}
	if err != nil {
		c.unusable = lost(err)
		return c.unusable
	}
	c.noteState(request.Op, reply)
	if reply.Error != nil {
		return &Error{Detail: *reply.Error}
	}
	return nil
}
