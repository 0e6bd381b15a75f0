package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

// preparePaths readies every path pattern in the statement for its search. It comes before the
// other rewrites, which must not move a later condition to where it would come before a selection.
func preparePaths(statement *plan.Statement) {
	if !statement.HasPaths {
		return
	}
	steps := allSteps(statement.Body)
	carryCosts(steps)
	for _, step := range steps {
		if match, isMatch := step.(*plan.Match); isMatch {
			(&pathMatch{match, statement}).prepare()
		}
	}
	pruneToReachability(statement, steps)
}

// carryCosts replaces each cost(p) with the slot in which p's search leaves its cost. A path's value
// has no room for that, so the slot is made to go wherever p's does.
func carryCosts(steps []plan.Step) {
	costs, isRead := map[plan.Slot]plan.Slot{}, map[plan.Slot]bool{}
	for _, step := range steps {
		if match, isMatch := step.(*plan.Match); isMatch {
			for _, path := range match.Paths {
				costs[path.Slot] = plan.NoSlot
			}
			for _, chain := range match.Chains {
				costs[chain.Path] = chain.Cost
			}
		}
	}
	for _, step := range steps {
		walkOwnExprs(step, func(e *plan.Expr) {
			if !isCallOf(e, "cost") {
				return
			}
			path := e.Args[0]
			switch cost, isMatched := costs[path.Slot]; {
			case path.Op != plan.Variable || !isMatched:
				panic(fault.New(fault.Syntax, "InvalidArgumentExpression",
					"cost() takes the variable that a MATCH gave to a path; to keep the cost of one that goes into a list or a UNION, compute it first").At(path.Offset))
			case cost == plan.NoSlot:
				e.Func = function.Lookup("length")
			default:
				isRead[path.Slot], *e = true, plan.Expr{Op: plan.Variable, Slot: cost, Type: e.Type, Offset: e.Offset}
			}
		})
	}
	withCosts := func(slots []plan.Slot) []plan.Slot {
		for _, slot := range slots {
			if isRead[slot] {
				slots = append(slices.Clip(slots), costs[slot])
			}
		}
		return slots
	}
	for _, step := range steps {
		switch s := step.(type) {
		case *plan.Aggregate:
			s.Keys = withCosts(s.Keys)
		case *plan.Apply:
			s.Fresh = withCosts(s.Fresh)
		case *plan.InTransactions:
			s.Fresh = withCosts(s.Fresh)
		}
	}
}

// pathMatch is a Match whose path patterns are being prepared.
type pathMatch struct {
	*plan.Match
	statement *plan.Statement
}

func (m *pathMatch) ref(slot plan.Slot) *plan.Expr { return m.statement.Ref(slot, m.Clause.Offset) }

func (m *pathMatch) prepare() {
	// own has, for each edge that stands for a whole chain, the conditions that come before its selection.
	own := map[plan.Slot]*plan.Expr{}
	var hoisted *plan.Expr
	for i := range m.Chains {
		chain := &m.Chains[i]
		edges := m.Edges[chain.First:][:chain.Count]
		if chain.Selector.Keeps == plan.EveryPath && chain.Cost == plan.NoSlot {
			hoisted = and(hoisted, chain.Condition, m.modeTest(edges, chain.Mode))
			continue
		}
		m.fuse(chain, m.Chains[i+1:])
		own[edges[0].Slot] = chain.Condition
	}
	m.Chains, m.Condition = nil, and(hoisted, m.Condition)
	m.dropFusedEdges()
	// Going backwards gives a condition on several shortestPath() to the last of them.
	for i := range slices.Backward(m.Edges) {
		if edge := &m.Edges[i]; edge.Path != nil {
			conditions, isWhole := own[edge.Slot]
			(&placer{pathMatch: m, edge: edge, PathPattern: edge.Path}).placeAll(conditions, isWhole)
		}
	}
}

func (m *pathMatch) dropFusedEdges() {
	m.Edges = slices.DeleteFunc(m.Edges, func(edge plan.PatternEdge) bool { return edge.Slot == plan.NoSlot })
}

