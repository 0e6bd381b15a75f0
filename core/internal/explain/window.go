package explain

import (
	"strings"

	"github.com/ebbgraph/ebb/executor/framing"
	"github.com/ebbgraph/ebb/executor/plan"
)

func (d *describer) window(s *plan.Window) string {
	calls := make([]string, len(s.Calls))
	for i, call := range s.Calls {
		calls[i] = d.windowCall(call)
	}
	return strings.Join(calls, ", ") + prefixed(" by ", join(s.Partition, d.slot)) + prefixed(" in order of ", join(s.Order, d.slot))
}

func (d *describer) windowCall(call plan.WindowCall) string {
	var text string
	if call.Kind == plan.FrameAggregate {
		text = call.Func.Name + "(" + choose(len(call.Args) == 0, "*", join(call.Args, d.expr)) + ")"
	} else {
		text = plan.WindowNames[call.Kind] + "(" + join(call.Args, d.expr) + ")"
	}
	if f := call.Frame; call.Kind >= plan.FirstValue {
		text += " " + framing.UnitWords[f.Unit] + " " + d.bound(f.Bounds[0]) + " TO " + d.bound(f.Bounds[1]) +
			choose(f.Exclude == framing.ExcludeNoOthers, "", " EXCLUDE "+framing.ExclusionWords[f.Exclude])
	}
	return d.named(text, call.Result)
}

func (d *describer) bound(b plan.FrameBound) string {
	return strings.TrimSpace(d.expr(b.Offset) + " " + framing.BoundWords[b.Kind])
}
