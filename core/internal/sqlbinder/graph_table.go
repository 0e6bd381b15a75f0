package sqlbinder

import (
	"cmp"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// matching is a GRAPH_TABLE that is being bound.
type matching struct {
	*sqlast.GraphTable
	joinIndex *store.JoinIndex // nil for a Cypher graph
	types     PropertyTypes
	variables map[string]*variable
	// imports compute, in the tables' graph, what the pattern reads of the rows around it.
	imports []plan.Binding
	// folding is set within an aggregate. It has the edges that the aggregate goes through, once they have been named.
	folding *folding
	// folds has the subqueries that such aggregates have become.
	folds []*plan.Pipeline
}

// variable is a vertex, an edge or a path that a pattern names.
type variable struct {
	value *plan.Expr
	kind  datum.Kind
	// isGroup is whether it was declared within a quantifier, outside which its value is a list.
	isGroup bool
	labels  []*ast.Labels
	// weighed is set for a path that has a COST.
	weighed *pathPattern
}

type folding struct {
	group *variable
	each  plan.Slot
}

func (b *binder) graphTable(written *sqlast.GraphTable, alias string) (columns relation) {
	if b.matching != nil {
		panic(noSubqueries(written.Offset()))
	}
	m := &matching{GraphTable: written, variables: map[string]*variable{}}
	step := b.inGraph("GRAPH_TABLE", written.Graph.Offset, written.Graph.Text, m.spelled(written.Graph.Offset, written.Graph.Text))
	m.joinIndex, m.types, b.matching = step.Graph.JoinIndex(), b.Graphs.PropertyTypes(step.Name), m
	outer := b.scope
	b.scope = &scope{other: func(c *sqlast.Column) (typed, bool) { return b.patternColumn(c, outer), true }}
	b.refusingAggregates("GRAPH_TABLE", func() {
		step.Body, _ = b.nested(frame{}, func() {
			b.patterns()
			for _, item := range written.Columns {
				for _, c := range b.patternItem(item) {
					columns = append(columns, column{table: cmp.Or(alias, "graph_table"), name: c.name, typed: b.exported(c.typed, step.Graph)})
				}
			}
			columns = b.computed(columns)
		})
	})
	b.scope, b.matching = outer, nil
	plan.WalkExprs(step.Body.Steps, func(e *plan.Expr) {
		if e.Query != nil && !slices.Contains(m.folds, e.Query) {
			panic(noSubqueries(e.Offset))
		}
	})
	if len(m.imports) > 0 {
		b.emit(&plan.Project{Origin: b.origin, Bindings: m.imports})
	}
	b.emit(step)
	return columns
}

func noSubqueries(offset int) error {
	return unsupported(offset, "subqueries within GRAPH_TABLE are not supported; use them on its columns, outside it")
}

// spelled returns a name as it was written.
func (m *matching) spelled(offset int, folded string) string {
	return cmp.Or(m.Spellings[offset], folded)
}

func (b *binder) patternItem(item sqlast.Item) (columns relation) {
	star, isStar := item.Value.(*sqlast.Star)
	if !isStar {
		name, _ := columnName(item.Value)
		return relation{{name: cmp.Or(item.Alias, name), typed: b.expr(item.Value)}}
	}
	m := b.matching
	v := m.variables[star.Table]
	if v == nil || m.joinIndex == nil {
		panic(invalid("InvalidColumnReference", star.Offset(), "a star in COLUMNS must follow a vertex or an edge of a property graph, as in v.*"))
	}
	for _, name := range m.propertiesOf(v) {
		columns = append(columns, column{name: name, typed: b.expr(&sqlast.Column{At: star.At, Table: star.Table, Name: name})})
	}
	return columns
}

// patternColumn binds a variable, one of its properties, or a column of the scope outside.
func (b *binder) patternColumn(written *sqlast.Column, outer *scope) typed {
	m, offset := b.matching, written.Offset()
	name := cmp.Or(written.Table, written.Name)
	v := m.variables[name]
	if v == nil {
		inner := b.scope
		b.scope, b.matching = outer, nil
		value := b.column(written)
		b.scope, b.matching = inner, m
		imported := b.newVariable(written.Name, value.of, offset)
		m.imports = append(m.imports, plan.Binding{Slot: imported.Slot, Value: value.Expr})
		return imported
	}
	element := typed{v.value, agtype}.at(offset)
	switch f := m.folding; {
	case v.isGroup && f != nil && f.group == nil:
		f.group, f.each = v, b.statement.NewSlot(name, 1<<v.kind)
		fallthrough
	case v.isGroup && f != nil && f.group == v:
		element.Expr = b.statement.Ref(f.each, offset)
	case v.isGroup && written.Table != "":
		panic(invalid("GroupingError", offset, "%s stands for several %s here; read them with an aggregate, as in sum(%s.%s)",
			name, map[datum.Kind]string{datum.KindVertex: "vertices", datum.KindEdge: "edges"}[v.kind], name, written.Name))
	}
	if written.Table == "" {
		return element
	}
	if v.kind == datum.KindPath {
		panic(invalid("UndefinedColumn", offset, "%s is a path, which has no properties", name))
	}
	e := node(plan.Property, agtype, offset, element)
	e.Name = m.spelled(offset, written.Name)
	if m.joinIndex == nil {
		return e
	}
	if known := m.propertiesOf(v); !slices.Contains(known, written.Name) {
		panic(invalid("UndefinedColumn", offset, `property "%s" for element variable "%s" not found%s`, written.Name, name, hint(written.Name, known)))
	}
	e.Name = written.Name
	return e.as(m.types[e.Name])
}

// propertiesOf lists those of the labels that a variable may have.
func (m *matching) propertiesOf(v *variable) (names []string) {
	for _, e := range m.joinIndex.Elements {
		for _, label := range e.Labels {
			if e.Kind != v.kind || len(v.labels) > 0 && !slices.ContainsFunc(v.labels, func(l *ast.Labels) bool { return mayBe(l, label.Name) }) {
				continue
			}
			for _, name := range label.Properties {
				if !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

func mayBe(labels *ast.Labels, name string) bool {
	return labels.Name == name || labels.Op == ast.LabelWildcard || labels.Op == ast.LabelNot ||
		slices.ContainsFunc(labels.Operands, func(operand *ast.Labels) bool { return mayBe(operand, name) })
}

// labelTest tests an element of a kind against a label expression.
func (b *binder) labelTest(labels *ast.Labels, element *plan.Expr, kind datum.Kind) typed {
	if len(labels.Operands) > 0 {
		operands := make([]typed, len(labels.Operands))
		for i, operand := range labels.Operands {
			operands[i] = b.labelTest(operand, element, kind)
		}
		return node([...]plan.Op{ast.LabelNot: plan.Not, ast.LabelAnd: plan.And, ast.LabelOr: plan.Or}[labels.Op], boolean, labels.Offset, operands...)
	}
	e := node(plan.HasAnyLabel, boolean, labels.Offset, typed{Expr: element}.at(labels.Offset))
	if labels.Op == ast.LabelName {
		e.Op, e.Name = plan.HasLabel, b.matching.label(labels, kind)
	}
	return e
}

// label returns the name that the graph has for a label.
func (m *matching) label(written *ast.Labels, kind datum.Kind) string {
	if m.joinIndex == nil {
		return m.spelled(written.Offset, written.Name)
	}
	var known []string
	for _, e := range m.joinIndex.Elements {
		for i := 0; e.Kind == kind && i < len(e.Labels); i++ {
			known = append(known, e.Labels[i].Name)
		}
	}
	if !slices.Contains(known, written.Name) {
		panic(invalid("UndefinedObject", written.Offset, `no %s table of property graph "%s" has the label "%s"%s`,
			kind, m.Graph.Text, written.Name, hint(written.Name, known)))
	}
	return written.Name
}
