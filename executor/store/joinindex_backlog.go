package store

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
)

// backlog is the rows whose entities may be out of date. They are read off the undo
// log before a commit or a rollback discards it. Neither may take memory, so the list
// has its room beforehand, and a join index whose list overflows is built anew when next read.
type backlog struct {
	built bool
	// seen is how much of the present transaction's log the join index has been told of.
	seen    Position
	changed ctx.Vec[datum.Ref]
	// keysMoved is whether the tables' keys may have been added to or renumbered.
	keysMoved bool
}

// reserveBacklog bounds the cost of rebuilding to a few times that of the writes that force it.
func (j *JoinIndex) reserveBacklog() {
	const leastRoom, entitiesPerRow = 64, 8
	size := j.graph.Count(datum.KindVertex, nil) + j.graph.Count(datum.KindEdge, nil)
	j.changed.Reserve(j.graph.mem, leastRoom+int(size/entitiesPerRow))
}

// tellOfCommit tells the join indexes of the writes that they have not seen.
func (t *Txn) tellOfCommit() {
	for _, j := range slices.Backward(t.graph.followers) {
		j.note(t, j.seen)
		j.seen = 0
	}
}

// tellOfRollback tells the join indexes of the writes that they have seen, and that are about to be undone.
func (t *Txn) tellOfRollback(to Position) {
	for _, j := range slices.Backward(t.graph.followers) {
		j.keysMoved = true
		if j.seen > to {
			j.seen = to
			j.note(t, to)
		}
	}
}

// note needs no memory, and cannot fail.
func (j *JoinIndex) note(t *Txn, since Position) {
	if t.Now() == since {
		return
	}
	j.resolveKeys()
	overflowed := false
	unreadable := fault.Catch(func() {
		t.Replay(since, func(row datum.Ref, key Key) {
			switch {
			case overflowed || !j.follows(row, key):
			case j.changed.Len() == j.changed.Cap():
				overflowed = true
			default:
				j.changed.Append(j.graph.mem, row)
			}
		})
	})
	if overflowed || unreadable != nil {
		j.discard()
	}
}

// follows reports whether a change to a row's key, or to NoKey, bears on who is linked to whom.
func (j *JoinIndex) follows(row datum.Ref, key Key) bool {
	labels := j.tables.groups[row>>groupShift].labels
	for _, e := range j.Elements {
		if e.selector.sets[labels] && (key == NoKey || slices.Contains(e.Ends[Out].keys, key) || slices.Contains(e.Ends[In].keys, key) ||
			slices.ContainsFunc(e.finders, func(f *finder) bool { return slices.Contains(f.keys, key) })) {
			return true
		}
	}
	return false
}

// resolveKeys looks the columns up. One that has only ever been null may have no key yet.
func (j *JoinIndex) resolveKeys() {
	resolve := func(keys []Key, columns []string) {
		for i, column := range columns {
			keys[i] = j.tables.Key(column)
		}
	}
	for _, e := range j.Elements {
		e.selector.Refresh()
		for _, property := range e.Properties {
			if property.Column != "" {
				e.columns[j.graph.Key(property.Name)] = j.tables.Key(property.Column)
			}
		}
		for _, end := range e.Ends {
			resolve(end.keys, end.Columns)
		}
		for _, f := range e.finders {
			resolve(f.keys, f.columns)
		}
	}
}
