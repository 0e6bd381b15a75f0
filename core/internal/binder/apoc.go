package binder

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

// expansion writes a call of apoc.create or apoc.merge as the clauses that it stands for. They are then planned
// as if the user had written them, and obey the same constraints, policies and triggers.
type expansion struct {
	*binder
	procedure *function.Procedure
	// args has one for each parameter. Those left out are null.
	args []*plan.Expr
	at   ast.At
	// entity names what the procedure yields.
	entity ast.Name
}

// expand returns the steps, and the slot of the procedure's one column.
func (b *binder) expand(procedure *function.Procedure, args []*plan.Expr, offset int) (steps []plan.Step, result plan.Slot) {
	for len(args) < len(procedure.Params) {
		args = append(args, b.literal(nil, offset))
	}
	x := &expansion{binder: b, procedure: procedure, args: args, at: ast.At(offset), entity: ast.Name{Offset: offset, Text: procedure.Columns[0].Name}}
	// The clauses see none of the user's variables, so their own names are free.
	enclosing := b.open(setting{role: clauseBody})
	switch name := strings.TrimPrefix(procedure.Name, "apoc."); name {
	case "create.node":
		b.create(&ast.Create{Pattern: []ast.Path{x.vertexPattern(x.mapOrEmpty(1))}})
	case "create.nodes":
		b.emit(&plan.Unwind{Origin: b.origin, List: args[1], Item: b.define(ast.Name{Text: "props"}, datum.TypeAny)})
		b.create(&ast.Create{Pattern: []ast.Path{x.vertexPattern(x.call("coalesce", x.variable("props"), &ast.Map{At: x.at}))}})
	case "create.relationship":
		b.create(&ast.Create{Pattern: []ast.Path{x.edgePattern(x.mapOrEmpty(2), 3)}})
	case "merge.node":
		x.findOrCreate(x.vertexPattern, 1)
	case "merge.relationship":
		x.findOrCreate(func(properties ast.Expr) ast.Path { return x.edgePattern(properties, 4) }, 2)
	default:
		x.unwindEntities()
		b.emit(b.set(x.setClause(x.changes(strings.Replace(name, "Rel", "", 1))...)))
	}
	result = b.resolve(x.entity.Text, offset)
	return b.close(enclosing).Steps, result
}

func (x *expansion) variable(name string) ast.Expr { return &ast.Variable{At: x.at, Name: name} }

func (x *expansion) call(name string, args ...ast.Expr) ast.Expr {
	return &ast.Call{At: x.at, Name: name, Args: args}
}

// named computes a value once for each row, and gives it a name.
func (x *expansion) named(name string, value *plan.Expr) ast.Expr {
	var bindings []plan.Binding
	x.scope.names.put(name, x.slotFor(name, value, &bindings))
	x.project(bindings)
	return &ast.Variable{At: ast.At(value.Offset), Name: name}
}

func (x *expansion) arg(i int) ast.Expr { return x.named(x.procedure.Params[i].Name, x.args[i]) }

func (x *expansion) mapOrEmpty(i int) ast.Expr {
	return x.call("coalesce", x.arg(i), &ast.Map{At: x.at})
}

// labels gives plain names where they are written out, so that the planner can use their indexes.
func (x *expansion) labels(i int) *ast.Labels {
	offset, items := x.args[i].Offset, x.args[i:i+1]
	if x.args[i].Op == plan.List {
		items = x.args[i].Args
	}
	all := &ast.Labels{Offset: offset, Op: ast.LabelAnd}
	for _, item := range items {
		name, _ := item.Literal.(string)
		if item.Op != plan.Literal || name == "" {
			return &ast.Labels{Offset: offset, Op: ast.LabelsAll, Value: x.call("coalesce", x.arg(i), &ast.List{At: x.at})}
		}
		all.Operands = append(all.Operands, &ast.Labels{Offset: offset, Op: ast.LabelName, Name: name})
	}
	if len(items) == 1 {
		return all.Operands[0]
	}
	return all
}

func (x *expansion) vertexPattern(properties ast.Expr) ast.Path {
	return ast.Path{Offset: x.entity.Offset, Vertices: []ast.Element{{Offset: x.entity.Offset, Name: x.entity, Labels: x.labels(0), Properties: properties}}}
}

// edgePattern takes the place of the argument that is its end.
func (x *expansion) edgePattern(properties ast.Expr, end int) ast.Path {
	path := ast.Path{Offset: x.entity.Offset}
	for _, i := range [...]int{0, end} {
		x.arg(i)
		path.Vertices = append(path.Vertices, ast.Element{Offset: x.args[i].Offset, Name: ast.Name{Offset: x.args[i].Offset, Text: x.procedure.Params[i].Name}})
	}
	edge := ast.Element{Offset: x.entity.Offset, Name: x.entity, Labels: x.labels(1), Properties: properties}
	path.Edges = []ast.Edge{{Element: edge, PointsRight: true}}
	return path
}

