package pipe

import (
	"fmt"
	"io"

	"github.com/ebbgraph/ebb/core/wire"
)

func writePlan(out io.Writer, plan *wire.Plan) {
	fmt.Fprint(out, `{"steps": [`)
	for i, step := range plan.Steps {
		if i > 0 {
			fmt.Fprint(out, ", ")
		}
		writeStep(out, step)
	}
	fmt.Fprintf(out, `], "planning_ms": %.3f, "planning_bytes": %d, "paths_made": %d, "paths_freed": %d, "execution_ms": %.3f}`,
		plan.PlanningMs, plan.PlanningBytes, plan.PathsMade, plan.PathsFreed, plan.ExecutionMs)
}

func writeStep(out io.Writer, step wire.PlanStep) {
	fmt.Fprintf(out, `{"parent": %d, "role": %s, "operator": %s, "detail": %s, "estimated_rows": %.16g`,
		step.Parent, quote(step.Role), quote(step.Operator), quote(step.Detail), step.EstimatedRows)
	if a := step.Actual; a != nil {
		fmt.Fprintf(out, `, "actual": {"rows": %d, "loops": %d, "ms": %.3f, "peak_bytes": %d`, a.Rows, a.Loops, a.Ms, a.PeakBytes)
		if a.SpilledBytes > 0 {
			fmt.Fprintf(out, `, "spilled_bytes": %d`, a.SpilledBytes)
		}
		if a.Storage != "" {
			fmt.Fprintf(out, `, "storage": %s, "max_storage_bytes": %d`, quote(a.Storage), a.MaxStorageBytes)
		}
		fmt.Fprint(out, "}")
	}
	fmt.Fprint(out, "}")
}
