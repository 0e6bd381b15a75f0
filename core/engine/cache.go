package engine

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/planner"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// known is a text that has been parsed, and if it is a query, perhaps planned.
type known struct {
	parsed ast.Statement
	planned
	columns []string
}

// planned is a plan, with what it takes to tell whether it is still good.
type planned struct {
	plan  *plan.Statement
	state *state
	// staleAt is the churn at which the counts that it was planned for are too old.
	staleAt int64
}

// planCache holds recent texts in two generations. When the young one is full it
// becomes the old one, and whatever was not used meanwhile is forgotten.
type planCache struct {
	young, old map[string]*known
	youngBytes int
}

const (
	generationTexts = 256
	generationBytes = 64 << 10
	longestCached   = 16 << 10
)

// recall parses a text, unless that has been done lately.
func (db *database) recall(text string, p *prepared) *known {
	c := &db.cache
	if p != nil {
		return p.known
	}
	if k := c.young[text]; k != nil {
		return k
	}
	k := c.old[text]
	if k == nil {
		k = &known{parsed: parse(text)}
	}
	if len(text) > longestCached {
		return k
	}
	if c.young == nil || len(c.young) == generationTexts || c.youngBytes > generationBytes {
		*c = planCache{young: map[string]*known{}, old: c.young}
	}
	c.young[text], c.youngBytes = k, c.youngBytes+len(text)
	return k
}

func (db *database) isCurrent(p *planned) bool { return p.state == db.state && db.churn < p.staleAt }

// replan makes a plan for the present state, which lasts until a tenth of the graph has come or gone.
func (s *statement) replan(p *planned, bound *plan.Statement) planner.Report {
	const leastChurn = 16
	db := s.db
	if s.Mem == nil {
		s.useOperatorsOf(s.ownWorkspace())
	}
	if len(bound.Inputs) == 0 { // a rule is planned amid its statement
		s.refreshJoinIndexes(bound)
	}
	report := planner.Plan(bound, planner.Options{
		Settings: db.settings.planner, Graph: s.Graph, Schema: db.schemaOf(s.Graph), Role: db.role, Mem: s.Mem, Spend: s.Spend,
		SchemaOf: db.SchemaOf,
	})
	size := s.Graph.Count(datum.KindVertex, nil) + s.Graph.Count(datum.KindEdge, nil)
	*p = planned{bound, db.state, db.churn + leastChurn + size/10}
	return report
}

// query runs a query, in its portal if it is prepared.
func (s *statement) query(k *known) {
	if s.enterGraphOf(k.parsed.(*ast.Query)); s.db.isCurrent(&k.planned) {
		s.describe(k, k.plan)
		s.refreshJoinIndexes(k.plan)
	} else {
		// Planning may pause, and the columns must be known by the first reply.
		bound := s.db.bind(k.parsed.(*ast.Query))
		k.columns = columnNames(bound)
		s.describe(k, bound)
		s.replan(&k.planned, bound)
	}
	s.openPortal(k.plan).Execute(s.emit)
}

func (s *statement) describe(k *known, bound *plan.Statement) {
	s.requireParameters(bound)
	s.columns, s.onlyReads = k.columns, !bound.Body.Writes()
	switch {
	case !s.namingGraphs:
	case k.parsed.(*ast.Query).SQL != nil:
		s.graphs = s.db.graphNames(bound.Graphs)
	default:
		s.graphs = s.db.graphNames([]*store.Graph{s.Graph})
	}
}

func columnNames(bound *plan.Statement) (names []string) {
	for _, column := range bound.Columns {
		names = append(names, column.Name)
	}
	return names
}

func (s *statement) requireParameters(p *plan.Statement) {
	for _, parameter := range p.Parameters {
		if !hasKey(s.Params, parameter.Name) {
			panic(fault.New(fault.ParameterMissing, "MissingParameter",
				"the parameter $%s has no value", parameter.Name).At(parameter.Offset))
		}
	}
}

func hasKey(params datum.Value, name string) (given bool) {
	if !params.IsNull() {
		_, given = params.Get(name)
	}
	return given
}
