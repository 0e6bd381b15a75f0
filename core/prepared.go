package core

import (
	"context"
	"slices"

	"github.com/ebbgraph/ebb/core/client"
)

// Stmt is a prepared statement. It is safe for concurrent use, and stays good when
// the schema changes.
type Stmt struct {
	prepared *client.Prepared
	runner   runner
}

// Prepare checks a statement and keeps its plan, for running it many times.
func (db *DB) Prepare(ctx context.Context, text string) (*Stmt, error) {
	prepared, err := db.conn().Prepare(ctx, text)
	if err != nil {
		return nil, publicError(err)
	}
	return &Stmt{prepared: prepared, runner: db.conn()}, nil
}

// Stmt gives a statement that a transaction of db's has prepared, as one that runs outside
// it. Closing either closes both.
func (db *DB) Stmt(s *Stmt) *Stmt { return &Stmt{prepared: s.prepared, runner: db.conn()} }

// Columns names the result's columns.
func (s *Stmt) Columns() []string { return slices.Clone(s.prepared.Columns) }

// Parameters names the statement's parameters, without their $.
func (s *Stmt) Parameters() []string { return slices.Clone(s.prepared.Parameters) }

// Query is as [DB.Query].
func (s *Stmt) Query(ctx context.Context, params any, options ...QueryOption) (*Result, error) {
	return gather(s.Stream(ctx, params, options...))
}

// Stream is as [DB.Stream].
func (s *Stmt) Stream(ctx context.Context, params any, options ...QueryOption) (*Rows, error) {
	return stream(ctx, s.runner, client.Statement{Prepared: s.prepared}, params, options)
}

// Close frees the statement. A run that has begun goes on, and later ones fail.
func (s *Stmt) Close() { s.prepared.Close() }
