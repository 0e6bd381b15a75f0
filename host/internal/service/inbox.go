package service

import (
	"cmp"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
)

// An Inbox reads ahead by about this much.
const (
	inboxMessages = 256
	inboxBytes    = 1 << 20
)

// MessageTooLarge is the error for one that is past a limit.
func MessageTooLarge(limit int) error {
	size := fmt.Sprintf("%d MB", limit>>20)
	if limit < 1<<20 {
		size = fmt.Sprintf("%d kB before logging in", limit>>10)
	}
	return client.Refuse(fault.Limit, "MessageTooLarge", fmt.Errorf("a message may take at most %s", size))
}

// Inbox reads a client's messages while its statements run, and so learns at once that it has gone.
type Inbox struct {
	socket   *Socket
	messages chan []byte
	// err is why there are no more, unless the socket has ended. It is set before messages is closed.
	err    error
	queued atomic.Int64
	taken  chan struct{}
}

// NewInbox calls read on a goroutine of its own, until that fails. An error that is no *client.Error means that the client has gone.
func (k *Socket) NewInbox(read func() ([]byte, error)) *Inbox {
	in := &Inbox{socket: k, messages: make(chan []byte, inboxMessages), taken: make(chan struct{}, 1)}
	k.Go(func() {
		defer close(in.messages)
		for k.ctx.Err() == nil {
			message, err := read()
			if _, isRefusal := errors.AsType[*client.Error](err); isRefusal {
				in.err = err
				return
			} else if err != nil {
				k.drop()
				return
			}
			in.put(message)
		}
	})
	return in
}

func (in *Inbox) put(message []byte) {
	gone := in.socket.ctx.Done()
	in.queued.Add(int64(len(message)))
	select {
	case in.messages <- message:
	case <-gone:
	}
	for in.queued.Load() > inboxBytes {
		select {
		case <-in.taken:
		case <-gone:
			return
		}
	}
}

// IsEmpty reports whether Receive would have to wait.
func (in *Inbox) IsEmpty() bool { return len(in.messages) == 0 }

// Receive returns the next message. session is nil if there is none. If that holds the database for too
// long meanwhile, the error wraps ErrTimedOut, and the caller must roll back. Any other error is final.
func (in *Inbox) Receive(session *Session) ([]byte, error) { return in.receive(session, true) }

// ReceiveInput is Receive for a statement that is waiting for the message as its input.
func (in *Inbox) ReceiveInput(session *Session) ([]byte, error) { return in.receive(session, false) }

func (in *Inbox) receive(s *Session, mayGiveWay bool) ([]byte, error) {
	var w wait
	if s != nil {
		w = s.startWaiting()
	}
	for in.socket.Ended() == nil {
		var look <-chan time.Time
		if s != nil && mayGiveWay {
			s.workOn(nil, nil)
		}
		if s != nil && in.IsEmpty() && s.holdsDatabase() {
			if err := w.overdue(); err != nil {
				return nil, err
			}
			look = time.After(wire.PollInterval)
		}
		select {
		case message, more := <-in.messages:
			if more {
				return in.take(message), nil
			}
			return nil, cmp.Or(in.socket.Ended(), in.err)
		case <-in.socket.ctx.Done():
		case <-look:
			if mayGiveWay {
				w.giveWay()
			}
		}
	}
	return nil, in.socket.Ended()
}

func (in *Inbox) take(message []byte) []byte {
	in.queued.Add(-int64(len(message)))
	select {
	case in.taken <- struct{}{}:
	default:
	}
	return message
}
