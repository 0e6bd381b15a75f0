package lab

import (
	"time"

	"github.com/ebbgraph/ebb/core/internal/connection"
	"github.com/ebbgraph/ebb/core/lab/report"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/lexer"
)

// trial is one run of one case under one variant.
type trial struct {
	*session
	variant int
	warmUp  bool
	db      *connection.Sandbox

	readings []reading
	timed    time.Duration
	curve    curve
	rows     int // that the last timed statement returned
	// answer is a hash of what the variants should agree on. Only a warm-up takes it.
	answer  uint64
	failure string
}

// reading is the mean of a measure, over a trial's repetitions.
type reading struct {
	measure *report.Measure
	context string
	mean    float64
	count   int
}

func (t *trial) record(m *report.Measure, value float64) { t.recordIn(m, "", value) }

func (t *trial) recordIn(m *report.Measure, context string, value float64) {
	r := t.reading(m, context)
	if r == nil {
		t.readings = append(t.readings, reading{measure: m, context: context})
		r = &t.readings[len(t.readings)-1]
	}
	r.count++
	r.mean += (value - r.mean) / float64(r.count) // which keeps equal values exact
}

func (t *trial) reading(m *report.Measure, context string) *reading {
	for i := range t.readings {
		if r := &t.readings[i]; r.measure == m && r.context == context {
			return r
		}
	}
	return nil
}

// noteAnswer adds to the answer, by FNV-1a.
func (t *trial) noteAnswer(part []byte) {
	if t.warmUp {
		for _, b := range part {
			t.answer = (t.answer ^ uint64(b)) * 0x100000001b3
		}
	}
}

func (t *trial) keepStepping(*wire.Reply) { t.checkpoint() }

func (t *trial) apply(settings string) {
	for _, text := range setStatements(settings) {
		if failure := t.db.Run(&wire.Request{Text: text}, t.keepStepping); failure != nil {
			panic(invalid("%s", failure.Message))
		}
	}
}

func (t *trial) setUp(script string) {
	for _, statement := range lexer.Split(script) {
		stop(report.InSetUp, placed(t.db.Run(&wire.Request{Text: statement.Text}, t.keepStepping), statement))
	}
}

// placed moves an error's place from its statement to the script that the statement is from.
func placed(failure *wire.Error, in lexer.Statement) *wire.Error {
	if failure != nil && failure.Line > 0 {
		failure.Line, failure.Column = in.Place(failure.Line, failure.Column)
	}
	return failure
}

// timeStatement runs a statement once, and records its time, its peaks and its memory along the way.
func (t *trial) timeStatement(statement lexer.Statement) (memory wire.Memory) {
	request, began := wire.Request{Text: statement.Text, Budget: firstCurveBudget}, t.now()
	t.curve.clear()
	t.answer, t.rows = 0, 0
	var changes wire.Changes
	failure := t.db.Run(&request, func(reply *wire.Reply) {
		t.noteAnswer(reply.Rows)
		t.rows += reply.RowCount
		bytes, peak := t.db.WorkBytes()
		if t.curve.add(t.checkpoint()-began, bytes, peak) {
			request.Budget *= 2
		}
		if reply.Done {
			memory, changes = *reply.Memory, reply.Changes
		}
	})
	took := t.now() - began
	t.timed += took
	if t.succeeded(placed(failure, statement)) {
		encoded, _ := changes.MarshalMsg(nil) // it cannot fail
		t.noteAnswer(encoded)
		t.curve.add(took, 0, 0)
		t.record(&elapsed, milliseconds(took))
		t.record(&peakWork, float64(memory.PeakWorkBytes))
		t.record(&peakScratch, float64(memory.PeakScratchBytes))
	}
	return memory
}

// repeat does work until it has taken long enough to time, and returns the milliseconds for each.
func (t *trial) repeat(work func()) float64 {
	began, done := t.now(), 0
	for {
		for goal := done + done/4 + 1; done < goal; done++ { // reading the clock can cost more than the work
			work()
		}
		if took := t.checkpoint() - began; took >= t.leastTimed || t.failure != "" {
			t.timed += took
			return milliseconds(took) / float64(done)
		}
	}
}

// borrow lets use work with the executor's own parts. Its loops must spend from the run.
func (t *trial) borrow(use func(*batch.Run)) {
	const workPerCheckpoint = 20_000
	failure := t.db.Borrow(func(run *batch.Run) {
		run.Pause = func() {
			run.Budget = workPerCheckpoint
			t.checkpoint()
		}
		use(run)
	})
	if t.yield == nil {
		panic(stopped{}) // the sandbox took the cancellation for an error
	}
	t.succeeded(failure)
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
