package function

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ebbgraph/ebb/agtype/datum"
)

// families is the table of functions. It is plain data, with nothing to build at start.
var families = [...]struct {
	title string
	defs  []Def
}{
	{"Graph", graphFunctions},
	{"Lists", listFunctions},
	{"Vectors", vectorFunctions},
	{"Strings", stringFunctions},
	{"Numbers", numberFunctions},
	{"Dates and times", temporalFunctions},
	{"Points", spatialFunctions},
	{"Conversions", conversionFunctions},
	{"General", generalFunctions},
	{"Aggregates", aggregateFunctions},
	{"Graph algorithms", algorithmFunctions},
	{"APOC's lists", apocListFunctions},
	{"APOC's maps", apocMapFunctions},
	{"APOC's text", apocTextFunctions},
	{"APOC's conversions", apocConvertFunctions},
	{"APOC's dates", apocDateFunctions},
	{"Operators", operators},
	{"Casts", casts},
}

// Lookup finds a function, an aggregate, an operator or a cast by its name in any
// letter case, or returns nil.
func Lookup(name string) *Def {
	isName := func(known string) bool { return len(known) == len(name) && strings.EqualFold(known, name) }
	for _, family := range families {
		for i := range family.defs {
			if def := &family.defs[i]; isName(def.Name) || slices.ContainsFunc(def.Aliases, isName) {
				return def
			}
		}
	}
	return nil
}

// All lists the functions and aggregates by name, ignoring letter case.
func All() []*Def {
	var all []*Def
	for _, family := range families {
		for i := range family.defs {
			if def := &family.defs[i]; !def.IsOperator() {
				all = append(all, def)
			}
		}
	}
	slices.SortFunc(all, func(a, b *Def) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	return all
}

// Family returns the title under which the reference lists d.
func (d *Def) Family() string {
	for _, family := range families {
		for i := range family.defs {
			if d == &family.defs[i] {
				return family.title
			}
		}
	}
	return ""
}

// Casts lists the names that may follow ::.
func Casts() []string {
	names := make([]string, len(casts))
	for i := range casts {
		names[i] = strings.TrimPrefix(casts[i].Name, "::")
	}
	return names
}

// IsOperator reports whether d is written between its two arguments or, as a cast
// is, after its only one.
func (d *Def) IsOperator() bool { return !unicode.IsLetter(rune(d.Name[0])) }

// Signature shows how to call d: "round(value: number, precision?: number): float".
func (d *Def) Signature() string {
	switch {
	case d.IsOperator() && len(d.Params) == 1:
		return d.Params[0].Name + d.Name
	case d.IsOperator():
		return d.Params[0].Name + " " + d.Name + " " + d.Params[1].Name
	}
	params := describeParams(d.Params)
	if d.Variadic {
		params += ", ..."
	}
	return d.Name + "(" + params + "): " + d.Returns.String()
}

// Signature shows how to call p: "db.labels() YIELD label: string".
func (p *Procedure) Signature() string {
	call := p.Name + "(" + describeParams(p.Params) + ")"
	if len(p.Columns) == 0 {
		return call
	}
	return call + " YIELD " + describeParams(p.Columns)
}

func describeParams(params []Param) string {
	parts := make([]string, len(params))
	for i, param := range params {
		if param.Optional {
			param.Name += "?"
		}
		parts[i] = param.Name + ": " + param.Type.String()
	}
	return strings.Join(parts, ", ")
}

// The parameter lists that many functions share.
var (
	takesAny    = []Param{{Name: "value", Type: datum.TypeAny}}
	takesNumber = []Param{{Name: "value", Type: datum.TypeNumber}}
	takesString = []Param{{Name: "text", Type: datum.TypeString}}
	takesList   = []Param{{Name: "list", Type: datum.TypeList}}
	takesEntity = []Param{{Name: "entity", Type: datum.TypeEntity}}
	takesEdge   = []Param{{Name: "edge", Type: datum.TypeEdge}}
	takesPath   = []Param{{Name: "path", Type: datum.TypePath}}
)
