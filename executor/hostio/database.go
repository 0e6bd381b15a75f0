package hostio

import "errors"

// DatabaseSignature is how a database's file starts, in every version of the format.
const DatabaseSignature = "\x89EBB"

// ErrPending is the answer to Sync of a host that can store only between two calls of the
// engine, and that then stores all that was written or none of it. A commit ends its step, and asks again.
var ErrPending = errors.New("the sync is pending")

// Host is all that a host offers.
type Host struct {
	// Files is nil if statements may read none.
	Files Files
	// Temp is nil if nothing can spill, and then memory_limit alone bounds a statement.
	Temp Temp
	// Storage is nil if the database is in memory alone.
	Storage Storage
	// HashPassword gives a password's SCRAM-SHA-256 verifier, with a new salt. It is nil if the host cannot.
	HashPassword func(password string) (verifier string, err error)
}

// Storage gives the engine files that hold a whole database.
type Storage interface {
	// OpenDatabase returns nil, and no error, if the host has no file for a purpose.
	OpenDatabase(Purpose) (DatabaseFile, error)
}

// Purpose is what the engine wants a database's file for. The numbers are part of the ABI.
type Purpose int32

// The purposes.
const (
	// Keep is the file to which commits go. The host keeps all others out of it.
	Keep Purpose = iota
	// Load is a file to start from, which is only read.
	Load
	// Save is an empty file, for a copy.
	Save
)

// DatabaseFile is an open file that holds a database.
type DatabaseFile interface {
	TempFile
	Size() (int64, error)
	Truncate(size int64) error
	// Sync returns when all that was written would survive a loss of power.
	Sync() error
}
