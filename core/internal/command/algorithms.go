package command

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/internal/dialect"
	"github.com/ebbgraph/ebb/executor/algorithm/projection"
	"github.com/ebbgraph/ebb/executor/batch"
)

// algorithmHost implements algorithm.Host, for the statement that is running.
type algorithmHost struct{ *Shared }

func (h algorithmHost) Contexts() *projection.Contexts { return &h.DB.Memory.Projections }

func (h algorithmHost) Projections() []*projection.Projection { return h.Running.State().Projections }

func (h algorithmHost) Replace(old, next *projection.Projection) {
	h.Running.ChangeCatalog(func(c *database.Catalog) {
		c.Projections = slices.DeleteFunc(c.Projections, func(p *projection.Projection) bool { return p == old })
		if next != nil {
			at := 0
			for at < len(c.Projections) && c.Projections[at].Name < next.Name {
				at++
			}
			c.Projections = append(c.Projections, nil)
			copy(c.Projections[at+1:], c.Projections[at:])
			c.Projections[at] = next
		}
	})
}

func (h algorithmHost) GraphName() string { return enteredName(h.Running) }

func (h algorithmHost) Query(text, role string, params datum.Value, take func(names []string, columns []batch.Vector, n int)) {
	c := h.Running
	frame, pinned, outerParams := c.Frame, c.Pinned, c.Params
	defer func() { c.Frame, c.Pinned, c.Params = frame, pinned, outerParams }()
	c.Pinned, c.Params = nil, params
	raised := fault.Catch(func() {
		query, isQuery := dialect.Parse(text, c.Spend).(*ast.Query)
		if !isQuery || query.SQL != nil {
			panic(fault.New(fault.Argument, "InvalidProjection", "it must be a Cypher query"))
		}
		if query.Graph.Text != "" {
			panic(fault.New(fault.Argument, "InvalidProjection", "it cannot have a USE; put that before the CALL"))
		}
		bound, environment := Bind(c, query), c.Environment()
		if bound.Body.Writes() {
			panic(fault.New(fault.Argument, "InvalidProjection", "it cannot write"))
		}
		var names []string
		for _, column := range bound.Columns {
			names = append(names, column.Name)
		}
		environment.Role = role
		execute(c, bound, environment, func(columns []batch.Vector, n int, _ datum.Entities) { take(names, columns, n) })
	})
	if raised != nil && raised.Class != fault.Cancelled {
		raised = fault.New(raised.Class, raised.Code, "in the projection's query %.60q: %s", text, raised.Message)
	}
	if raised != nil {
		panic(raised)
	}
}
