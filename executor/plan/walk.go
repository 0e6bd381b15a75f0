package plan

import "slices"

// Writes reports whether a pipeline may change the database.
func (p *Pipeline) Writes() bool { return slices.ContainsFunc(p.Steps, Writes) }

// Writes reports whether a step may change the graph or its projections, itself or in its bodies.
func Writes(step Step) bool {
	changes := step.Writes()
	return changes.Projections || changes.Commits || changes.TouchGraph() || slices.ContainsFunc(step.Bodies(), (*Pipeline).Writes)
}

// WritesGraph is Writes for the graph alone.
func WritesGraph(step Step) bool {
	changes := step.Writes()
	return changes.TouchGraph() || slices.ContainsFunc(step.Bodies(), func(p *Pipeline) bool { return slices.ContainsFunc(p.Steps, WritesGraph) })
}

// TouchGraph reports whether they are to the graph.
func (c *Changes) TouchGraph() bool {
	return c.Anything || len(c.Creates)+len(c.Sets)+len(c.Deletes) > 0
}

// WalkExprs calls visit for every expression in some steps, at any depth.
func WalkExprs(steps []Step, visit func(*Expr)) {
	for _, step := range steps {
		for _, e := range Exprs(step) {
			e.Walk(func(e *Expr) {
				visit(e)
				if e.Query != nil {
					WalkExprs(e.Query.Steps, visit)
				}
			})
		}
		for _, body := range step.Bodies() {
			WalkExprs(body.Steps, visit)
		}
	}
}

// Exprs returns the expressions that a step itself computes.
func Exprs(step Step) []*Expr { return step.Reads().Exprs }