// findOrCreate takes the place of the argument that has the properties to look for.
func (x *expansion) findOrCreate(pattern func(properties ast.Expr) ast.Path, identity int) {
	sought, isEdge := x.args[identity], x.procedure.Columns[0].Type == datum.TypeEdge
	isWrittenOut := sought.Op == plan.Map && (isEdge || len(sought.Keys) > 0)
	known := &ast.Map{At: x.at}
	if isWrittenOut {
		known.Keys = sought.Keys
		for i, value := range sought.Args {
			known.Values = append(known.Values, x.named("identProps."+sought.Keys[i], value))
		}
	} else {
		sought = x.expr(x.named("identProps", x.apply(&function.MergeKey, sought.Offset, sought, x.literal(isEdge, sought.Offset))))
	}
	x.merge(&ast.Merge{Path: pattern(known), OnCreate: x.addition(identity + 1), OnMatch: x.addition(len(x.args) - 1)})
	if isWrittenOut {
		return
	}
	step := x.steps[len(x.steps)-1].(*plan.Merge)
	match, made := step.Match.Steps[0].(*plan.Match), &step.Create.Steps[0].(*plan.Create).Elements[0]
	conjuncts := []*plan.Expr{x.apply(&function.HasProperties, sought.Offset, x.ref(made.Slot, sought.Offset), x.clone(sought))}
	if match.Condition != nil {
		conjuncts = append(match.Condition.Conjuncts(), conjuncts...)
	}
	match.Condition, made.Properties = x.conjunction(conjuncts), sought
}

// addition is SET entity += an argument, or nil if that is sure to be empty.
func (x *expansion) addition(i int) *ast.Set {
	if value := x.args[i]; value.Type == datum.TypeNull && value.Op == plan.Literal || value.Op == plan.Map && len(value.Args) == 0 {
		return nil
	}
	return x.setClause(ast.SetItem{Action: ast.MergeProperties, Value: x.mapOrEmpty(i)})
}

func (x *expansion) setClause(items ...ast.SetItem) *ast.Set {
	for i := range items {
		items[i].Target = x.variable(x.entity.Text)
	}
	return &ast.Set{Head: ast.Head{Keyword: x.origin.Clause.Keyword, Offset: x.entity.Offset}, Items: items}
}

// unwindEntities gives a row for the entity that is the first argument, or for each in that list.
func (x *expansion) unwindEntities() {
	given, wanted, check := x.args[0], x.procedure.Columns[0].Type, &function.VertexOf
	if wanted == datum.TypeEdge {
		check = &function.EdgeOf
	}
	itemsType := given.Type
	if itemsType.Has(datum.KindList) {
		itemsType = datum.TypeAny
	}
	item := x.define(x.entity, itemsType)
	x.emit(&plan.Unwind{Origin: x.origin, List: given, Item: item})
	if itemsType != wanted {
		x.named(x.entity.Text, x.apply(check, given.Offset, x.ref(item, given.Offset)))
	}
}

// changes takes the name that a procedure has for vertices.
func (x *expansion) changes(name string) []ast.SetItem {
	switch name {
	case "create.addLabels":
		return []ast.SetItem{{Action: ast.AddLabels, Labels: x.labels(1)}}
	case "create.removeLabels":
		return []ast.SetItem{{Action: ast.RemoveLabels, Labels: x.labels(1)}}
	case "create.setLabels":
		wanted := x.call("coalesce", x.arg(1), &ast.List{At: x.at})
		others := x.call("apoc.coll.removeAll", x.call("labels", x.variable(x.entity.Text)), wanted)
		return []ast.SetItem{
			{Action: ast.AddLabels, Labels: &ast.Labels{Offset: x.args[1].Offset, Op: ast.LabelsAll, Value: wanted}},
			{Action: ast.RemoveLabels, Labels: &ast.Labels{Offset: x.args[1].Offset, Op: ast.LabelsAll, Value: others}},
		}
	case "create.setProperty":
		return []ast.SetItem{{Action: ast.SetProperty, Key: x.arg(1), Value: x.arg(2)}}
	case "create.setProperties":
		return []ast.SetItem{{Action: ast.MergeProperties, Value: x.call("apoc.map.setLists", &ast.Map{At: x.at}, x.arg(1), x.arg(2))}}
	default:
		nulls := x.call("apoc.map.submap", &ast.Map{At: x.at}, x.arg(1), &ast.List{At: x.at}, &ast.Literal{At: x.at, Value: false})
		return []ast.SetItem{{Action: ast.MergeProperties, Value: nulls}}
	}
}
