package database

import (
	"cmp"
	"slices"
	"time"

	"github.com/ebbgraph/ebb/core/wire"
)

// Mode is what a statement needs of the database.
type Mode uint8

// The modes.
const (
	// Undecided is that of a statement which has yet to be parsed and bound. To other
	// connections it is Read, but later statements of its own wait to see what it becomes.
	Undecided Mode = iota
	// Read shares the database with all but writers.
	Read
	// Session is Read that has its connection to itself, as SET and COMMIT need.
	Session
	// Write has the database to itself.
	Write
)

// Ticket is the place of a statement in the lock's queue, and then its hold on the lock.
type Ticket struct {
	// Statement is the host's number for it, and Owner the host's number for its transaction.
	Statement, Connection, Owner int64
	Mode                         Mode

	arrival int64
	granted bool
	// isTransaction is set once BEGIN has handed it on to its transaction.
	isTransaction bool
	// idleLooks counts the times that a waiter has found it idle since it last ran.
	idleLooks int
	// stalled is set once there have been stallLooks of those, and stays set.
	stalled bool
}

// Arrival numbers the tickets of a database in order, from 1.
func (t *Ticket) Arrival() int64 { return t.arrival }

// NoteActivity follows a step of its statement, or of any statement of the transaction that it stands for.
func (t *Ticket) NoteActivity() { t.idleLooks = 0 }

// A stall is counted in looks and not in time, so that a host which is merely held up has none.
const stallLooks, lookInterval = 4, wire.PollInterval * 3 / 4

// Lock lets readers share the database, and gives it to a writer alone. No holder ever
// upgrades, so waits cannot form a cycle within the engine.
//
// Tickets are served in order, so that a writer is not starved. But a program may be unable to
// go on with one reader until another has run, as in a loop over a result. If a writer came
// between the two, all three would wait for ever. So readers may pass while a holder is stalled.
type Lock struct {
	holders  []*Ticket
	waiting  []*Ticket // in order of arrival
	arrivals int64
	lookedAt time.Time
	// changed is whether a waiter may have become able to go on.
	changed bool
}

// Enqueue puts a ticket at the end of the queue.
func (l *Lock) Enqueue(t *Ticket) {
	l.arrivals++
	t.arrival = l.arrivals
	l.waiting = append(l.waiting, t)
}

// TryAcquire reports whether a ticket holds the lock, and gives it that if its turn has come.
func (l *Lock) TryAcquire(t *Ticket) bool {
	if !t.granted && !l.isBlocked(t) {
		l.waiting, l.holders, t.granted = without(l.waiting, t), append(l.holders, t), true
	}
	return t.granted
}

// Decide gives an undecided holder its mode. Unless that is Read, the ticket must be
// acquired again. It keeps its place in the queue, and nothing has been done under it yet.
func (l *Lock) Decide(t *Ticket, mode Mode) {
	t.Mode, l.changed = mode, true
	if mode == Read {
		return
	}
	at, _ := slices.BinarySearchFunc(l.waiting, t, func(a, b *Ticket) int { return cmp.Compare(a.arrival, b.arrival) })
	l.holders, l.waiting, t.granted, t.stalled = without(l.holders, t), slices.Insert(l.waiting, at, t), false, false
}

// Retain turns the ticket of a BEGIN into that of its transaction, whose statements then wait only for each other.
func (l *Lock) Retain(t *Ticket) { t.isTransaction, l.changed = true, true }

// Release ends a ticket's hold or its wait.
func (l *Lock) Release(t *Ticket) {
	if t.granted {
		l.holders = without(l.holders, t)
	} else {
		l.waiting = without(l.waiting, t)
	}
	t.granted, l.changed = false, true
}

func without(tickets []*Ticket, t *Ticket) []*Ticket {
	if at := slices.Index(tickets, t); at >= 0 {
		return slices.Delete(tickets, at, at+1)
	}
	return tickets
}

// GrantNext grants the tickets whose turn has come, and appends their statements to ready.
func (l *Lock) GrantNext(ready []int64) []int64 {
	for at := 0; l.changed && at < len(l.waiting); {
		if t := l.waiting[at]; l.TryAcquire(t) {
			ready = append(ready, t.Statement)
		} else {
			at++
		}
	}
	l.changed = false
	return ready
}

// Holders lists the tickets that hold the lock, until it next changes.
func (l *Lock) Holders() []*Ticket { return l.holders }

// NoteStalls marks the readers that have been left idle. Call it for a statement that is waiting.
func (l *Lock) NoteStalls(now time.Time) {
	if now.Sub(l.lookedAt) < lookInterval {
		return
	}
	l.lookedAt = now
	for _, t := range l.holders {
		t.idleLooks++
		if t.Mode != Write && !t.stalled && t.idleLooks >= stallLooks {
			t.stalled, l.changed = true, true
		}
	}
}

func (l *Lock) isBlocked(t *Ticket) bool {
	inTransaction, anyStalled, ownStalled := false, false, false
	for _, holder := range l.holders {
		inTransaction = inTransaction || holder.isTransaction && holder.sharesOwner(t)
		anyStalled = anyStalled || holder.stalled
		ownStalled = ownStalled || holder.stalled && !holder.isTransaction && holder.Connection == t.Connection
	}
	concerns := func(other *Ticket) bool { return !inTransaction || other.sharesOwner(t) && !other.isTransaction }
	for _, holder := range l.holders {
		if concerns(holder) && holder.excludes(t) {
			return true
		}
	}
	for _, waiter := range l.waiting {
		if waiter == t {
			break
		}
		// The order within a connection gives way only to its own stalled reader.
		mayPass := t.Mode != Write && (ownStalled || anyStalled && waiter.Connection != t.Connection)
		if concerns(waiter) && !mayPass && waiter.excludes(t) {
			return true
		}
	}
	return false
}

func (t *Ticket) sharesOwner(other *Ticket) bool {
	return t.Connection == other.Connection && t.Owner == other.Owner
}

func (t *Ticket) excludes(other *Ticket) bool {
	if t.Mode == Write || other.Mode == Write {
		return true
	}
	return t.Connection == other.Connection &&
		(t.Mode == Session || other.Mode == Session || t.Mode == Undecided && t.arrival < other.arrival)
}
