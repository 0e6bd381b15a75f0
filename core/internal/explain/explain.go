// Package explain describes a plan to people, as a structure and as text.
package explain

import (
	"fmt"
	"math"
	"strings"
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

// Lines is a plan as text: a line for each step, with its pipelines indented below it.
func Lines(p *wire.Plan, analyzed bool) []string {
	var lines []string
	indents, roles := make([]string, len(p.Steps)), make([]string, len(p.Steps))
	for i, step := range p.Steps {
		if step.Parent >= 0 {
			if indents[i] = indents[step.Parent] + "    "; roles[step.Parent] != step.Role {
				lines, roles[step.Parent] = append(lines, indents[step.Parent]+"  "+step.Role+":"), step.Role
			}
		}
		line := fmt.Sprintf("%s%s  (rows=%.10g)", indents[i], strings.TrimSpace(step.Operator+" "+step.Detail), step.EstimatedRows)
		a := step.Actual
		if a != nil {
			line += fmt.Sprintf(" (actual rows=%d loops=%d time=%.3fms peak=%s)", a.Rows, a.Loops, a.Ms, kilobytes(a.PeakBytes))
		}
		lines = append(lines, line)
		if a != nil && a.Storage != "" {
			lines = append(lines, fmt.Sprintf("%s  Storage: %s  Maximum Storage: %s", indents[i], a.Storage, kilobytes(a.MaxStorageBytes)))
		}
		if a != nil && a.SpilledBytes > 0 {
			lines = append(lines, fmt.Sprintf("%s  Spilled: %s", indents[i], kilobytes(a.SpilledBytes)))
		}
	}
	if !analyzed {
		return lines
	}
	return append(lines,
		fmt.Sprintf("Planning Time: %.3f ms", p.PlanningMs),
		fmt.Sprintf("Planning Memory: %s  Paths: %d made, %d freed", kilobytes(p.PlanningBytes), p.PathsMade, p.PathsFreed),
		fmt.Sprintf("Execution Time: %.3f ms", p.ExecutionMs))
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// kilobytes rounds up, as PostgreSQL does.
func kilobytes(bytes int64) string { return fmt.Sprintf("%dkB", (bytes+1023)/1024) }
