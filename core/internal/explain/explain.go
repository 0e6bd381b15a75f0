// Package explain describes a plan to people, as a structure and as text.
package explain

import (
	"fmt"
	"math"
	"time"

	"github.com/ebbgraph/ebb/core/internal/planner"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/plan"
)

// Figures is what was measured of a statement.
type Figures struct {
	Planning                    planner.Report
	PlanningTime, ExecutionTime time.Duration
	// Profile is nil unless the statement was run.
	Profile *executor.Profile
}

type describer struct {
	statement *plan.Statement
	profile   *executor.Profile
	steps     []wire.PlanStep
	// described has the step that each of those stands for.
	described []plan.Step
	// subqueries collects those of the step being described. Each is described once.
	subqueries []*plan.Pipeline
	numbers    map[*plan.Pipeline]int
}

// Describe lists a statement's steps in the order that rows go through them.
func Describe(statement *plan.Statement, figures Figures) *wire.Plan {
	d := &describer{statement: statement, profile: figures.Profile, numbers: map[*plan.Pipeline]int{}}
	d.pipeline(statement.Body, -1, "")
	return &wire.Plan{
		Steps: d.steps, PlanningMs: milliseconds(figures.PlanningTime), ExecutionMs: milliseconds(figures.ExecutionTime),
		PlanningBytes: figures.Planning.PeakBytes, PathsMade: figures.Planning.PathsMade, PathsFreed: figures.Planning.PathsFreed,
	}
}

// Steps is Describe without figures, and with the step that each description stands for.
func Steps(statement *plan.Statement) ([]wire.PlanStep, []plan.Step) {
	d := &describer{statement: statement, numbers: map[*plan.Pipeline]int{}}
	d.pipeline(statement.Body, -1, "")
	return d.steps, d.described
}

func (d *describer) pipeline(p *plan.Pipeline, parent int, itsRole string) {
	for _, step := range p.Steps {
		described := wire.PlanStep{Parent: parent, Role: itsRole, EstimatedRows: math.Ceil(*step.Estimate() - 1e-9), Actual: d.actual(step)}
		described.Operator, described.Detail = d.step(step)
		position, subqueries := len(d.steps), d.subqueries
		d.steps, d.described, d.subqueries = append(d.steps, described), append(d.described, step), nil
		for _, subquery := range subqueries {
			d.pipeline(subquery, position, fmt.Sprintf("subquery %d", d.numbers[subquery]))
		}
		for n, body := range step.Bodies() {
			d.pipeline(body, position, role(step, n))
		}
	}
}

func (d *describer) actual(step plan.Step) *wire.Actual {
	if d.profile == nil {
		return nil
	}
	a := d.profile.Of(step)
	actual := &wire.Actual{Rows: a.Rows, Loops: a.Loops, Ms: milliseconds(a.Time), PeakBytes: a.PeakBytes, SpilledBytes: a.SpilledBytes}
	if a.Storage != nil {
		actual.Storage, actual.MaxStorageBytes = choose(a.Storage.OnDisk, "Disk", "Memory"), a.Storage.Bytes
	}
	return actual
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
