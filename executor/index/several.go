package index

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// NewCursor makes the cursor of a step.
func NewCursor(run *batch.Run, step *plan.IndexScan) Cursor {
	if len(step.Others) == 0 {
		return newRange(run, step, step.Stretch)
	}
	var all several
	for _, stretch := range step.Stretches() {
		all = append(all, part{Range: newRange(run, step, stretch), arguments: len(stretch.Bounds())})
	}
	if step.IsUnion {
		return &union{all: all}
	}
	return &shortest{all: all, count: func() int64 { return run.Graph.Count(step.Kind, step.Labels) }}
}

// several is stretches of indexes that each have every entity of one label.
type several []part

type part struct {
	*Range
	arguments int
	// first and last are the ends of what it has given, or NoRef.
	first, last datum.Ref
}

// open returns the parts to read. Without arguments that is the first alone, which then gives every entity.
func (s several) open(arguments []batch.Vector, row int) several {
	if arguments == nil {
		s = s[:1]
	}
	for i := range s {
		own := min(s[i].arguments, len(arguments))
		s[i].Open(arguments[:own], row)
		s[i].first, s[i].last, arguments = s[i].next, store.NoRef, arguments[own:]
	}
	return s
}

// shortest steps through its stretches side by side, and reads the first to end. That needs no
// statistics, and is right for each row's own values.
type shortest struct {
	*Range
	all   several
	count func() int64
}

// Open implements Cursor. It soon gives up if all are long, since a LIMIT may want few.
func (s *shortest) Open(arguments []batch.Vector, row int) {
	const stride, fewest, share = 8, 1024, 32
	parts, best := s.all.open(arguments, row), -1
	for left := fewest + s.count()/share; left > 0 && best < 0 && len(parts) > 1; left -= stride {
		for i := 0; i < len(parts) && best < 0; i++ {
			parts[i].skip(stride)
			if parts[i].Ended() {
				best = i
			}
		}
	}
	chosen := parts[max(best, 0)]
	s.Range = chosen.Range
	s.next = chosen.first
}

// union reads its stretches in turn. Where the earlier ones began and ended tells which entities have been given.
type union struct {
	all, parts several
	current    int
}

// Open implements Cursor.
func (u *union) Open(arguments []batch.Vector, row int) {
	u.parts, u.current = u.all.open(arguments, row), 0
}

// Fill implements Cursor.
func (u *union) Fill(out batch.Vector) (n int) {
	p := &u.parts[u.current]
	for _, entity := range out[:p.Fill(out)] {
		p.last = entity.Ref()
		if !u.parts[:u.current].gave(p.last) {
			out[n] = entity
			n++
		}
	}
	if p.Ended() {
		u.current++
	}
	return n
}

func (s several) gave(ref datum.Ref) bool {
	for i := range s {
		if s[i].last != store.NoRef && s[i].tree.IsBetween(ref, s[i].first, s[i].last) && !s[i].passesOver(ref) {
			return true
		}
	}
	return false
}

// Ended implements Cursor.
func (u *union) Ended() bool { return u.current == len(u.parts) }
