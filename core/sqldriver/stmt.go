package sqldriver

import (
	"context"
	"database/sql/driver"

	"github.com/ebbgraph/ebb/core"
)

// stmt is a prepared statement.
type stmt struct {
	conn     *conn
	prepared *core.Stmt
}

var _ interface {
	driver.StmtExecContext
	driver.StmtQueryContext
} = stmt{}

func (c *conn) Prepare(text string) (driver.Stmt, error) {
	return c.PrepareContext(context.Background(), text)
}

func (c *conn) PrepareContext(ctx context.Context, text string) (driver.Stmt, error) {
	prepared, err := c.runner().Prepare(ctx, text)
	if err != nil {
		return nil, err
	}
	return stmt{c, prepared}, nil
}

func (s stmt) stream(ctx context.Context, args []driver.NamedValue) (*core.Rows, error) {
	return s.conn.runner().Stmt(s.prepared).Stream(ctx, parameters(args), core.RawJSON())
}

func (s stmt) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	return s.conn.newRows(s.stream(ctx, args))
}

func (s stmt) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	affected, err := discardRows(s.stream(ctx, args))
	return affected, s.conn.endCall(err)
}

func (s stmt) Query(args []driver.Value) (driver.Rows, error) {
	return s.QueryContext(context.Background(), numbered(args))
}

func (s stmt) Exec(args []driver.Value) (driver.Result, error) {
	return s.ExecContext(context.Background(), numbered(args))
}

// NumInput leaves the check to the engine, which names what is missing.
func (stmt) NumInput() int { return -1 }

func (s stmt) Close() error {
	s.prepared.Close()
	return nil
}
