package service

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
)

// maxResults bounds those that a session has open at once.
const maxResults = 100

// Session is a client that has logged in, with its connection to the database. It is for one
// goroutine, but that any may call Interrupt.
type Session struct {
	// Deadline, unless it is zero, is when the present transaction or statement must have ended.
	Deadline time.Time

	socket  *Socket
	conn    *client.Conn
	results []*Result
	// isStarting is set while a new statement asks for its turn.
	isStarting bool
	spooled    int64
	// active is the result that cancel belongs to, or nil.
	active *Result

	mu          sync.Mutex
	interrupted bool
	cancel      context.CancelFunc // of what the session is working on, or nil
}

// Interrupt cancels the statement that the session is working on, and any other until Resume.
func (s *Session) Interrupt() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.interrupted = true
	if s.cancel != nil {
		s.cancel()
	}
}

// Resume ends an interruption.
func (s *Session) Resume() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.interrupted = false
}

// workOn says what an interruption is to cancel.
func (s *Session) workOn(r *Result, cancel context.CancelFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.active, s.cancel = r, cancel
	if s.interrupted && cancel != nil {
		cancel()
	}
}

func (s *Session) newContext() (ctx context.Context, cancel context.CancelFunc) {
	if s.Deadline.IsZero() {
		ctx, cancel = context.WithCancel(s.socket.ctx)
	} else {
		ctx, cancel = context.WithDeadline(s.socket.ctx, s.Deadline)
	}
	s.workOn(nil, cancel)
	return ctx, cancel
}

// Start begins a statement, which must have Terms. Close must follow on its result.
func (s *Session) Start(statement client.Statement) (*Result, error) {
	if len(s.results) == maxResults {
		return nil, client.Refuse(fault.Limit, "TooManyResults", fmt.Errorf("a session has at most %d unfinished results; read or close some", maxResults))
	}
	ctx, cancel := s.newContext()
	s.isStarting = true
	cursor, err := s.conn.Start(ctx, statement)
	s.isStarting = false
	if err != nil {
		cancel()
		return nil, err
	}
	r := &Result{Cursor: cursor, Kind: *cursor.Description(), session: s, cancel: cancel}
	s.results = append(s.results, r)
	return r, nil
}

// Exec runs a statement of the server's own to its end.
func (s *Session) Exec(text string) error {
	r, err := s.Start(client.Statement{Text: text, Terms: &wire.Terms{}})
	if err != nil {
		return err
	}
	defer r.Close()
	for r.Next() {
	}
	return r.Err()
}

// Describe is as client.Conn's.
func (s *Session) Describe(text string, parameterTypes []uint32) ([]string, *wire.Description, error) {
	ctx, cancel := s.newContext()
	defer cancel()
	s.isStarting = true
	defer func() { s.isStarting = false }()
	return s.conn.Describe(ctx, text, parameterTypes)
}

// onWait keeps a new statement from waiting for the session's own results, which its client cannot read meanwhile.
func (s *Session) onWait() {
	s.socket.service.waits.Add(1)
	if !s.isStarting {
		return
	}
	own := s.cancel
	s.isStarting = false
	for _, r := range s.results {
		r.Finish()
	}
	s.isStarting = true
	s.workOn(nil, own)
}

// Transaction is as wire.Reply's.
func (s *Session) Transaction() string { return s.conn.TransactionState() }

// Abort fails the open transaction, if there is one.
func (s *Session) Abort() { s.conn.Abort() }

// RollBack closes every result, and ends any transaction. Nothing interrupts it.
func (s *Session) RollBack() {
	s.closeResults()
	s.Deadline = time.Time{}
	if s.Transaction() == "" {
		return
	}
	cursor, err := s.conn.Start(context.Background(), client.Statement{Text: "ROLLBACK"})
	for err == nil && cursor.Next() {
	}
	if s.Transaction() != "" { // no later statement may find itself in that transaction
		s.socket.drop()
	}
}

func (s *Session) closeResults() {
	for len(s.results) > 0 {
		s.results[0].Close()
	}
}

// Close rolls back, and gives up the session's place.
func (s *Session) Close() {
	s.RollBack() // in steps, between which others are served
	_ = s.conn.Close()
	s.socket.session = nil
	service := s.socket.service
	service.mu.Lock()
	defer service.mu.Unlock()
	service.sessions--
}
