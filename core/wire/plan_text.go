package wire

import (
	"fmt"
	"strings"
)

// Lines is a plan as text: a line for each step, with its pipelines indented below it.
func (p *Plan) Lines(analyzed bool) []string {
	var lines []string
	indents, roles := make([]string, len(p.Steps)), make([]string, len(p.Steps))
	for i, step := range p.Steps {
		if step.Parent >= 0 {
			indents[i] = indents[step.Parent] + "    "
			if roles[step.Parent] != step.Role {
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

// kilobytes rounds up, as PostgreSQL does.
func kilobytes(bytes int64) string { return fmt.Sprintf("%dkB", (bytes+1023)/1024) }
