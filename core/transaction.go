package core

import (
	"context"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
)

// TransactionState tells whether BEGIN has opened a transaction.
type TransactionState string

// The states of a database.
const (
	// NoTransaction is the state in which each statement commits as it ends.
	NoTransaction TransactionState = ""
	// TransactionOpen keeps changes from being final until COMMIT.
	TransactionOpen TransactionState = wire.TransactionOpen
	// TransactionFailed follows an error. It accepts only ROLLBACK, ROLLBACK TO and
	// COMMIT, which rolls back and fails with the code RolledBack.
	TransactionFailed TransactionState = wire.TransactionFailed
)

// TransactionState is the state in which the last statement to end left the connection.
func (db *DB) TransactionState() TransactionState {
	return TransactionState(db.conn().TransactionState())
}

// Transaction runs work in one transaction, while all other callers wait. So work
// must use tx, and not db.
//
// If work returns nil, the transaction commits. It is rolled back if work returns an
// error, which Transaction returns as it is; if work panics, or leaves rows open; if
// a statement failed and no ROLLBACK TO made up for it; or if ctx ends.
func (db *DB) Transaction(ctx context.Context, work func(tx *Tx) error) error {
	return publicError(db.conn().Transaction(ctx, false, func(tx *client.Tx) error { return work((*Tx)(tx)) }))
}

// ReadTransaction is [DB.Transaction] with BEGIN READ ONLY. Its statements all see the same
// data, and other connections may read meanwhile.
func (db *DB) ReadTransaction(ctx context.Context, work func(tx *Tx) error) error {
	return publicError(db.conn().Transaction(ctx, true, func(tx *client.Tx) error { return work((*Tx)(tx)) }))
}

// Tx runs statements in a transaction, until the function that was given it returns.
// It is safe for concurrent use.
type Tx client.Tx

// Query is as [DB.Query].
func (tx *Tx) Query(ctx context.Context, text string, params any, options ...QueryOption) (*Result, error) {
	return gather(tx.Stream(ctx, text, params, options...))
}

// Stream is as [DB.Stream].
func (tx *Tx) Stream(ctx context.Context, text string, params any, options ...QueryOption) (*Rows, error) {
	return stream(ctx, (*client.Tx)(tx), client.Statement{Text: text}, params, options)
}

// Prepare is as [DB.Prepare], for a statement that runs in the transaction.
func (tx *Tx) Prepare(ctx context.Context, text string) (*Stmt, error) {
	prepared, err := (*client.Tx)(tx).Prepare(ctx, text)
	if err != nil {
		return nil, publicError(err)
	}
	return &Stmt{prepared: prepared, runner: (*client.Tx)(tx)}, nil
}

// Stmt gives a statement that the database has prepared, as one that runs in the
// transaction. Closing either closes both.
func (tx *Tx) Stmt(s *Stmt) *Stmt { return &Stmt{prepared: s.prepared, runner: (*client.Tx)(tx)} }
