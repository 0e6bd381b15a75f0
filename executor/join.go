package executor

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

// innerSide is the part of a join that runs once, when the first row needs it.
type innerSide struct {
	out     op.FanOut
	body    *op.Pipeline
	columns batch.Held // the entity, then its keys
	filled  bool
	// scans are those of its pipeline that vary, and version is the sum of theirs when it was filled.
	scans   []*scanWith
	version int64
}

func (s *innerSide) currentVersion() (version int64) {
	for _, scan := range s.scans {
		version += scan.version()
	}
	return version
}

func (s *innerSide) isStale() bool { return !s.filled || s.version != s.currentVersion() }

func (s *innerSide) fill() {
	s.filled = false
	s.body.Run(1)
	s.version = s.currentVersion()
}

func (b *builder) innerSide(side *innerSide, step *plan.Join, next op.Operator, take func(n int)) {
	side.out = b.FanOut(next, step.Slot)
	b.OnReset(func() { side.filled = false })
	take = b.profile.charging(step, take)
	inner, earlierScans := b.nested(nil), len(b.varyingScans)
	side.columns = inner.Held(append([]plan.Slot{step.Slot}, step.InnerKeys...)...)
	side.body = inner.pipeline(step.Inner, op.Sink(func(n int) bool {
		side.columns.Hold(b.Run)
		take(n)
		b.Run.Spend(n)
		return true
	}))
	side.scans = b.varyingScans[earlierScans:]
}

// give pairs a row with an inner one. That of a SQL subquery is no entity, and may lie in a page that is about to be read over.
func (s *innerSide) give(row int, inner datum.Value) bool {
	if inner.Kind().HasPayload() {
		return s.out.AddCopy(row, []datum.Value{inner})
	}
	return s.out.Add(row, inner)
}

func (b *builder) join(step *plan.Join, next op.Operator) op.Operator {
	if len(step.Keys) == 0 {
		o := &materialize{rows: tuplestore.New(b.Run, b.Mem(), "materialized rows", 1, false)}
		o.reader = o.rows.NewReader()
		b.innerSide(&o.innerSide, step, next, func(n int) { o.rows.Append(o.columns.Vectors, n) })
		return o
	}
	o := &hashJoin{rule: step.Comparison, index: tuplestore.NewIndex(b.Run, b.Mem(), "hash join", 2+len(step.Keys))}
	b.innerSide(&o.innerSide, step, next, o.add)
	o.keys = b.HeldInputs(step.Keys...)
	return o
}

// materialize is a nested loop over rows that it has kept.
type materialize struct {
	innerSide
	rows   *tuplestore.Store
	reader *tuplestore.Reader
}

func (o *materialize) Push(n int) bool {
	if o.isStale() {
		o.rows.Clear() // an error may have cut an earlier attempt short
		o.fill()
		o.filled = true
	}
	return o.out.Each(n, o.pairWithAll)
}

func (o *materialize) pairWithAll(row int) bool {
	o.reader.Rewind()
	for tuple, _ := o.reader.Next(); tuple != 0; tuple, _ = o.reader.Next() {
		if !o.give(row, tuple.Values(1)[0]) {
			return false
		}
	}
	return true
}

func (o *materialize) usage() tuplestore.Usage { return o.rows.Usage }

// hashJoin finds the inner rows whose keys equal each row's.
type hashJoin struct {
	innerSide
	index *tuplestore.Index // the hash, the entity, then its keys
	keys  batch.Held
	rule  datum.Comparison
	hash  [1]datum.Value
	row   []batch.Vector
}

func (o *hashJoin) add(n int) {
	for row := range n {
		o.hash[0] = tuplestore.HashValue(batch.HashRow(o.columns.Vectors[1:], row))
		o.row = append(o.row[:0], o.hash[:])
		equalsItself := true // a key that does not joins with nothing, and many such would make one long chain
		for i, column := range o.columns.Vectors {
			o.row = append(o.row, column[row:])
			equalsItself = equalsItself && (i == 0 || o.rule.Equal(column[row], column[row]) == datum.True)
		}
		if equalsItself {
			o.index.Add(o.row, 0)
		}
	}
}

func (o *hashJoin) Push(n int) bool {
	if o.isStale() {
		o.index.Clear()
		o.fill()
		o.index.Seal()
		o.filled = true
	}
	o.keys.Hold(o.out.Run)
	return o.out.Each(n, o.probe)
}

func (o *hashJoin) probe(row int) bool {
	keys := o.keys.Vectors
	o.index.Search(tuplestore.HashValue(batch.HashRow(keys, row)))
found:
	for tuple := o.index.Found(); tuple != 0; tuple = o.index.Found() {
		values := tuple.Values(2 + len(keys))
		for i, key := range keys {
			if o.rule.Equal(key[row], values[2+i]) != datum.True {
				continue found
			}
		}
		if !o.give(row, values[1]) {
			return false
		}
	}
	return true
}

func (o *hashJoin) usage() tuplestore.Usage { return o.index.Usage }
