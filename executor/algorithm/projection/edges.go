package projection

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/algorithm/kernel"
)

// Aggregation says what becomes of a property when parallel edges are merged.
type Aggregation uint8

// The aggregations. Any but the first merges.
const (
	NoAggregation Aggregation = iota
	Single
	Sum
	Min
	Max
	Count
)

// EdgeList gathers the edges of one type, in any order.
type EdgeList struct {
	Name     string
	From, To ctx.Vec[int32]
	Columns  []*ListedColumn
	// columnNames is for a Builder.
	columnNames []string
}

// ListedColumn is a property of an EdgeList. It may be shorter than that, if the last edges have none.
type ListedColumn struct {
	Name, Key   string
	Aggregation Aggregation
	Values      ctx.Vec[float64]
}

// Add adds an edge.
func (l *EdgeList) Add(mem *ctx.Context, from, to int32) {
	l.From.Append(mem, from)
	l.To.Append(mem, to)
}

// Set gives the last edge a property.
func (l *EdgeList) Set(mem *ctx.Context, column *ListedColumn, value float64) {
	for column.Values.Len() < l.From.Len()-1 {
		column.Values.Append(mem, math.NaN())
	}
	column.Values.Append(mem, value)
}

func edgeNumber(key string, value datum.Value) float64 {
	if value.IsNull() {
		return math.NaN()
	}
	if !value.IsNumber() {
		panic(Invalid("the edge property %q must be a number to be projected, but one is %s", key, value.Kind().WithArticle()))
	}
	return value.AsFloat()
}

// Compress lays the list out in mem, for n vertices. It may reorder the ends in the list.
func (l *EdgeList) Compress(w *kernel.Work, mem *ctx.Context, n int, undirected, merges bool) *Edges {
	mark := w.Mem.Mark()
	from, to := l.From.Items(), l.To.Items()
	for i := 0; undirected && merges && i < len(from); i++ {
		from[i], to[i] = min(from[i], to[i]), max(from[i], to[i])
	}
	// Each edge's target is replaced by its place, which parallel edges share if they merge.
	byStart, targets, after := w.Group(n, from), w.Ints(len(from))[:0], w.Ints(n)
	e := &Edges{Name: l.Name, Undirected: undirected}
	e.Offsets = ctx.MakeZero[int32](mem, n+1)
	for v := range int32(n) {
		for _, edge := range byStart.Neighbours(v) {
			target, place := to[edge], int32(len(targets))
			if merges && after[target] > e.Offsets[v] {
				place = after[target] - 1
			} else {
				targets = targets[:place+1]
				targets[place] = target
			}
			if merges {
				after[target] = place + 1
			}
			to[edge] = place
		}
		e.Offsets[v+1] = int32(len(targets))
		w.Tick(1 + byStart.Degree(v))
	}
	e.Targets = ctx.Make[int32](mem, len(targets))
	copy(e.Targets, targets)
	for _, column := range l.Columns {
		e.Columns = append(e.Columns, Column{column.Name, column.Key, column.aggregate(mem, to, len(targets))})
		w.Tick(len(to))
	}
	w.Mem.Rewind(mark)
	return e
}

func (c *ListedColumn) aggregate(mem *ctx.Context, places []int32, n int) []float64 {
	merged := ctx.Make[float64](mem, n)
	for i := range merged {
		merged[i] = math.NaN()
	}
	for edge, value := range c.Values.Items() {
		into := &merged[places[edge]]
		switch {
		case c.Aggregation == Count:
			if math.IsNaN(*into) {
				*into = 0
			}
			if !math.IsNaN(value) {
				*into++
			}
		case math.IsNaN(*into), c.Aggregation == Min && value < *into, c.Aggregation == Max && value > *into:
			*into = value
		case c.Aggregation == Sum && !math.IsNaN(value):
			*into += value
		}
	}
	return merged
}
