// Package core runs Ebb, a Cypher graph database, inside a Go program. Package host
// gives the same [DB] with the engine sandboxed in WebAssembly.
//
// Values are nil, bool, int64, float64, string, []any, map[string]any, and the
// numerics, temporals, vertices, edges and paths of package agtype.
package core

import (
	"context"
	"io"

	"github.com/ebbgraph/ebb/agtype/govalue"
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

// DB is a connection to a database, with a role, settings, a graph in use, a transaction and
// prepared statements of its own. It is safe for concurrent use. Statements that only read
// run together, and one that writes waits until it has the database to itself.
type DB client.Conn

// Open loads the database at Options.Path, or makes an empty one. Close it to give its
// memory back, and to let others open its file.
func Open(options Options) (*DB, error) {
	conn, err := client.Open(native.Start, client.Options{Path: options.Path, Files: options.Files, MemoryCeiling: options.MemoryCeiling, Role: options.Role})
	return (*DB)(conn), publicError(err)
}

// ConnectOptions says what a connection starts with. The zero value is ready to use.
type ConnectOptions struct {
	// Role is one that the connection cannot leave. If it is empty, the connection has the
	// role that db was opened with, or else is the owner's.
	Role string
	// Graph is the one in use, or empty for main.
	Graph string
	// Settings has values as SET takes them, such as "work_mem": "16MB". RESET goes back to these.
	Settings map[string]string
}

// Connect makes another connection to the same database. It starts from the options, and
// not from what has been set on db.
func (db *DB) Connect(ctx context.Context, options ConnectOptions) (*DB, error) {
	conn, err := db.conn().Connect(ctx, client.ConnectOptions(options))
	return (*DB)(conn), publicError(err)
}

// Query runs one statement and returns its whole result. A statement that fails,
// or whose context ends first, is rolled back and gives an [*Error].
//
// params is nil, a map with string keys, or a struct. A field's name gets its first word in lower
// case, so UserID is $userID. A tag can give another, as in `ebb:"born"` or `ebb:"born,omitzero"`,
// and `ebb:"-"` leaves the field out.
func (db *DB) Query(ctx context.Context, text string, params any, options ...QueryOption) (*Result, error) {
	return gather(db.Stream(ctx, text, params, options...))
}

// Stream starts one statement, which then runs as its rows are read. Writers wait
// until the rows are all read or closed, or ctx ends. So the loop that reads them may
// run other reads, but no write.
func (db *DB) Stream(ctx context.Context, text string, params any, options ...QueryOption) (*Rows, error) {
	return stream(ctx, db.conn(), client.Statement{Text: text}, params, options)
}

// Save writes to w a database file that holds all that has been committed. The copy passes through
// a temporary file, so other statements wait only while that is made.
func (db *DB) Save(ctx context.Context, w io.Writer) error {
	return publicError(db.conn().Save(ctx, w))
}

// Close rolls back what the connection has not committed. Its statements that are running
// or waiting, and all later ones, fail with [ErrClosed]. Closing the DB that Open gave
// does that for every connection, and frees the database.
func (db *DB) Close() error { return publicError(db.conn().Close()) }

func (db *DB) conn() *client.Conn { return (*client.Conn)(db) }

// runner is a database or a transaction.
type runner interface {
	Start(context.Context, client.Statement) (*client.Cursor, error)
}

func stream(ctx context.Context, on runner, statement client.Statement, params any, options []QueryOption) (_ *Rows, err error) {
	statement.Params, err = govalue.Entries(params)
	if err != nil {
		return nil, publicError(client.BadParameters(err))
	}
	var chosen queryOptions
	for _, option := range options {
		option(&chosen)
	}
	statement.Cells, statement.Sample, statement.OnStep = chosen.cells, chosen.sample != nil, chosen.notify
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
