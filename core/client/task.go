package client

import (
	"context"
	"runtime"
	"time"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/wire"
)

// stepBudget is the work of a step of an operation that would otherwise run to its end.
const stepBudget = 100_000

// task is a statement, an open, a save or a prepare, from its first request to its last reply.
// One goroutine advances it, and any may cancel it.
type task struct {
	conn *Conn
	tx   *Tx // or nil
	ctx  context.Context
	// prepared is the statement that it runs, or nil.
	prepared *Prepared
	// controls marks its transaction's own BEGIN, COMMIT or ROLLBACK.
	controls bool
	// saved is where a save writes.
	saved *savedCopy

	// The rest is guarded by conn.mu.
	number int64
	ended  bool
	// stopped is why it was cancelled. finished is its last reply if it succeeded all the same, having committed already.
	stopped      error
	finished     *wire.Reply
	wake         chan struct{}
	stopWatching func() bool
}

// advance sends a task's first request or a step, and waits for as long as it is not the task's turn.
func (t *task) advance(request *wire.Request, reply *wire.Reply) error {
	for {
		wake, err := t.exchange(request, reply)
		if wake == nil {
			return err
		}
		if t.conn.onWait != nil {
			t.conn.onWait()
		}
		select {
		case <-wake:
		case <-time.After(wire.PollInterval):
		}
		*request = wire.Request{Op: wire.OpStep, Budget: request.Budget, Sample: request.Sample}
	}
}

// exchange makes one call. If the task must wait, it returns what will wake it.
func (t *task) exchange(request *wire.Request, reply *wire.Reply) (wake <-chan struct{}, err error) {
	c := t.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	if t.number == 0 {
		if err := t.register(request); err != nil {
			return nil, err
		}
	} else if t.ctx.Err() != nil || t.stopped != nil {
		t.cancelLocked(cancelled(t.ctx))
		return nil, t.outcomeOfCancel(reply)
	}
	request.Statement, c.saved = t.number, t.saved
	err = c.exchange(request, reply)
	c.saved = nil
	if err != nil || reply.Done {
		t.end(reply)
		return nil, err
	}
	if t.stopWatching == nil {
		// A reader that never comes back must not keep the others waiting.
		t.stopWatching = context.AfterFunc(t.ctx, func() { t.cancel(cancelled(t.ctx)) })
	}
	if !reply.Waiting {
		return nil, nil
	}
	if t.wake == nil {
		t.wake = make(chan struct{}, 1)
	}
	return t.wake, nil
}

// register gives a task its number, unless something that it needs has ended.
func (t *task) register(request *wire.Request) error {
	c := t.conn
	switch {
	case t.ctx.Err() != nil:
		return cancelled(t.ctx)
	case c.refusal() != nil:
		return c.refusal()
	case t.tx != nil && t.tx.refusal != nil && !t.controls:
		return t.tx.refusal
	case t.prepared != nil && t.prepared.refusal(c) != nil:
		return t.prepared.refusal(c)
	case t.tx != nil:
		request.Transaction = t.tx.number
	}
	t.number, request.Connection = c.nextNumber(), c.number
	c.tasks[t.number] = t
	return nil
}

func (t *task) wakeUp() {
	select {
	case t.wake <- struct{}{}:
	default:
	}
}

func (t *task) cancel(why error) {
	t.conn.mu.Lock()
	defer t.conn.mu.Unlock()
	t.cancelLocked(why)
}

// cancelLocked returns once the task has ended. It lets others make their calls between the steps of a long rollback.
func (t *task) cancelLocked(why error) {
	t.cancelStep(why, stepBudget)
	for !t.ended {
		t.conn.mu.Unlock()
		runtime.Gosched()
		t.conn.mu.Lock()
		t.cancelStep(why, stepBudget)
	}
}

// cancelAtOnce is cancelLocked that keeps the mutex.
func (t *task) cancelAtOnce(why error) { t.cancelStep(why, 0) }

func (t *task) cancelStep(why error, budget int64) {
	if t.ended {
		return
	}
	if t.stopped == nil {
		t.stopped = why
	}
	reply := new(wire.Reply)
	err := t.conn.exchange(&wire.Request{Op: wire.OpCancel, Statement: t.number, Budget: budget}, reply)
	switch {
	case err == nil && !reply.Done:
		return
	case err == nil:
		t.finished = reply
	case Describe(err).Class != string(fault.Cancelled):
		// The engine's own word for the cancellation adds nothing, but a trap or a failed rollback must show.
		t.stopped = err
	}
	t.end(reply)
}

// outcomeOfCancel gives the last reply of a task that was cancelled too late. The caller holds mu.
func (t *task) outcomeOfCancel(reply *wire.Reply) error {
	if t.finished == nil {
		return t.stopped
	}
	*reply = *t.finished
	return nil
}

func (t *task) end(last *wire.Reply) {
	if t.stopWatching != nil {
		t.stopWatching()
	}
	t.ended = true
	delete(t.conn.tasks, t.number)
	t.wakeUp()
	t.conn.noteState(t, last)
}

// complete takes a task that gives no rows to its end.
func (t *task) complete(request *wire.Request) (reply wire.Reply, err error) {
	request.Budget = stepBudget
	for err == nil && !reply.Done {
		err = t.advance(request, &reply)
		*request = wire.Request{Op: wire.OpStep, Budget: stepBudget}
	}
	return reply, err
}
