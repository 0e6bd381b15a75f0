// Package index finds entities by their properties, without reading them all. It has the
// searches of the indexes that users create, and the hash tables that a statement builds
// for itself. Nothing here applies policies, so only access may search.
package index

import "github.com/ebbgraph/ebb/executor/batch"

// Cursor is a search of an index, which gives its entities a batch at a time. Each kind of index has one.
type Cursor interface {
	// Open starts a search for one row of arguments, which are the values of its step's
	// expressions. They are nil if computing them failed, and then it must give every entity.
	Open(arguments []batch.Vector, row int)
	// Fill gives as many of the next entities as fit, and returns how many.
	Fill(out batch.Vector) int
	Ended() bool
}
