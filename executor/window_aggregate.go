package executor

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/framing"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

// An aggregate over a moving frame never takes a row out of its state: min has no inverse, and that of
// a sum of floats would keep the rounding of rows that have gone. It splits the frame in two instead. The back
// is one state that new rows are added to. The front has a state for each of its suffixes, so that leaving a row
// behind is taking the next suffix. When the front is used up, the whole frame becomes the new front.
//
// A state for each suffix would take memory for each row. So the front is cut into at most fanOut chunks, and only
// the first chunk is cut further. A row is then added once for each of those levels, which are four for a million rows.
const (
	fanOut = 32
	// A frame of at most fewRows is added up afresh, which is quicker than merging.
	fewRows = 8
)

// frameAggregate is an aggregate that is called as a window function.
type frameAggregate struct {
	*function.Aggregate
	call *windowCall
	env  *function.Env
	// sliders are for the frame's first part and its last.
	sliders [2]slider
	total   states
	// value is the result for the parts in valueOf, if hasValue. It lives in kept.
	value    datum.Value
	valueOf  [3]span
	hasValue bool
	kept     *ctx.Context

	state [1]ctx.Ptr
	args  []batch.Vector
}

// states are some of an aggregate's, in a context that has only them and what they keep.
type states struct {
	mem   *ctx.Context
	first ctx.Ptr
}

// slider aggregates a span that only moves forwards. back has the rows from middle up to end, and front those before.
type slider struct {
	middle, end int
	back        states
	front       []level
	depth       int
	// The front has a cursor of its own, so that neither has to jump about on a tape.
	backCursor, frontCursor *tuplestore.Cursor
}

// level cuts a span into chunks. A chunk's state has all the front's rows from that chunk on, and one more state has those after the span.
type level struct {
	span
	chunk int // in rows
	states
}

func newFrameAggregate(call *windowCall, env *function.Env) *frameAggregate {
	w := call.window
	a := &frameAggregate{Aggregate: call.Func.Aggregate, call: call, env: env, args: make([]batch.Vector, len(call.args))}
	a.kept = w.mem.NewChild("result", ctx.Bump, ctx.SmallSizes)
	for i := range a.sliders {
		a.sliders[i].backCursor, a.sliders[i].frontCursor = w.rows.NewCursor(false), w.rows.NewCursor(false)
	}
	return a
}

func (a *frameAggregate) rewind() {
	a.hasValue = false
	for i := range a.sliders {
		a.sliders[i].middle, a.sliders[i].end = -1, 0
	}
}

// reset makes some empty states in place of the old ones.
func (a *frameAggregate) reset(s *states, count int) {
	if s.mem == nil {
		s.mem = a.call.window.mem.NewChild("aggregate states", ctx.AllocSet, ctx.SmallSizes)
	}
	s.mem.ResetOnly()
	s.first = ctx.AddressOf(ctx.MakeZero[byte](s.mem, count*a.StateSize))
}

func (a *frameAggregate) stateAt(s states, i int) ctx.Ptr { return s.first + ctx.Ptr(i*a.StateSize) }

// add folds some rows into a state.
func (a *frameAggregate) add(kept *ctx.Context, state ctx.Ptr, cursor *tuplestore.Cursor, rows span) {
	w := a.call.window
	a.state[0] = state
	for row := rows.from; row < rows.to; row++ {
		values, mark := w.values(cursor, row), w.temporary.Mark()
		for i, column := range a.call.args {
			a.args[i] = values[column:]
		}
		a.Add(a.env, kept, a.state[:], a.args)
		w.temporary.Release(mark)
		w.run.Spend(1)
	}
}

// result is good until the next call.
func (a *frameAggregate) result() datum.Value {
	if parts := a.call.frame.parts; !a.hasValue || parts != a.valueOf {
		value := a.Result(a.env, a.stateOf(parts))
		if value.Kind().HasPayload() {
			a.kept.ResetOnly()
			value = datum.Copy(a.kept, value)
		}
		a.value, a.valueOf, a.hasValue = value, parts, true
	}
	return a.value
}

func (a *frameAggregate) stateOf(parts [3]span) ctx.Ptr {
	if s := &a.sliders[0]; a.call.Frame.Exclude == framing.ExcludeNoOthers && parts[0].size() > 0 {
		a.slide(s, parts[0])
		if s.middle == parts[0].from {
			return s.back.first
		}
	}
	a.reset(&a.total, 1)
	for i, part := range parts {
		s := &a.sliders[i/2]
		switch {
		case part.size() == 0:
		case i == 1 || a.Merge == nil:
			a.add(a.total.mem, a.total.first, a.call.cursor, part)
		default:
			a.slide(s, part)
			if part.from < s.middle {
				a.Merge(a.env, a.total.mem, a.total.first, a.suffix(s, part.from))
			}
			a.Merge(a.env, a.total.mem, a.total.first, s.back.first)
		}
	}
	return a.total.first
}

// slide moves a slider to some rows. An aggregate that cannot merge, such as array_agg, whose result is as long as its frame, has no front.
func (a *frameAggregate) slide(s *slider, rows span) {
	if rows.from > s.middle {
		a.reset(&s.back, 1)
		s.middle, s.depth = rows.to, 0
		if a.Merge == nil || rows.size() <= fewRows || rows.from >= s.end {
			s.middle = rows.from
		}
		s.end = s.middle
	}
	a.add(s.back.mem, s.back.first, s.backCursor, span{s.end, rows.to})
	s.end = rows.to
}

// suffix returns the state of the front's rows from one on.
func (a *frameAggregate) suffix(s *slider, row int) ctx.Ptr {
	for s.depth > 0 && s.front[s.depth-1].to <= row {
		s.depth--
	}
	if s.depth == 0 {
		a.addLevel(s, span{row, s.middle}, 0)
	}
	for {
		l := s.front[s.depth-1]
		i := (row - l.from) / l.chunk
		start := l.from + i*l.chunk
		if start == row {
			return a.stateAt(l.states, i)
		}
		a.addLevel(s, span{row, min(start+l.chunk, l.to)}, a.stateAt(l.states, i+1))
	}
}

// addLevel takes the state of the front's rows after a span, or 0 if there are none.
func (a *frameAggregate) addLevel(s *slider, rows span, after ctx.Ptr) {
	if s.depth == len(s.front) {
		s.front = append(s.front, level{})
	}
	l := &s.front[s.depth]
	l.span, l.chunk = rows, (rows.size()+fanOut-1)/fanOut
	count := (rows.size() + l.chunk - 1) / l.chunk
	a.reset(&l.states, count+1)
	for i := range count {
		from := rows.from + i*l.chunk
		a.add(l.mem, a.stateAt(l.states, i), s.frontCursor, span{from, min(from+l.chunk, rows.to)})
	}
	if after != 0 {
		a.Merge(a.env, l.mem, a.stateAt(l.states, count), after)
	}
	for i := count - 1; i >= 0; i-- {
		a.Merge(a.env, l.mem, a.stateAt(l.states, i), a.stateAt(l.states, i+1))
	}
	s.depth++
}
