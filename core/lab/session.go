package lab

import (
	"runtime"
	"strconv"
	"time"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/connection"
	"github.com/ebbgraph/ebb/core/lab/report"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// stepTime is how long the lab keeps the thread. No figure depends on where it pauses.
const stepTime = 25 * time.Millisecond

// session is one experiment, from its start to its report. It runs as a coroutine.
type session struct {
	design
	host       hostio.Host
	image      hostio.Storage // what each database starts from, or nil
	experiment *experiment
	arguments  arguments
	// leastTimed is how long a run should be, for browsers round their clocks to 0.1 ms or worse.
	leastTimed time.Duration

	report   report.Report
	progress report.Progress
	// doneWeight counts each finished run by its case's weight.
	doneWeight, totalWeight int
	failure                 *wire.Error
	// warning is what opening the image had to say.
	warning string

	yield   func(struct{}) bool
	began   time.Time
	paused  time.Duration // in all
	pauseAt time.Duration
}

// stopped unwinds a session: with the error that ends it, or with nil if it is cancelled.
type stopped struct{ failure *wire.Error }

func newSession(host hostio.Host, e *experiment, given arguments) *session {
	s := &session{design: e.design(given), host: host, experiment: e, arguments: given}
	if e.TakesDatabase {
		s.image = readImage(host.Storage)
	}
	s.leastTimed = time.Duration(given.integer("run_ms")) * time.Millisecond
	s.report = report.Report{Experiment: e.Name, Parameters: given, Axis: s.axis, LogAxis: s.logAxis, Variants: s.variants}
	for _, m := range s.measures {
		s.report.Measures = append(s.report.Measures, *m)
	}
	for i := range s.cases {
		s.totalWeight += max(s.cases[i].weight, 1) * len(s.variants) * (1 + given.integer("runs"))
	}
	return s
}

func (s *session) run(yield func(struct{}) bool) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case stopped:
			s.failure = cause.failure
		default:
			panic(cause)
		}
	}()
	s.yield, s.began, s.pauseAt = yield, time.Now(), stepTime
	for i := range s.cases {
		s.report.Cases = append(s.report.Cases, s.measure(&s.cases[i]))
		s.progress.Report = &s.report
	}
	s.report.Findings, s.report.Published = s.findings(), s.published()
	s.progress.Fraction, s.progress.Doing = 1, ""
}

// now is a clock that stands still between steps.
func (s *session) now() time.Duration { return time.Since(s.began) - s.paused }

// checkpoint gives the host its turn when that is due, and returns the time.
func (s *session) checkpoint() time.Duration {
	now := s.now()
	if now >= s.pauseAt {
		if s.yield == nil || !s.yield(struct{}{}) {
			s.yield = nil // it may not be called again
			panic(stopped{})
		}
		s.paused, s.pauseAt = time.Since(s.began)-now, now+stepTime
	}
	return now
}

// measure is the method: a warm-up of each variant, then rounds in AB/BA order, so
// that a drift in the machine's speed falls on all alike.
func (s *session) measure(c *trialCase) report.Case {
	runs := s.arguments.integer("runs")
	series := make([]series, len(s.variants))
	for round := range 1 + runs {
		stage := "warm-up"
		if round > 0 {
			stage = "run " + strconv.Itoa(round) + " of " + strconv.Itoa(runs)
		}
		for turn := range series {
			variant := inTurn(round, turn, len(series))
			s.progress.Fraction = float64(s.doneWeight) / float64(s.totalWeight)
			s.progress.Doing = c.label + ", " + s.variants[variant].Name + ": " + stage
			if series[variant].failure == "" {
				series[variant].add(s.runOnce(c, variant, round == 0))
			}
			s.doneWeight += max(c.weight, 1)
		}
	}
	return s.summarise(c, series)
}

// inTurn says whose turn it is. The warm-up and the round after it go forwards.
func inTurn(round, turn, variants int) int {
	if round > 0 && round%2 == 0 {
		return variants - 1 - turn
	}
	return turn
}

// runOnce repeats short work, but gives up on that if restoring its fixture takes most of the time.
func (s *session) runOnce(c *trialCase, variant int, warmUp bool) *trial {
	t := &trial{session: s, variant: variant, warmUp: warmUp}
	for began := s.now(); ; {
		t.onFreshDatabase(c)
		if t.failure != "" || t.timed >= s.leastTimed || s.now()-began >= 3*s.leastTimed {
			return t
		}
	}
}

// onFreshDatabase gives every run the same start, which is why byte counts repeat exactly.
func (t *trial) onFreshDatabase(c *trialCase) {
	t.db = connection.NewSandbox(hostio.Host{Files: t.host.Files, Temp: t.host.Temp, Storage: t.image})
	t.warning = t.db.Warning
	defer func() {
		t.db.Close()
		t.db = nil
	}()
	t.apply(t.arguments["settings"])
	t.setUp(c.fixture)
	t.apply(t.variants[t.variant].Settings)
	runtime.GC() // the fixture's garbage is not the run's to collect
	t.checkpoint()
	c.run(t)
}

// succeeded ends the experiment after any error but a limit, which is a result of the variant that meets it.
func (t *trial) succeeded(failure *wire.Error) bool {
	if failure != nil && failure.Class != string(fault.Limit) && failure.Code != "StatementTimeout" {
		stop(report.InStatement+", under "+t.variants[t.variant].Name, failure)
	}
	if failure != nil {
		t.failure = failure.Message
	}
	return failure == nil
}

func stop(where string, failure *wire.Error) {
	if failure != nil {
		failure.Message = where + ": " + failure.Message
		panic(stopped{failure})
	}
}
