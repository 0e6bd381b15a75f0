package sqldriver

import (
	"context"
	"database/sql/driver"
	"errors"

	"github.com/ebbgraph/ebb/core"
	"github.com/ebbgraph/ebb/core/client"
)

// conn is one of a pool's connections. database/sql gives it to one goroutine at a time.
type conn struct {
	db      *core.DB
	readers *readers     // the pool's open rows
	tx      *transaction // or nil
}

func newConn(db *core.DB, pool *readers) *conn {
	(*client.Conn)(db).OnWait(pool.hurry)
	return &conn{db: db, readers: pool}
}

// runner is a connection or its transaction.
type runner interface {
	Stream(ctx context.Context, text string, params any, options ...core.QueryOption) (*core.Rows, error)
	Prepare(ctx context.Context, text string) (*core.Stmt, error)
	Stmt(s *core.Stmt) *core.Stmt
}

func (c *conn) runner() runner {
	if c.tx != nil {
		return (*core.Tx)(c.tx.held)
	}
	return c.db
}

// database/sql does without these if their signatures are wrong, and says nothing.
var _ interface {
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.NamedValueChecker
	driver.Pinger
	driver.SessionResetter
} = (*conn)(nil)

func (c *conn) QueryContext(ctx context.Context, text string, args []driver.NamedValue) (driver.Rows, error) {
	return c.newRows(c.runner().Stream(ctx, text, parameters(args), core.RawJSON()))
}

func (c *conn) ExecContext(ctx context.Context, script string, args []driver.NamedValue) (driver.Result, error) {
	affected, err := runScript(ctx, c.runner(), script, parameters(args))
	return affected, c.endCall(err)
}

// ResetSession keeps one user of the pool from inheriting another's role, graph or settings.
func (c *conn) ResetSession(ctx context.Context) error {
	// database/sql would use the connection in spite of any other error.
	if (*client.Conn)(c.db).Reset(context.WithoutCancel(ctx)) != nil {
		return driver.ErrBadConn
	}
	return nil
}

// CheckNamedValue lets lists, maps and the rest through, for core to convert.
func (*conn) CheckNamedValue(arg *driver.NamedValue) error {
	if _, converts := arg.Value.(driver.Valuer); converts {
		return driver.ErrSkip
	}
	return nil
}

func (c *conn) Ping(ctx context.Context) error {
	_, err := c.ExecContext(ctx, "RETURN 1", nil)
	return err
}

func (c *conn) Close() error {
	if c.tx != nil {
		return errors.Join(c.tx.Rollback(), c.db.Close())
	}
	return c.db.Close()
}
