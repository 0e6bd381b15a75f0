package sqldriver

import (
	"cmp"
	"database/sql/driver"
	"io"
	"sync"
	"sync/atomic"

	"github.com/ebbgraph/ebb/agtype/govalue"
	"github.com/ebbgraph/ebb/core"
)

// readers are a pool's rows whose statements are still running.
type readers struct{ open sync.Map }

// hurry has them read their statements to the end. The caller waits for them, and may be
// in the very loop that reads them: programs for database/sql expect that to work.
func (r *readers) hurry() {
	for key := range r.open.Range {
		if open := key.(*rows); !open.hurried.Swap(true) {
			go open.readAhead()
		}
	}
}

// rows streams a result for as long as nobody waits for it.
type rows struct {
	columns []string
	hurried atomic.Bool

	mu     sync.Mutex
	source *core.Rows // nil once the statement has ended
	conn   *conn
	ahead  [][]any
	err    error
}

func (c *conn) newRows(source *core.Rows, err error) (driver.Rows, error) {
	if err != nil {
		return nil, c.endCall(err)
	}
	r := &rows{columns: source.Columns(), source: source, conn: c}
	// With a row in hand, an early failure is Query's own, and a statement with no rows has ended.
	r.fetch(true)
	if r.source != nil {
		c.readers.open.Store(r, nil)
	} else if err := c.endCall(r.err); err != nil {
		return nil, err
	}
	return r, nil
}

// fetch takes the statement on by a row, and reports whether there was one. The caller holds mu.
func (r *rows) fetch(keep bool) bool {
	switch {
	case r.source == nil:
		return false
	case !r.source.Next():
		r.conn.readers.open.Delete(r)
		r.source, r.err = nil, r.source.Err()
		return false
	case keep:
		if values := r.source.Values(); values != nil {
			r.ahead = append(r.ahead, values)
		}
	}
	return true
}

// readAhead lets the reader in between two rows.
func (r *rows) readAhead() {
	for more := true; more; {
		r.mu.Lock()
		more = r.fetch(true)
		r.mu.Unlock()
	}
}

func (r *rows) Columns() []string { return r.columns }

func (r *rows) Next(row []driver.Value) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(r.ahead) == 0 {
		if !r.fetch(true) {
			return cmp.Or(r.err, io.EOF)
		}
	}
	for i, cell := range r.ahead[0] {
		row[i] = govalue.Scannable(cell)
	}
	r.ahead[0], r.ahead = nil, r.ahead[1:]
	return nil
}

// Close runs the statement to its end. QueryRow closes after one row, and its writes must be kept.
func (r *rows) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ahead = nil
	for r.fetch(false) {
	}
	return r.err
}
