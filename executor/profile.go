package executor

import (
	"time"

	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

// Profile measures a statement's steps for EXPLAIN ANALYZE. It stands between the
// operators, so a statement without one pays nothing.
type Profile struct {
	clock   func() time.Duration
	spilled func() int64
	steps   map[plan.Step]*meter
	current *meter // whose time is running, or nil
	// since and spilledBefore are the readings when current last changed.
	since         time.Duration
	spilledBefore int64
}

// Actual is what a step did.
type Actual struct {
	Rows, Loops int64
	Time        time.Duration
	PeakBytes   int64
	// SpilledBytes is what it wrote to temporary storage, its undo included.
	SpilledBytes int64
	// Storage is set for a step that buffers rows.
	Storage *tuplestore.Usage
}

// buffer is an operator that keeps rows.
type buffer interface{ usage() tuplestore.Usage }

// meter measures one step, which has more than one operator if it is in a
// subquery that a condition repeats.
type meter struct {
	Actual
	contexts []*ctx.Context
	buffers  []buffer
}

// NewProfile makes a Profile with a clock that stands still while the statement is paused,
// and a count of the bytes that have ever been spilled.
func NewProfile(clock func() time.Duration, spilled func() int64) *Profile {
	return &Profile{clock: clock, spilled: spilled, steps: map[plan.Step]*meter{}}
}

// Of returns a step's figures, once the statement has run.
func (p *Profile) Of(step plan.Step) Actual {
	m := p.meter(step)
	actual := m.Actual
	for _, c := range m.contexts {
		actual.PeakBytes += c.TreePeak()
	}
	if len(m.buffers) > 0 {
		actual.Storage = &tuplestore.Usage{}
		for _, b := range m.buffers {
			*actual.Storage = actual.Storage.Plus(b.usage())
		}
	}
	return actual
}

func (p *Profile) meter(step plan.Step) *meter {
	if p.steps[step] == nil {
		p.steps[step] = &meter{}
	}
	return p.steps[step]
}

// switchTo charges the time and the spilling so far, and returns who was charged.
func (p *Profile) switchTo(m *meter) *meter {
	now, spilled, previous := p.clock(), p.spilled(), p.current
	if previous != nil {
		previous.Time += now - p.since
		previous.SpilledBytes += spilled - p.spilledBefore
	}
	p.current, p.since, p.spilledBefore = m, now, spilled
	return previous
}

// charging charges a step for work that the end of one of its pipelines does for it. p may be nil.
func (p *Profile) charging(step plan.Step, work func(n int)) func(n int) {
	if p == nil {
		return work
	}
	m := p.meter(step)
	return func(n int) {
		defer p.switchTo(p.switchTo(m))
		work(n)
	}
}

// counting counts the rows that a step gives to next.
func (m *meter) counting(next op.Operator) op.Operator {
	return op.Sink(func(n int) bool {
		m.Rows += int64(n)
		return next.Push(n)
	})
}

// timed charges a step for its operator's time.
type timed struct {
	profile *Profile
	meter   *meter
	head    op.Operator // with the project of its inputs, if it has one
	own     op.Operator
}

func (t *timed) Start() {
	t.meter.Loops++
	if s, ok := t.own.(op.Starter); ok {
		s.Start()
	}
}

func (t *timed) Push(n int) bool {
	defer t.profile.switchTo(t.profile.switchTo(t.meter))
	return t.head.Push(n)
}

func (t *timed) Finish() {
	if f, ok := t.own.(op.Finisher); ok {
		defer t.profile.switchTo(t.profile.switchTo(t.meter))
		f.Finish()
	}
}
