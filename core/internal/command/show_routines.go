package command

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/function"
)

var takesLoop = []function.Param{{Name: "variable", Type: datum.TypeAny}, {Name: "list", Type: datum.TypeList}, {Name: "expression", Type: datum.TypeAny}}

// loopFunctions are syntax, which Neo4j lists among its functions.
var loopFunctions = [...]function.Def{
	{Name: "all", Params: takesLoop, Returns: datum.TypeBool, Help: "Whether a condition is true of every item of a list."},
	{Name: "any", Params: takesLoop, Returns: datum.TypeBool, Help: "Whether a condition is true of some item of a list."},
	{Name: "none", Params: takesLoop, Returns: datum.TypeBool, Help: "Whether a condition is true of no item of a list."},
	{Name: "single", Params: takesLoop, Returns: datum.TypeBool, Help: "Whether a condition is true of exactly one item of a list."},
	{Name: "reduce", Params: takesLoop, Returns: datum.TypeAny, Help: "Folds the items of a list into one value."},
}

func functionRows(r *showRequest) (rows [][]any) {
	defs := function.All()
	for i := range loopFunctions {
		defs = append(defs, &loopFunctions[i])
	}
	for _, def := range defs {
		returns := cypherType(def.Returns)
		for _, name := range append([]string{def.Name}, def.Aliases...) {
			// In Neo4j these two libraries are plug-ins.
			isBuiltIn := !strings.HasPrefix(name, "apoc.") && !strings.HasPrefix(name, "gds.")
			if r.Kind != "" && isBuiltIn != (r.Kind == "BUILT IN") {
				continue
			}
			rows = append(rows, []any{
				name, category(def), def.Help, name + typedParams(def.Params) + " :: " + returns, isBuiltIn,
				r.paramMaps(def.Params), returns, def.Aggregate != nil, nil, nil, false,
			})
		}
	}
	return sortRows(rows, 0)
}

// category is the nearest of Neo4j's.
func category(def *function.Def) string {
	switch family := def.Family(); {
	case def.Aggregate != nil:
		return "Aggregating"
	case family == "" && def.Returns == datum.TypeBool:
		return "Predicate"
	case family == "", family == "Lists":
		return "List"
	case family == "Strings":
		return "String"
	case family == "Numbers":
		return "Numeric"
	case family == "Dates and times":
		return "Temporal"
	case family == "Points":
		return "Spatial"
	case family == "Vectors":
		return "Vector"
	}
	return "Scalar"
}

func procedureRows(r *showRequest) (rows [][]any) {
	for _, p := range r.c.State().Procedures() {
		mode, results := "READ", ""
		if p.WritesGraph || p.SetsThrough != nil {
			mode = "WRITE"
		}
		if len(p.Columns) > 0 {
			results = " :: " + typedParams(p.Columns)
		}
		for _, name := range append([]string{p.Name}, p.Aliases...) {
			rows = append(rows, []any{
				name, p.Help, mode, false, name + typedParams(p.Params) + results, r.paramMaps(p.Params), r.paramMaps(p.Columns),
				false, nil, nil, false, nil, cellMap(r.mem, "deprecated", false),
			})
		}
	}
	return sortRows(rows, 0)
}

func cypherType(t datum.Type) string {
	if t == datum.TypeAny || t == datum.TypeNull {
		return "ANY"
	}
	return strings.Replace(strings.Join(function.KindNames(t), " | "), "LIST", "LIST<ANY>", 1)
}

func typedParams(params []function.Param) string {
	parts := make([]string, len(params))
	for i, param := range params {
		if param.Optional {
			param.Name += " = DEFAULT"
		}
		parts[i] = param.Name + " :: " + cypherType(param.Type)
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

func (r *showRequest) paramMaps(params []function.Param) datum.Value {
	items := datum.NewItems(r.mem, len(params))
	for i, param := range params {
		items[i] = cellMap(r.mem, "name", param.Name, "type", cypherType(param.Type), "description", "", "isDeprecated", false)
	}
	return datum.List(items)
}
