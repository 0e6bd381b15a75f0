// Package database is what all the connections to one database share: the catalog, the
// memory, the file and the lock. Nothing here is for concurrent use. Statements take turns
// on one thread, and the lock says which of them may be under way together.
package database

import (
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/executor/spill"
)

// Database is an open database.
type Database struct {
	Host hostio.Host
	// Catalog is the last to be committed.
	Catalog *Catalog
	Memory  Memory
	Lock    Lock
	// File is nil for a database in memory alone.
	File *File

	// Churn counts the entities ever made or deleted, which tells when a plan's estimates are old.
	Churn int64
	// Renumberings counts the transactions that freed keys or labels, whose numbers operators keep.
	Renumberings int64
	// Lost is set once memory or the file cannot be trusted.
	Lost *fault.Error
}

// New makes an empty database. A ceiling of zero is the highest.
func New(host hostio.Host, ceiling int64) *Database {
	host.Temp = spill.Share(host.Temp)
	db := &Database{Host: host, Memory: newMemory(ceiling)}
	db.Catalog = &Catalog{Graphs: map[string]Graph{MainGraph: db.Memory.NewGraph(MainGraph)}}
	return db
}

// Conclude runs a commit or a rollback, and reports whether it succeeded. If not, the database is lost.
func (db *Database) Conclude(end func()) bool {
	failure := Capture(end)
	if failure != nil {
		db.Lost = fault.New(failure.Class, failure.Code, "the database must be reopened: %s", failure.Message)
	}
	return failure == nil
}

// MustConclude is Conclude that panics.
func (db *Database) MustConclude(end func()) {
	if !db.Conclude(end) {
		panic(db.Lost)
	}
}

// Close closes the file and frees every context.
func (db *Database) Close() {
	if db.File != nil {
		db.File.close()
	}
	db.Memory.Arena.Close()
}
