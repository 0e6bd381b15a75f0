package sqldriver

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core"
	"github.com/ebbgraph/ebb/core/client"
)

// transaction is one that sql.DB's Begin has opened.
type transaction struct {
	conn *conn
	ctx  context.Context
	held *client.Tx
}

// endCall takes the outcome of a call's statements, and gives that of the call. A BEGIN
// that outlived its call would hold the database while the connection lay in the pool.
func (c *conn) endCall(err error) error {
	if c.tx != nil || c.db.TransactionState() == core.NoTransaction {
		return err
	}
	_, lost := c.db.Query(context.Background(), "ROLLBACK", nil)
	return cmp.Or(lost, err, error(&core.Error{
		Class: string(fault.Protocol), Code: "TransactionLeftOpen",
		Message: "BEGIN was rolled back, because it had no COMMIT in the same call: use sql.DB's Begin",
	}))
}

func (c *conn) Begin() (driver.Tx, error) { return c.BeginTx(context.Background(), driver.TxOptions{}) }

// BeginTx meets every level of isolation, since a transaction that writes runs alone.
func (c *conn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	switch {
	case sql.IsolationLevel(options.Isolation) > sql.LevelLinearizable:
		return nil, errors.New("there is no such level of isolation")
	case c.tx != nil:
		return nil, errors.New("the connection is in a transaction already: use SAVEPOINT to nest one")
	}
	held, err := (*client.Conn)(c.db).Begin(ctx, options.ReadOnly)
	if err != nil {
		return nil, publicError(err)
	}
	c.tx = &transaction{conn: c, ctx: ctx, held: held}
	return c.tx, nil
}

func (tx *transaction) Commit() error {
	err := tx.held.Commit(tx.ctx)
	return cmp.Or(tx.Rollback(), publicError(err))
}

func (tx *transaction) Rollback() error {
	if tx.conn.tx != tx { // closing the connection has done it
		return sql.ErrTxDone
	}
	tx.conn.tx = nil
	return publicError(tx.held.Release())
}

// publicError is for beginning and ending a transaction, whose errors have no place in a statement.
func publicError(err error) error {
	failure, ok := errors.AsType[*client.Error](err)
	switch {
	case !ok:
		return err
	case failure.Detail.Class == string(fault.Cancelled) && failure.Cause != nil:
		return failure.Cause
	}
	return &core.Error{Class: failure.Detail.Class, Code: failure.Detail.Code, Message: failure.Detail.Message}
}
