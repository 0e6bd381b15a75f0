package explain

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

var infixes = map[plan.Op]string{
	plan.And: "AND", plan.Or: "OR", plan.Xor: "XOR",
	plan.Equal: "=", plan.NotEqual: "<>", plan.Less: "<", plan.LessOrEqual: "<=", plan.Greater: ">", plan.GreaterOrEqual: ">=",
	plan.In: "IN", plan.StartsWith: "STARTS WITH", plan.EndsWith: "ENDS WITH", plan.Contains: "CONTAINS",
	plan.Add: "+", plan.Subtract: "-", plan.Multiply: "*", plan.Divide: "/", plan.Modulo: "%", plan.Power: "^", plan.Product: "*",
}

// names are of the operations that are written as calls.
var names = map[plan.Op]string{
	plan.Coalesce: "coalesce", plan.Path: "path", plan.DistinctItems: "distinct", plan.IsLiveVertex: "isVertex",
	plan.All: "all", plan.Any: "any", plan.None: "none", plan.Single: "single",
	plan.Exists: "exists", plan.Count: "count", plan.Collect: "collect",
}

// slot writes one that has no name as its number.
func (d *describer) slot(slot plan.Slot) string {
	if slot == plan.NoSlot {
		return ""
	}
	if name := d.statement.Slots[slot].Name; name != "" {
		return name
	}
	return "_" + strconv.Itoa(int(slot))
}

func (d *describer) operand(e *plan.Expr) string {
	if infixes[e.Op] != "" || e.Op == plan.Not || e.Op == plan.IsNull || e.Op == plan.IsNotNull {
		return "(" + d.expr(e) + ")"
	}
	return d.expr(e)
}

// expr writes an expression much as Cypher would. Nil is empty.
func (d *describer) expr(e *plan.Expr) string {
	switch {
	case e == nil:
		return ""
	case infixes[e.Op] != "":
		operands := make([]string, len(e.Args))
		for i, arg := range e.Args {
			operands[i] = d.operand(arg)
		}
		return strings.Join(operands, " "+infixes[e.Op]+" ")
	case e.Query != nil:
		if d.numbers[e.Query] == 0 {
			d.numbers[e.Query], d.subqueries = len(d.numbers)+1, append(d.subqueries, e.Query)
		}
		return fmt.Sprintf("%s(subquery %d)", names[e.Op], d.numbers[e.Query])
	case e.Op == plan.Defer || e.Op == plan.Resume:
		return d.expr(e.Args[0])
	case e.Binds():
		return d.binding(e)
	case names[e.Op] != "":
		return names[e.Op] + "(" + join(e.Args, d.expr) + ")"
	default:
		return d.other(e)
	}
}

func (d *describer) other(e *plan.Expr) string {
	switch e.Op {
	case plan.Literal:
		return literal(e.Literal)
	case plan.Parameter:
		return "$" + e.Name
	case plan.Variable, plan.Pinned:
		return d.slot(e.Slot)
	case plan.Property:
		return d.operand(e.Args[0]) + "." + e.Name
	case plan.Index:
		return d.operand(e.Args[0]) + "[" + d.expr(e.Args[1]) + "]"
	case plan.Slice:
		return d.operand(e.Args[0]) + "[" + d.expr(e.Args[1]) + ".." + d.expr(e.Args[2]) + "]"
	case plan.HasLabel, plan.HasAnyLabel:
		return d.operand(e.Args[0]) + ":" + choose(e.Op == plan.HasLabel, e.Name, "%")
	case plan.List:
		return "[" + join(e.Args, d.expr) + "]"
	case plan.Map:
		return d.entries(e.Keys, e.Args)
	case plan.MapProjection:
		return d.operand(e.Args[0]) + choose(e.Literal == true, " {.*} + ", " ") + d.entries(e.Keys, e.Args[1:])
	case plan.Not, plan.Negate:
		return choose(e.Op == plan.Not, "NOT ", "-") + d.operand(e.Args[0])
	case plan.IsNull, plan.IsNotNull:
		return d.operand(e.Args[0]) + choose(e.Op == plan.IsNull, " IS NULL", " IS NOT NULL")
	case plan.Case:
		var text strings.Builder
		for i := 0; i+1 < len(e.Args); i += 2 {
			text.WriteString(" WHEN " + d.expr(e.Args[i]) + " THEN " + d.expr(e.Args[i+1]))
		}
		return "CASE" + text.String() + " ELSE " + d.expr(e.Args[len(e.Args)-1]) + " END"
	default:
		return d.call(e)
	}
}

func (d *describer) call(e *plan.Expr) string {
	switch {
	case e.Func == &function.KindTest:
		kinds, _ := e.Args[1].Literal.(int64)
		return "(" + d.operand(e.Args[0]) + " IS :: " + (datum.Type(kinds) & datum.TypeAny).String() + choose(kinds&1 == 0, " NOT NULL)", ")")
	case !e.Func.IsOperator():
		return e.Func.Name + "(" + join(e.Args, d.expr) + ")"
	case len(e.Args) == 1:
		return d.operand(e.Args[0]) + e.Func.Name
	default:
		return "(" + d.operand(e.Args[0]) + " " + e.Func.Name + " " + d.operand(e.Args[1]) + ")"
	}
}

func (d *describer) binding(e *plan.Expr) string {
	item, source := d.slot(e.Slot), d.expr(e.Args[0])
	switch e.Op {
	case plan.Let:
		return "(" + d.expr(e.Args[1]) + " with " + source + " AS " + item + ")"
	case plan.Comprehension:
		return "[" + item + " IN " + source + " WHERE " + d.expr(e.Args[1]) + " | " + d.expr(e.Args[2]) + "]"
	case plan.Reduce:
		return "reduce(" + d.slot(e.Total) + " = " + d.expr(e.Args[1]) + ", " + item + " IN " + source + " | " + d.expr(e.Args[2]) + ")"
	default:
		return names[e.Op] + "(" + item + " IN " + source + " WHERE " + d.expr(e.Args[1]) + ")"
	}
}

func (d *describer) entries(keys []string, values []*plan.Expr) string {
	entries := make([]string, len(keys))
	for i, key := range keys {
		entries[i] = key + ": " + d.expr(values[i])
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

func literal(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`).Replace(value) + "'"
	case float64:
		text := strconv.FormatFloat(value, 'g', -1, 64)
		return text + choose(strings.ContainsAny(text, ".e"), "", ".0")
	default:
		return fmt.Sprint(value)
	}
}