// fuse makes one PathPattern of a chain's edges. It takes the place of the first, and the others lose their slots.
func (m *pathMatch) fuse(chain *plan.Chain, later []plan.Chain) {
	edges := m.Edges[chain.First:][:chain.Count]
	whole := plan.PatternEdge{Slot: edges[0].Slot, Left: edges[0].Left, Right: edges[len(edges)-1].Right, Trail: edges[0].Trail}
	path := &plan.PathPattern{Mode: chain.Mode, UniqueEdges: chain.UniqueEdges, Selector: chain.Selector, Cost: chain.Cost, Offset: chain.Offset}
	if len(edges) > 1 || edges[0].Path == nil {
		whole.Slot = m.statement.NewSlot("", datum.TypeList)
	}
	written := slices.Clone(edges)
	for i := range edges {
		edges[i] = plan.PatternEdge{Slot: plan.NoSlot, Left: plan.NoSlot, Right: plan.NoSlot}
	}
	left := plan.NoSlot
	for i, edge := range written {
		right := plan.NoSlot
		if i < len(written)-1 {
			right = m.junction(edge.Right, whole, chain, later)
			path.Junctions = append(path.Junctions, plan.Junction{Slot: right})
		}
		if edge.Path != nil {
			path.Segments = append(path.Segments, edge.Path.Segments...)
		} else {
			hop := plan.Hop{Left: left, Edge: edge.Slot, Right: right, Direction: edge.Direction, Types: edge.Types, Cost: edge.Cost}
			path.Segments = append(path.Segments, plan.Segment{Hops: []plan.Hop{hop}, Min: 1, Max: 1, Edges: edge.Slot, Fixed: true})
		}
		left = right
	}
	whole.Path, whole.Direction = path, path.Segments[0].Hops[0].Direction
	edges[0] = whole
}

// junction takes a vertex within a chain out of the Match, and returns the slot in which the search will give it.
func (m *pathMatch) junction(vertex plan.Slot, whole plan.PatternEdge, chain *plan.Chain, later []plan.Chain) plan.Slot {
	at := slices.IndexFunc(m.Vertices, func(v plan.PatternVertex) bool { return v.Slot == vertex })
	if at < 0 || m.Vertices[at].Bound || vertex == whole.Left || vertex == whole.Right {
		own := m.statement.NewSlot("", datum.TypeVertex)
		chain.Condition = and(chain.Condition, predicate(plan.Equal, m.ref(own), m.ref(vertex)))
		return own
	}
	if !slices.ContainsFunc(m.Edges, func(edge plan.PatternEdge) bool { return edge.Left == vertex || edge.Right == vertex }) {
		m.Vertices = slices.Delete(m.Vertices, at, at+1)
		return vertex
	}
	// The other patterns that share it are joined to the paths after the selection.
	shared := m.statement.NewSlot("", datum.TypeVertex)
	m.Vertices[at].Slot = shared
	for i := range m.Edges {
		for _, end := range [...]*plan.Slot{&m.Edges[i].Left, &m.Edges[i].Right} {
			if *end == vertex {
				*end = shared
			}
		}
	}
	for i := range later {
		later[i].Condition = bind(later[i].Condition, vertex, m.ref(shared))
	}
	m.Condition = and(predicate(plan.Equal, m.ref(shared), m.ref(vertex)), m.Condition)
	return vertex
}

// modeTest tests a chain that is found an edge at a time against its mode. A quantifier keeps to the mode by itself.
func (m *pathMatch) modeTest(edges []plan.PatternEdge, mode plan.Mode) *plan.Expr {
	if mode != plan.Acyclic && mode != plan.Simple || len(edges) == 1 && edges[0].Path != nil {
		return nil
	}
	path := &plan.Expr{Op: plan.Path, Type: datum.TypePath, Offset: m.Clause.Offset, Args: []*plan.Expr{m.ref(edges[0].Left)}}
	for _, edge := range edges {
		path.Args = append(path.Args, m.ref(edge.Slot))
	}
	test := predicate(plan.Call, path, &plan.Expr{Op: plan.Literal, Type: datum.TypeBool, Offset: path.Offset, Literal: mode == plan.Simple})
	test.Func = &hasDistinctVertices
	return test
}

// hasDistinctVertices tests that a path repeats no vertex, except perhaps its first as its last.
var hasDistinctVertices = function.Def{
	Name: "has_distinct_vertices", Params: []function.Param{{Name: "path", Type: datum.TypePath}, {Name: "mayClose", Type: datum.TypeBool}},
	Call: func(env *function.Env, args []datum.Value) datum.Value {
		parts := args[0].Items()
		for i := 2; i < len(parts); i += 2 {
			earlier := parts[:i]
			if i == len(parts)-1 && args[1].IsTrue() {
				earlier = earlier[1:]
			}
			env.Spend(i >> 4)
			if slices.Contains(earlier, parts[i]) {
				return datum.Bool(false)
			}
		}
		return datum.Bool(true)
	},
}
