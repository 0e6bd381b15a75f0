package executor

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/framing"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

// span is the rows from one number up to another. It is empty unless from is the less.
type span struct{ from, to int }

func (s span) size() int { return max(s.to-s.from, 0) }

// windowFrame follows a frame as the current row moves. Its edges only ever go forwards.
type windowFrame struct {
	*plan.Frame
	window *window
	key    int // the column of Key
	edges  [2]frameEdge
	// parts are the frame's rows before those that it excludes, the current row if that stays, and those after.
	parts [3]span
}

// frameEdge finds the first row that is not before a bound, or with past set to 1, that is after it.
type frameEdge struct {
	kind   framing.Bound
	past   int
	column int // of the bound's Offset, or 0
	offset int // in rows or groups, and negative if it precedes
	cursor *tuplestore.Cursor
	row    int
}

func newWindowFrame(w *window, frame *plan.Frame, column func(*plan.Expr) int) windowFrame {
	f := windowFrame{Frame: frame, window: w}
	if frame.Key != nil {
		f.key = column(frame.Key)
	}
	for i, bound := range frame.Bounds {
		f.edges[i] = frameEdge{kind: bound.Kind, past: i}
		if bound.Offset != nil {
			f.edges[i].column = column(bound.Offset)
		}
	}
	return f
}

// locate finds the current row's frame. It reports false if that takes rows which have yet to come.
func (f *windowFrame) locate() bool {
	w := f.window
	if !f.find(&f.edges[0]) || !f.find(&f.edges[1]) {
		return false
	}
	start, end, excluded := f.edges[0].row, f.edges[1].row, span{w.current, w.current + 1}
	switch f.Exclude {
	case framing.ExcludeNoOthers:
		f.parts[0] = span{start, end}
		return true
	case framing.ExcludeGroup, framing.ExcludeTies:
		if !w.lastPeer.findGroup(w, w.group) {
			return false
		}
		excluded = span{w.firstPeer, w.lastPeer.row}
	default:
	}
	f.parts = [3]span{{start, min(end, excluded.from)}, {}, {max(start, excluded.to), end}}
	if f.Exclude == framing.ExcludeTies {
		f.parts[1] = span{max(start, w.current), min(end, w.current+1)}
	}
	return true
}

func (f *windowFrame) size() int { return f.parts[0].size() + f.parts[1].size() + f.parts[2].size() }

func (f *windowFrame) find(e *frameEdge) bool {
	w := f.window
	switch {
	case e.kind == framing.UnboundedPreceding:
		return true
	case e.kind == framing.UnboundedFollowing:
		e.row = w.rows.Len()
		return w.isWhole
	case e.column != 0 && f.Unit == framing.Range:
		return f.findKey(e)
	case e.column != 0 && w.current == 0: // so that not even a volatile offset can send the edge back
		e.offset = rowCount(w.row[e.column])
		if e.kind == framing.Preceding {
			e.offset = -e.offset
		}
	}
	if f.Unit != framing.Rows {
		return e.findGroup(w, w.group+int64(e.offset))
	}
	row := w.current + e.offset + e.past
	e.row = min(max(row, 0), w.rows.Len())
	return w.isWhole || row <= w.rows.Len()
}

func (e *frameEdge) findGroup(w *window, group int64) bool {
	for ; e.row < w.rows.Len(); e.row++ {
		if e.cursor.At(e.row).Values(1)[0].Int() >= group+int64(e.past) {
			return true
		}
		w.run.Spend(1)
	}
	return w.isWhole
}

func (f *windowFrame) findKey(e *frameEdge) bool {
	w := f.window
	for limit := w.row[e.column]; e.row < w.rows.Len(); e.row++ {
		key := w.values(e.cursor, e.row)[f.key]
		order, isReversed := datum.Order(key, limit), f.Descending
		if key.IsNull() || limit.IsNull() {
			isReversed = f.NullsFirst
		}
		if isReversed {
			order = -order
		}
		if order >= e.past {
			return true
		}
		w.run.Spend(1)
	}
	return w.isWhole
}
