// Package core runs Ebb, a Cypher graph database, inside a Go program. Package host
// gives the same [DB] with the engine sandboxed in WebAssembly.
//
// Values are nil, bool, int64, float64, string, []any, map[string]any, and the
// numerics, temporals, vertices, edges and paths of package agtype.
package core

import (
	"context"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/native"
)

// Options says how to open a database. The zero value is ready to use.
type Options struct {
	// Path is the file that keeps the database, and is made if there is none. A commit
	// is on disk before it returns. If Path is empty, the database is in memory alone.
	Path string
	// Files is the one folder from which statements may read. If it is empty,
	// they read no files.
	Files string
	// MemoryCeiling is the most, in bytes, that the setting memory_limit can be
	// raised to. Zero means the engine's default.
	MemoryCeiling int64
	// Role is one that the database takes from the start and cannot leave. If it is
	// empty, statements run as the owner.
	Role string
}

// DB is a database. It is safe for concurrent use: it runs one statement
// at a time, and the others wait for their turn.
//
// Its field Warning is empty, or says what opening found that the user should know.
type DB client.Conn

// Open loads the database at Options.Path, or makes an empty one. Close it to give its
// memory back, and to let others open its file.
func Open(options Options) (*DB, error) {
	conn, err := client.Open(native.Start, client.Options{Path: options.Path, Files: options.Files, MemoryCeiling: options.MemoryCeiling, Role: options.Role})
	return (*DB)(conn), publicError(err)
}

// Query runs one statement and returns its whole result. A statement that fails,
// or whose context ends first, is rolled back and gives an [*Error].
func (db *DB) Query(ctx context.Context, text string, params map[string]any, options ...QueryOption) (*Result, error) {
	return gather(db.Stream(ctx, text, params, options...))
}

// Stream starts one statement, which then runs as its rows are read. Other
// statements wait until the rows are all read or closed, or ctx ends; so do not
// start one from the loop that reads them.
func (db *DB) Stream(ctx context.Context, text string, params map[string]any, options ...QueryOption) (*Rows, error) {
	return stream(ctx, db.conn(), client.Statement{Text: text, Params: params}, options)
}

// Close frees the database, and rolls back what has not been committed.
// Statements that are running or waiting, and all
// later ones, fail with [ErrClosed].
func (db *DB) Close() error { return publicError(db.conn().Close()) }

func (db *DB) conn() *client.Conn { return (*client.Conn)(db) }

// runner is a database or a transaction.
type runner interface {
	Start(context.Context, client.Statement) (*client.Cursor, error)
}

func stream(ctx context.Context, on runner, statement client.Statement, options []QueryOption) (*Rows, error) {
	var watch watchers
	for _, option := range options {
		option(&watch)
	}
	statement.Sample, statement.OnStep = watch.sample != nil, watch.notify
	cursor, err := on.Start(ctx, statement)
	if err != nil {
		return nil, publicError(err)
	}
	return &Rows{cursor: cursor}, nil
}

func gather(rows *Rows, err error) (*Result, error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	result := &Result{Columns: rows.Columns()}
	for rows.Next() {
		result.Rows = append(result.Rows, rows.Values())
	}
	if err := rows.Err(); err != nil {
		return nil, err
	}
	result.Summary = rows.Summary()
	return result, nil
}
