package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/wire"
)

var (
	errAlreadyOpen = Refuse(fault.Protocol, "TransactionOpen",
		errors.New("BEGIN has opened a transaction already: end it with COMMIT or ROLLBACK first"))
	errEnded = Refuse(fault.Protocol, "TransactionEnded",
		errors.New("the transaction has ended"))
	errEndedByHand = Refuse(fault.Protocol, "TransactionEnded",
		errors.New("the function ended its transaction with a COMMIT or ROLLBACK of its own"))
	errUnfinished = Refuse(fault.Protocol, "StatementUnfinished",
		errors.New("the transaction was rolled back, because its function returned while a statement was running"))
)

// Tx is a transaction that no other caller of its connection can join. They wait until it ends.
type Tx struct {
	conn *Conn
	// number is the engine's name for it.
	number       int64
	stopWatching func() bool
	// rollBack does so once, whether for the end of its context or for Release.
	rollBack func() error

	// These are guarded by conn.mu.
	isOpen bool
	// refusal is why it admits no more statements.
	refusal error
}

// TransactionState is wire.TransactionOpen, wire.TransactionFailed or empty, as the
// last statement to end left it.
func (c *Conn) TransactionState() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.refusal() != nil {
		return ""
	}
	return c.state
}

// Begin waits for its turn and opens a transaction, which is rolled back as soon as ctx ends. Release must follow.
func (c *Conn) Begin(ctx context.Context, readOnly bool) (*Tx, error) {
	c.mu.Lock()
	tx := &Tx{conn: c, number: c.nextNumber()}
	c.mu.Unlock()
	text := "BEGIN"
	if readOnly {
		text = "BEGIN READ ONLY"
	}
	if err := tx.control(ctx, text); err != nil {
		if Describe(err).Code == "TransactionOpen" {
			return nil, errAlreadyOpen
		}
		return nil, err
	}
	tx.rollBack = sync.OnceValue(func() error {
		why := errEnded
		if ctx.Err() != nil {
			why = cancelled(ctx)
		}
		if !tx.stop(why) {
			return nil
		}
		return tx.control(context.Background(), "ROLLBACK")
	})
	tx.stopWatching = context.AfterFunc(ctx, func() { _ = tx.rollBack() }) // Release reports it
	return tx, nil
}

// Commit fails unless the transaction is open and idle. Release must follow either way.
func (tx *Tx) Commit(ctx context.Context) error {
	if err := tx.finish(); err != nil {
		return err
	}
	if !tx.stopWatching() {
		return cancelled(ctx)
	}
	return tx.control(ctx, "COMMIT")
}

// Release rolls back what has not been committed. An error means that the data is
// lost, which matters more than why it was rolled back.
func (tx *Tx) Release() error {
	tx.stopWatching()
	return tx.rollBack()
}

// Transaction runs work between Begin and Release, and commits if it returns nil.
func (c *Conn) Transaction(ctx context.Context, readOnly bool, work func(*Tx) error) (err error) {
	tx, err := c.Begin(ctx, readOnly)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(tx.Release(), err) }()
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit(ctx)
}

// Start is as [Conn.Start], within the transaction.
func (tx *Tx) Start(ctx context.Context, statement Statement) (*Cursor, error) {
	return tx.conn.start(ctx, tx, statement)
}

// finish admits no more statements, and says why the transaction must not commit.
func (tx *Tx) finish() (err error) {
	c := tx.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	err = cmp.Or(c.refusal(), tx.refusal)
	tx.refusal = cmp.Or(tx.refusal, errEnded)
	switch {
	case err != nil:
		return err
	case tx.anyTask() != nil:
		return errUnfinished
	case c.state == wire.TransactionFailed:
		return Refuse(fault.Protocol, "TransactionFailed",
			fmt.Errorf("the transaction was rolled back, because a statement in it failed: %s", c.failure))
	}
	return nil
}

// stop cancels its statements and admits no more. It reports whether it is still open.
func (tx *Tx) stop(why error) (isOpen bool) {
	c := tx.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	tx.refusal = cmp.Or(tx.refusal, why)
	for t := tx.anyTask(); t != nil; t = tx.anyTask() {
		t.cancelLocked(why)
	}
	return tx.isOpen && c.refusal() == nil
}

// anyTask returns one of its statements that is under way, or nil. The caller holds mu.
func (tx *Tx) anyTask() *task {
	for _, t := range tx.conn.tasks {
		if t.tx == tx {
			return t
		}
	}
	return nil
}

// control runs BEGIN, COMMIT or ROLLBACK, which no refusal stops.
func (tx *Tx) control(ctx context.Context, text string) error {
	_, err := (&task{conn: tx.conn, tx: tx, ctx: ctx, controls: true}).complete(&wire.Request{Op: wire.OpStart, Text: text})
	return err
}

// noteState follows the end of a task. The caller holds mu.
func (c *Conn) noteState(t *task, last *wire.Reply) {
	if !last.Done && (last.Error == nil || last.Error.Class == string(fault.Protocol)) {
		return // the request never became a statement
	}
	if last.Error != nil && c.state != wire.TransactionFailed {
		c.failure = last.Error.Message
	}
	c.state = last.Transaction
	switch tx := t.tx; {
	case tx == nil:
	case c.state == "":
		tx.isOpen, tx.refusal = false, cmp.Or(tx.refusal, errEndedByHand)
	case t.controls && last.Done:
		tx.isOpen = true
	}
}
