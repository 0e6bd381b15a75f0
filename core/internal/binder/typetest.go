package binder

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/spelling"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
)

// nullKind is null's bit in a set of kinds, which a datum.Type otherwise leaves out.
const nullKind datum.Type = 1 << datum.KindNull

// scalarKinds are those that Neo4j lets a property hold, alone or in a list of one kind.
const scalarKinds = datum.TypeBool | datum.TypeString | datum.TypeNumber | datum.TypeTemporal | datum.TypeDuration | datum.TypePoint

// PropertyType resolves the type that a constraint asks for.
func PropertyType(written ast.Type) schema.PropertyType {
	kinds, itemTypes := flatten(written)
	t := schema.PropertyType{Kinds: kinds &^ nullKind}
	isValid := kinds&nullKind != 0 && t.Kinds&^scalarKinds == 0
	for _, itemType := range itemTypes {
		items, nested := flatten(itemType)
		isValid = isValid && nested == nil && isOnly(items, scalarKinds) && items&(items-1) == 0
		t.Items |= items
	}
	if !isValid || !t.IsSet() {
		panic(syntaxError("InvalidPropertyType", written[0].Name.Offset,
			"a constraint takes types such as STRING, and lists of one such as LIST<STRING NOT NULL>, joined by |; IS NOT NULL is a constraint of its own"))
	}
	return t
}

func (b *binder) typeTest(written *ast.TypeTest) *plan.Expr {
	operand := b.expr(written.Operand)
	shared := b.share(operand)
	return b.let(shared, operand, b.hasType(shared, written.Type, written.Offset()))
}

// hasType tests value, which must be cheap to repeat. It is never null.
func (b *binder) hasType(value *plan.Expr, union ast.Type, offset int) *plan.Expr {
	isAmong := func(kinds datum.Type) *plan.Expr {
		return b.apply(&function.KindTest, offset, b.clone(value), b.literal(int64(kinds), offset))
	}
	kinds, itemTypes := flatten(union)
	tests := []*plan.Expr{isAmong(kinds)}
	for _, items := range itemTypes {
		item := b.statement.NewSlot("", datum.TypeAny)
		all := b.node(plan.All, datum.TypeBool, offset, b.clone(value), b.hasType(b.ref(item, offset), items, offset))
		all.Slot = item
		// The planner may reorder the operands of an AND, but not those of a CASE.
		tests = append(tests, b.node(plan.Case, datum.TypeBool, offset, isAmong(datum.TypeList), all, b.literal(false, offset)))
	}
	if len(tests) == 1 {
		return tests[0]
	}
	return b.node(plan.Or, datum.TypeBool, offset, tests...)
}

// flatten returns the kinds that belong to a union whatever their value, and the
// types of the items of its lists.
func flatten(union ast.Type) (kinds datum.Type, itemTypes []ast.Type) {
	for _, member := range union {
		own := nullKind
		switch {
		case member.Items != nil:
			itemTypes = append(itemTypes, member.Items)
		case member.Union != nil:
			var inner []ast.Type
			own, inner = flatten(member.Union)
			itemTypes = append(itemTypes, inner...)
		case strings.HasSuffix(member.Name.Text, "PROPERTY VALUE"):
			own |= scalarKinds
			for _, name := range function.KindNames(scalarKinds) {
				itemTypes = append(itemTypes, ast.Type{{Name: ast.Name{Text: name}, NotNull: true}})
			}
		default:
			own = kindsNamed(member.Name)
		}
		if member.NotNull {
			own &^= nullKind
		}
		kinds |= own
	}
	return kinds, itemTypes
}

func kindsNamed(name ast.Name) datum.Type {
	switch name.Text {
	case "NOTHING":
		return 0
	case "NULL":
		return nullKind
	case "ANY", "ANY VALUE":
		return datum.TypeAny | nullKind
	}
	kind, found := function.KindNamed(strings.TrimPrefix(name.Text, "ANY "))
	if !found {
		panic(syntaxError("UnexpectedSyntax", name.Offset, "there is no type %s%s", name.Text, spelling.Hint(name.Text, function.TypeNames())))
	}
	return 1<<kind | nullKind
}
