package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/plan"
)

// reachability finds the paths of which only the ends matter: nothing reads them, and the
// answer would be the same if each pair of ends came once.
type reachability struct {
	statement *plan.Statement
	// reads counts, for each slot, the places in the statement that read it.
	reads   map[plan.Slot]int
	visited map[*plan.Pipeline]bool
}

func pruneToReachability(statement *plan.Statement, steps []plan.Step) {
	r := &reachability{statement: statement, reads: map[plan.Slot]int{}, visited: map[*plan.Pipeline]bool{}}
	for _, column := range statement.Columns {
		r.reads[column.Slot]++
	}
	for _, step := range steps {
		r.count(1, plan.Exprs(step)...)
		if _, isMatch := step.(*plan.Match); !isMatch { // which lists the vertices that it finds, too
			r.countSlots(step.Reads().Slots)
		}
	}
	for _, step := range steps {
		if match, isMatch := step.(*plan.Match); isMatch {
			r.countMatch(match)
		}
	}
	r.pipeline(statement.Body, false)
}

func (r *reachability) count(change int, exprs ...*plan.Expr) {
	for _, e := range exprs {
		e.Walk(func(e *plan.Expr) {
			if e.Op == plan.Variable || e.Op == plan.Collect {
				r.reads[e.Slot] += change
			}
		})
	}
}

func (r *reachability) countSlots(slots []plan.Slot) {
	for _, slot := range slots {
		r.reads[slot]++
	}
}

// countMatch also drops the named paths that nothing reads.
func (r *reachability) countMatch(match *plan.Match) {
	for _, vertex := range match.Vertices {
		if vertex.Bound {
			r.reads[vertex.Slot]++
		}
	}
	match.Paths = slices.DeleteFunc(match.Paths, func(path plan.Binding) bool {
		if r.reads[path.Slot] > 0 {
			return false
		}
		r.count(-1, path.Value)
		return true
	})
}

// areUnread reports whether nothing but some expressions reads any of the slots.
func (r *reachability) areUnread(slots []plan.Slot, except ...*plan.Expr) bool {
	r.count(-1, except...)
	defer r.count(1, except...)
	return !slices.ContainsFunc(slots, func(slot plan.Slot) bool { return r.reads[slot] > 0 })
}

// pipeline goes through the steps from the last. It takes and returns whether duplicates among the rows make no difference.
func (r *reachability) pipeline(p *plan.Pipeline, ignoresDuplicates bool) bool {
	for _, step := range slices.Backward(p.Steps) {
		isVolatile := false
		walkOwnExprs(step, func(e *plan.Expr) {
			isVolatile = isVolatile || e.Func != nil && e.Func.Volatile || e.Query != nil && usageOf(e).volatile
			if e.Query != nil && !r.visited[e.Query] {
				r.visited[e.Query] = true
				r.pipeline(e.Query, e.Op == plan.Exists)
			}
		})
		ignoresDuplicates = r.step(step, ignoresDuplicates && !isVolatile) && !isVolatile
	}
	return ignoresDuplicates
}

func (r *reachability) step(step plan.Step, ignoresDuplicates bool) bool {
	switch s := step.(type) {
	case *plan.Distinct:
		return true
	case *plan.Aggregate:
		return !slices.ContainsFunc(s.Calls, func(call plan.AggregateCall) bool {
			return !call.Distinct && !slices.Contains([]string{"min", "max", "bool_and", "bool_or"}, call.Func.Name)
		})
	case *plan.Project, *plan.Filter, *plan.Unwind, *plan.Sort:
		return ignoresDuplicates
	case *plan.Match:
		if ignoresDuplicates {
			r.markEnds(s)
		}
		return ignoresDuplicates
	case *plan.InGraph:
		return r.pipeline(s.Body, ignoresDuplicates)
	case *plan.Optional, *plan.Apply, *plan.Union:
		// Their bodies run for each row apart, so the same row gives the same rows.
		for _, body := range step.Bodies() {
			r.pipeline(body, ignoresDuplicates)
		}
		return ignoresDuplicates && !plan.Writes(step) && !slices.ContainsFunc(step.Bodies(), isVolatile)
	default:
		for _, body := range step.Bodies() {
			r.pipeline(body, false)
		}
		return false
	}
}

func (r *reachability) markEnds(match *plan.Match) {
	r.fuseLine(&pathMatch{match, r.statement})
	for i := range match.Edges {
		if edge := &match.Edges[i]; edge.Path != nil {
			edge.Path.EndsOnly = r.areUnread(edge.Yields(), edge.Path.Exprs()...)
		}
	}
}

// fuseLine makes one path of a Match that is a line of edges, with nothing read between its ends. Edge uniqueness
// would otherwise have a long path listed in full, only so that its neighbours could avoid its edges.
func (r *reachability) fuseLine(m *pathMatch) {
	const longestListed = 3
	edges := m.Edges
	if len(edges) < 2 || len(m.Vertices) != len(edges)+1 {
		return
	}
	var inner []plan.Slot
	own, isWorthIt := m.Condition.Conjuncts(), false
	for i, edge := range edges {
		path := edge.Path
		if m.Vertices[i].Slot != edge.Left || m.Vertices[i+1].Slot != edge.Right || i > 0 && m.Vertices[i].Bound || edge.Trail != edges[0].Trail ||
			path != nil && !isPlain(path) {
			return
		}
		inner = append(inner, edge.Yields()...)
		if i > 0 {
			inner = append(inner, edge.Left)
		}
		isWorthIt = isWorthIt || path != nil && path.MaxLength() > longestListed &&
			slices.ContainsFunc(edges, func(other plan.PatternEdge) bool {
				return other.Slot != edge.Slot && mayShareName(typesOf(&edge), typesOf(&other))
			})
	}
	// A condition between the ends must be local, and no better place to start from.
	isAwkward := func(condition *plan.Expr) bool {
		reads := slotsAmong(condition, inner)
		return len(reads) > 0 && (condition.Op == plan.Equal || condition.Op == plan.In || mayFail(condition) ||
			!usageOf(condition).isOnly(reads[0]) || r.statement.Slots[reads[0]].Type&datum.TypeEntity == 0)
	}
	if !isWorthIt || !r.areUnread(inner, own...) || slices.ContainsFunc(own, isAwkward) {
		return
	}
	chain := plan.Chain{Count: len(edges), Mode: plan.Trail, UniqueEdges: true, Path: plan.NoSlot, Cost: plan.NoSlot, Offset: m.Clause.Offset}
	m.fuse(&chain, nil)
	m.dropFusedEdges()
	p := &placer{pathMatch: m, edge: &m.Edges[0], PathPattern: m.Edges[0].Path}
	m.Condition = nil
	for _, condition := range own {
		m.Condition = and(m.Condition, p.placeBeforeSelection(condition))
	}
}

// isPlain reports whether a path is a trail that asks nothing beyond its segment.
func isPlain(p *plan.PathPattern) bool {
	return p.Mode == plan.Trail && p.Selector.Keeps == plan.EveryPath && p.Cost == plan.NoSlot && len(p.Segments) == 1 && len(p.Waypoints)+len(p.Limits) == 0
}
