package core

import "github.com/ebbgraph/ebb/core/client"

// Result is all that a statement returned.
type Result struct {
	Columns []string
	Rows    [][]any
	Summary
}

// Summary is what a finished statement did.
type Summary struct {
	Changes Changes
	// Affected counts the vertices, edges and rows that it wrote itself, without its triggers and
	// cascades. If there are none, it counts the properties and labels that it changed.
	Affected int64
	Memory   Memory
	// Transaction is the state in which it left the database.
	Transaction TransactionState
}

// Changes counts what a statement wrote.
type Changes struct {
	VerticesCreated, VerticesDeleted int64
	EdgesCreated, EdgesDeleted       int64
	PropertiesSet                    int64
	LabelsAdded, LabelsRemoved       int64
	// These are of SQL tables, cascades included.
	RowsInserted, RowsUpdated, RowsDeleted int64
}

// Memory is what a statement used, in bytes.
type Memory struct {
	// PeakScratchBytes is the high-water mark of the row scratch contexts together.
	PeakScratchBytes int64
	// PeakWorkBytes is that of all its contexts, scratch and undo included.
	PeakWorkBytes int64
	// SpilledBytes went to temporary storage.
	SpilledBytes int64
	// GraphBytes is the size of the graph afterwards.
	GraphBytes int64
	// LinearBytes is the size of the module's memory afterwards.
	LinearBytes int64
}

// Rows is the result of a running statement. It is for one goroutine.
type Rows struct{ cursor *client.Cursor }

// Columns names the result's columns.
func (r *Rows) Columns() []string { return r.cursor.Columns() }

// Next moves to the next row, running the statement as far as that takes. When it
// returns false, check [Rows.Err].
func (r *Rows) Next() bool { return r.cursor.Next() }

// Values returns the current row. The caller may keep it.
func (r *Rows) Values() []any { return r.cursor.Values() }

// Err returns the error that ended the statement, if one did.
func (r *Rows) Err() error { return publicError(r.cursor.Err()) }

// Summary is zero until the statement has succeeded.
func (r *Rows) Summary() Summary {
	changes, memory := r.cursor.Outcome()
	return Summary{
		Changes: Changes(changes), Affected: r.cursor.Affected(), Memory: Memory(memory),
		Transaction: TransactionState(r.cursor.TransactionState()),
	}
}

// Close cancels the statement and rolls it back, unless it has already ended. The
// engine works a little ahead of the reader, so only reading to the end makes sure
// that writes are kept; after Close, [Rows.Summary] tells whether they were.
func (r *Rows) Close() { r.cursor.Close() }
