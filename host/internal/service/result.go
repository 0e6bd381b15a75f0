package service

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
)

// maxSpooled bounds the rows that a session has read ahead of its client.
const maxSpooled = 256 << 20

// Result is a statement's rows. It runs as they are read, unless that would keep another
// statement waiting for a client. The rest are then read ahead, into a spool.
type Result struct {
	*client.Cursor
	// Kind is the statement's description as of its start.
	Kind wire.Description

	session *Session
	cancel  context.CancelFunc
	ahead   spool
	row     []byte
	// repeats is set by Unread.
	repeats bool
	err     error
}

// Next moves to the next row. It returns false at the end, or after an error.
func (r *Result) Next() bool {
	switch {
	case r.err != nil:
		return false
	case r.repeats:
		r.repeats = false
		return true
	case r.ahead.isEmpty():
		found := r.step()
		r.row = r.Cursor.Row()
		return found
	}
	var err error
	r.row, err = r.ahead.take()
	if err != nil {
		r.failToSpool(err)
	} else if r.ahead.isEmpty() {
		r.freeSpool()
	}
	return err == nil
}

func (r *Result) step() bool {
	if r.session.active != r {
		r.session.workOn(r, r.cancel)
	}
	return r.Cursor.Next()
}

// Row returns the current row's cells, one after another. They are good until Next.
func (r *Result) Row() []byte { return r.row }

// Unread makes Next give the current row again.
func (r *Result) Unread() { r.row, r.repeats = bytes.Clone(r.row), true }

// Err says why Next returned false, if not for the end of the rows.
func (r *Result) Err() error { return cmp.Or(r.err, r.Cursor.Err()) }

func (r *Result) isRunning() bool { return !r.Ended() && r.Err() == nil }

// readAhead runs the statement until it ends, or the session has spooled all that it may.
func (r *Result) readAhead() {
	for s := r.session; r.isRunning() && s.spooled < maxSpooled && r.step(); {
		before := r.ahead.size()
		err := r.ahead.put(r.Cursor.Row())
		s.spooled += r.ahead.size() - before
		if err != nil {
			r.failToSpool(err)
		}
	}
}

// Finish runs the statement to its end, and keeps its rows for Next. If they are too many, it fails the statement.
func (r *Result) Finish() {
	r.readAhead()
	if r.isRunning() {
		r.fail(client.Refuse(fault.Limit, "ResultTooLarge",
			fmt.Errorf("more than %d MB of rows were left unread when the next statement needed the database; read or close a result first", maxSpooled>>20)))
	}
}

func (r *Result) failToSpool(cause error) {
	r.fail(client.Refuse(fault.File, "SpillFailed", fmt.Errorf("cannot hold the result in a temporary file: %w", cause)))
}

func (r *Result) fail(err error) {
	r.err = err
	r.Cursor.Close()
	r.freeSpool()
}

func (r *Result) freeSpool() {
	r.session.spooled -= r.ahead.size()
	r.ahead.reset()
}

// Close rolls the statement back unless it has ended. Closing again does nothing.
func (r *Result) Close() {
	s := r.session
	if at := slices.Index(s.results, r); at >= 0 {
		s.results = slices.Delete(s.results, at, at+1)
		r.Cursor.Close()
		r.cancel()
		r.freeSpool()
	}
}
