package service

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
)

// ErrTimedOut is behind the error for a session that has kept the database waiting too long.
var ErrTimedOut = errors.New("rolled back")

// holdsDatabase reports whether others may have to wait for the session.
func (s *Session) holdsDatabase() bool {
	return slices.ContainsFunc(s.results, (*Result).isRunning) || s.Transaction() != ""
}

// wait is a session's wait for its client, to send a message or to take some rows.
type wait struct {
	session *Session
	since   time.Time
	// waits is the service's count at that time.
	waits int64
}

func (s *Session) startWaiting() wait { return wait{s, time.Now(), s.socket.service.waits.Load()} }

// giveWay frees the database if another statement has had to wait, and only results are holding it.
func (w wait) giveWay() {
	if s := w.session; s.socket.service.waits.Load() != w.waits && s.Transaction() == "" {
		for _, r := range s.results {
			r.readAhead()
		}
	}
}

// overdue says why the session may hold the database no longer, if it does hold it.
func (w wait) overdue() error {
	s := w.session
	switch limit := s.socket.service.idleTimeout; {
	case !s.holdsDatabase():
		return nil
	case time.Since(w.since) > limit:
		return client.Refuse(fault.Cancelled, "IdleTimeout",
			fmt.Errorf("the transaction was %w, because its client kept the database waiting for more than %v", ErrTimedOut, limit))
	case !s.Deadline.IsZero() && time.Now().After(s.Deadline):
		return client.Refuse(fault.Cancelled, "DeadlineExceeded", fmt.Errorf("the transaction was %w, because it passed its timeout", ErrTimedOut))
	default:
		return nil
	}
}

// watchWrite gives way to other statements and applies the timeouts while the session's goroutine is blocked in a write.
// That goroutine must call stop before it uses the session again.
func (s *Session) watchWrite() (stop func()) {
	w, written, watched := s.startWaiting(), make(chan struct{}), make(chan struct{})
	timer := time.AfterFunc(wire.PollInterval, func() {
		defer close(watched)
		for s.holdsDatabase() {
			w.giveWay()
			if w.overdue() != nil {
				s.socket.drop()
				return
			}
			select {
			case <-written:
				return
			case <-time.After(wire.PollInterval):
			}
		}
	})
	return func() {
		if !timer.Stop() {
			close(written)
			<-watched
		}
	}
}
