package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
)

// sortBodyByIndex is sortByIndex for a pipeline that runs for one row at a time.
func (p *planner) sortBodyByIndex(body *plan.Pipeline) {
	if p.isSteady && !p.Plain {
		body.Steps = p.sortByIndex(body.Steps)
	}
}

// sortByIndex drops a pipeline's first sort, if its first step can find the rows
// in that order and the steps between keep it.
func (p *planner) sortByIndex(steps []plan.Step) []plan.Step {
	at := slices.IndexFunc(steps, func(step plan.Step) bool {
		switch s := step.(type) {
		case *plan.PathSearch: // which may search from all its rows at once if only the ends matter
			return s.Pattern.EndsOnly
		case *plan.Filter, *plan.Project, *plan.Expand, *plan.Endpoints, *plan.Optional, *plan.Unwind:
			return false
		default:
			return step != steps[0]
		}
	})
	if at < 0 {
		return steps
	}
	sort, isSort := steps[at].(*plan.Sort)
	if !isSort || len(sort.Keys) != 1 {
		return steps
	}
	key := bindingOf(steps[:at], sort.Keys[0].Slot)
	if key == nil || key.Op != plan.Property || key.Args[0].Op != plan.Variable {
		return steps
	}
	scan, _ := steps[0].(*plan.IndexScan)
	if plain, isScan := steps[0].(*plan.Scan); isScan {
		sorted := slices.DeleteFunc(indexesOf(p.Schema, plain.Element), func(rule *schema.Rule) bool { return rule.Tree.IsCurved() })
		if index := (&element{indexes: sorted}).indexOn(key.Name); index != nil {
			scan = &plan.IndexScan{Origin: plain.Origin, Element: plain.Element, Stretch: wholeOf(index)}
		}
	}
	if scan == nil || scan.Slot != key.Args[0].Slot || scan.IsUnion {
		return steps
	}
	// If its bounds fail, a stretch gives the whole index, which is not in the order of a later key.
	stretches := scan.Stretches()
	ordered := slices.IndexFunc(stretches, func(s plan.Stretch) bool {
		return !s.Index.Tree.IsCurved() && len(s.Equal) < len(s.Keys) && s.Keys[len(s.Equal)] == key.Name && (len(s.Equal) == 0 || scan.Attempt == nil) && (!s.Prefix || !sort.Keys[0].Descending)
	})
	// Where an equality has an index of its own, few rows are left to sort.
	if ordered < 0 || len(stretches[ordered].Equal) == 0 && slices.ContainsFunc(stretches, func(s plan.Stretch) bool { return len(s.Equal) > 0 }) {
		return steps
	}
	steps[0], scan.Stretch, scan.Others, scan.Descending = scan, stretches[ordered], nil, sort.Keys[0].Descending
	return slices.Delete(steps, at, at+1)
}

func bindingOf(steps []plan.Step, slot plan.Slot) *plan.Expr {
	for _, step := range steps {
		if project, isProject := step.(*plan.Project); isProject {
			if at := slices.IndexFunc(project.Bindings, func(b plan.Binding) bool { return b.Slot == slot }); at >= 0 {
				return project.Bindings[at].Value
			}
		}
	}
	return nil
}
