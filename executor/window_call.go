package executor

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/framing"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

// windowCall computes one function for a window's current row.
type windowCall struct {
	*plan.WindowCall
	window *window
	args   []int // columns of the stored rows
	cursor *tuplestore.Cursor
	frame  windowFrame
	// aggregate is nil for any other kind.
	aggregate *frameAggregate
	// distance is how far ahead a Lag or a Lead last looked.
	distance int
	// Ntile counts from the first row that gives it a number of buckets.
	buckets, firstBucketed int
}

// farthest stands for any greater count of rows, so that sums of them do not overflow.
const farthest = 1 << 60

func rowCount(v datum.Value) int { return int(min(max(v.Int(), -farthest), farthest)) }

// newWindowCall takes the function that gives the column of an expression's values.
func newWindowCall(w *window, call *plan.WindowCall, column func(*plan.Expr) int) *windowCall {
	c := &windowCall{WindowCall: call, window: w, frame: newWindowFrame(w, &call.Frame, column)}
	for _, arg := range call.Args {
		c.args = append(c.args, column(arg))
	}
	return c
}

// open follows the making of the window's store.
func (c *windowCall) open(env *function.Env) {
	rows := c.window.rows
	c.cursor = rows.NewCursor(len(c.args) > 1 && !c.HasFixedDistance)
	for i := range c.frame.edges {
		c.frame.edges[i].cursor = rows.NewCursor(false)
	}
	if c.Kind == plan.FrameAggregate {
		c.aggregate = newFrameAggregate(c, env)
	}
}

func (c *windowCall) rewind() {
	c.frame.edges[0].row, c.frame.edges[1].row, c.buckets = 0, 0, 0
	if c.aggregate != nil {
		c.aggregate.rewind()
	}
}

// isReady reports whether the store has all the rows that the result needs. Asking again costs nothing more.
func (c *windowCall) isReady() bool {
	w := c.window
	switch c.Kind {
	case plan.RowNumber, plan.Rank, plan.DenseRank:
		return true
	case plan.PercentRank, plan.Ntile:
		return w.isWhole
	case plan.CumeDist:
		return w.isWhole && w.lastPeer.findGroup(w, w.group)
	case plan.Lag, plan.Lead:
		c.distance = 0
		if distance := w.row[c.args[1]]; !distance.IsNull() {
			c.distance = rowCount(distance)
		}
		if c.Kind == plan.Lag {
			c.distance = -c.distance
		}
		return w.isWhole || w.current+c.distance < w.rows.Len()
	default:
		return c.frame.locate()
	}
}

// result is good until the next call.
func (c *windowCall) result() datum.Value {
	w := c.window
	switch c.Kind {
	case plan.RowNumber:
		return datum.Int(int64(w.current + 1))
	case plan.Rank:
		return datum.Int(int64(w.firstPeer + 1))
	case plan.DenseRank:
		return datum.Int(w.group + 1)
	case plan.PercentRank:
		return datum.Float(float64(w.firstPeer) / float64(max(w.rows.Len()-1, 1)))
	case plan.CumeDist:
		return datum.Float(float64(w.lastPeer.row) / float64(w.rows.Len()))
	case plan.Ntile:
		return c.bucket()
	case plan.Lag, plan.Lead:
		return c.neighbour()
	case plan.FirstValue:
		return c.nthValue(1)
	case plan.LastValue:
		return c.nthValue(c.frame.size())
	case plan.NthValue:
		if w.row[c.args[1]].IsNull() {
			return datum.Null
		}
		return c.nthValue(c.positive(w.row[c.args[1]]))
	default:
		return c.aggregate.result()
	}
}

func (c *windowCall) positive(v datum.Value) int {
	if v.Int() <= 0 {
		panic(fault.New(fault.Argument, "InvalidArgumentValue", "argument of %s must be greater than zero", plan.WindowNames[c.Kind]))
	}
	return rowCount(v)
}

// bucket puts the rows that do not divide evenly in the first buckets, one in each.
func (c *windowCall) bucket() datum.Value {
	w := c.window
	if c.buckets == 0 {
		if w.row[c.args[0]].IsNull() {
			return datum.Null
		}
		c.buckets, c.firstBucketed = c.positive(w.row[c.args[0]]), w.current
	}
	row, size, larger := w.current-c.firstBucketed, w.rows.Len()/c.buckets, w.rows.Len()%c.buckets
	if row < larger*(size+1) {
		return datum.Int(int64(row/(size+1) + 1))
	}
	return datum.Int(int64((row-larger)/size + 1))
}

func (c *windowCall) neighbour() datum.Value {
	w := c.window
	switch row := w.current + c.distance; {
	case w.row[c.args[1]].IsNull():
		return datum.Null
	case row < 0 || row >= w.rows.Len():
		return w.row[c.args[2]]
	default:
		return w.values(c.cursor, row)[c.args[0]]
	}
}

// nthValue counts the frame's rows from 1.
func (c *windowCall) nthValue(n int) datum.Value {
	for _, part := range c.frame.parts {
		if n > 0 && n <= part.size() {
			return c.window.values(c.cursor, part.from+n-1)[c.args[0]]
		}
		n -= part.size()
	}
	return datum.Null
}

// firstNeeded is a row before which the call will read none again, leaving aside the current one.
func (c *windowCall) firstNeeded() int {
	start, end := c.frame.edges[0].row, c.frame.edges[1].row
	growing := c.Frame.Bounds[0].Kind == framing.UnboundedPreceding && c.Frame.Exclude == framing.ExcludeNoOthers
	switch {
	case c.Kind < plan.Lag:
		return farthest
	case c.Kind <= plan.Lead && c.HasFixedDistance:
		return c.window.current + c.distance
	case c.Kind <= plan.Lead:
		return 0
	case c.Kind == plan.LastValue && growing:
		return end - 1
	case c.Kind == plan.FrameAggregate && growing:
		return c.aggregate.sliders[0].end
	default:
		return min(start, end)
	}
}
