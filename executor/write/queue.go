package write

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

// Queue holds the events whose triggers have yet to fire. The zero Queue, once it
// has a Parent, is empty, and makes its tuplestore for the first event.
type Queue struct {
	Parent *ctx.Context

	events *tuplestore.Store
	reader *tuplestore.Reader
	causes []cause
	count  int64
	// dropped holds the ranges of events that rollbacks to savepoints undid, in order.
	dropped [][2]int64
	// torn stays set if an append fails, which may leave the store unreadable.
	torn bool

	row     [eventWidth]datum.Value
	columns [eventWidth]batch.Vector
}

// The columns of an event.
const (
	eventNumber = iota
	eventCause
	eventEntity
	eventOld
	eventWidth
)

// cause is a trigger, with the role as which it is to run and the depth of what set it off.
type cause struct {
	trigger *schema.Rule
	role    string
	depth   int
}

// Open makes the queue's state now, and not on first use.
func (q *Queue) Open(run *batch.Run) {
	if q.events == nil {
		q.events = tuplestore.New(run, q.Parent, "trigger queue", eventWidth, true)
		q.reader = q.events.NewReader()
		for i := range q.columns {
			q.columns[i] = q.row[i : i+1]
		}
	}
}

// Close gives back the queue's memory, whatever is in it.
func (q *Queue) Close() {
	if q.events != nil {
		q.events.Delete()
		*q = Queue{Parent: q.Parent}
	}
}

// Count returns how many events have been queued.
func (q *Queue) Count() int64 { return q.count }

// DropSince drops the events after the first count.
func (q *Queue) DropSince(count int64) {
	if count == 0 {
		q.Close()
	} else if count < q.count {
		kept := len(q.dropped)
		for kept > 0 && q.dropped[kept-1][0] >= count {
			kept--
		}
		q.dropped = append(q.dropped[:kept], [2]int64{count, q.count})
	}
}

// isDropped must be asked about events in order, since it forgets the ranges that they have passed.
func (q *Queue) isDropped(number int64) bool {
	for len(q.dropped) > 0 && q.dropped[0][1] <= number {
		q.dropped = q.dropped[1:]
	}
	return len(q.dropped) > 0 && q.dropped[0][0] <= number
}

func (q *Queue) add(run *batch.Run, c cause, entity, old datum.Value) {
	q.Open(run)
	q.mustBeWhole()
	at := slices.Index(q.causes, c)
	if at < 0 {
		at, q.causes = len(q.causes), append(q.causes, c)
	}
	q.row = [eventWidth]datum.Value{datum.Int(q.count), datum.Int(int64(at)), entity, old}
	q.count++
	q.torn = true
	q.events.Append(q.columns[:], 1)
	q.torn = false
}

func (q *Queue) mustBeWhole() {
	if q.torn {
		panic(fault.New(fault.Transaction, "TriggersLost", "an earlier failure lost this transaction's deferred triggers; roll it back"))
	}
}
