package op

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
)

// Nesting is what the operators that own pipelines have in common. They run them
// for one row at a time, and gather their rows back into batches.
type Nesting struct {
	Out    FanOut
	values []datum.Value // one row of fresh values
	row    int           // the input row that is being run
	Found  bool          // whether it has given a row
	More   bool          // whether the next operator wants more
	// Silent is set while the pipelines run only for what they write.
	Silent bool
}

// Nesting starts an operator that owns bodies, which give the slots in fresh.
func (b *Builder) Nesting(next Operator, fresh []plan.Slot, bodies ...*plan.Pipeline) Nesting {
	writes := slices.ContainsFunc(bodies, (*plan.Pipeline).Writes)
	if writes {
		b.Satisfied = nil
	}
	o := Nesting{Out: b.FanOut(next, fresh...), values: make([]datum.Value, len(fresh))}
	o.Out.writes = writes
	return o
}

// Start implements Starter.
func (o *Nesting) Start() { o.Out.Start() }

// Body is a nested pipeline with the slots that it needs from its owner's rows.
type Body struct {
	*Pipeline
	Needs batch.Held
}

// Collector returns the operator that ends a nested pipeline. It makes that pipeline's
// rows its owner's, with results as their fresh values.
func (o *Nesting) Collector(inner *Builder, results []plan.Slot) Operator {
	gather := o.Gatherer(inner, results)
	return Sink(func(n int) bool {
		if o.Silent {
			return true
		}
		gather.Results.Hold(o.Out.Run)
		o.Found = true
		for row := 0; row < n && o.More; row++ {
			o.More = gather.Add(o.row, row)
		}
		return o.More
	})
}

// RunFor runs a body for one input row.
func (o *Nesting) RunFor(row int, b *Body) {
	o.row, o.Found, o.More = row, false, true
	b.Needs.BindRow(o.Out.Run, row)
	b.Run(1)
}

// AddNulls gives an input row with no fresh values.
func (o *Nesting) AddNulls(row int) bool {
	clear(o.values)
	return o.Out.Add(row, o.values...)
}

// Gatherer moves the rows of a nested pipeline into its owner's batch.
type Gatherer struct {
	*Nesting
	Results batch.Held // those that something reads
	columns []int      // where each goes
}

// Gatherer returns one for the pipeline that inner is about to build.
func (o *Nesting) Gatherer(inner *Builder, results []plan.Slot) *Gatherer {
	g := &Gatherer{Nesting: o}
	var read []plan.Slot
	for column, slot := range results {
		if o.Out.Fresh[column] != plan.NoSlot {
			read, g.columns = append(read, slot), append(g.columns, column)
		}
	}
	g.Results = inner.Held(read...)
	return g
}

// Add gives one of the held Results, as a row that came from origin.
func (g *Gatherer) Add(origin, row int) bool {
	for i, column := range g.columns {
		g.values[column] = g.Results.Vectors[i][row]
	}
	return g.Out.AddCopy(origin, g.values)
}

// Pick is one of the held Results, or with NoRow, nulls, for the input row Origin.
type Pick struct{ Origin, Row int32 }

// NoRow is the Row of a Pick that has no values.
const NoRow = -1

// AddAll gives some picks, a column at a time unless they have payloads to copy.
func (g *Gatherer) AddAll(picks []Pick) bool {
	for out := &g.Out; len(picks) > 0; {
		out.Open()
		part := picks[:min(len(picks), len(out.Origins)-out.N)]
		if !g.fill(part) {
			return g.addEach(picks)
		}
		picks, out.N = picks[len(part):], out.N+len(part)
		if out.N == len(out.Origins) && !out.Flush() {
			return false
		}
	}
	return true
}

// fill writes picks to the batch's room, and reports whether none had a payload.
func (g *Gatherer) fill(picks []Pick) bool {
	out := &g.Out
	for i, column := range g.columns {
		from, to := g.Results.Vectors[i], out.Columns[column][out.N:][:len(picks)]
		for at, pick := range picks {
			to[at] = datum.Null
			if pick.Row != NoRow {
				to[at] = from[pick.Row]
			}
			if to[at].Kind().HasPayload() {
				return false
			}
		}
	}
	for at, pick := range picks {
		out.Origins[out.N+at] = pick.Origin
	}
	return true
}

func (g *Gatherer) addEach(picks []Pick) bool {
	for _, pick := range picks {
		if pick.Row == NoRow && !g.AddNulls(int(pick.Origin)) || pick.Row != NoRow && !g.Add(int(pick.Origin), int(pick.Row)) {
			return false
		}
	}
	return true
}
