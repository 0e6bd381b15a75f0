package syscatalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/sqlparser"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// Relation is a Query, or else some Columns whose rows a Procedure gives.
type Relation struct {
	Query     *sqlast.Query
	Columns   []catalog.Column
	Procedure *function.Procedure
}

// source is a relation whose rows come from Go. Only a definition can name one.
type source struct {
	name, columns string
	rows          func(*rows)
}

var sources = [...]source{
	{"ebb_relations", relationColumns, relationRows},
	{"ebb_columns", columnColumns, columnRows},
	{"ebb_constraints", constraintColumns, constraintRows},
	{"ebb_sequences", sequenceColumns, sequenceRows},
	{"ebb_types", typeColumns, typeRows},
	{"ebb_names", "oid oid, class, name, can_log_in bool", namedRows},
	{"ebb_labels", "name, graph oid, kind", labelRows},
	{"ebb_settings", "name, value, help", settingRows},
	{"ebb_connection", "number int", func(r *rows) { r.add(r.ConnectionNumber()) }},
}

func schemaOf(name string) string {
	switch {
	case strings.HasPrefix(name, "pg_"):
		return "pg_catalog"
	case strings.HasPrefix(name, "ag_"):
		return "ag_catalog"
	default:
		return "information_schema"
	}
}

// Find returns the relation of a name, or nil. The schema may be empty, and isInternal is set within a definition.
func Find(schema, name string, isInternal bool, current Current) *Relation {
	for _, s := range sources {
		if isInternal && s.name == name {
			return s.relation(current)
		}
	}
	for _, d := range definitions {
		switch {
		case d.name != name, schema != schemaOf(name) && (schema != "" || schemaOf(name) == "information_schema"):
		case strings.HasPrefix(d.text, "SELECT"):
			return &Relation{Query: sqlparser.Parse(d.text, nil).(*ast.Query).SQL.(*sqlast.Query)}
		default:
			return source{name, d.text, func(*rows) {}}.relation(current)
		}
	}
	return nil
}

func (s source) relation(current Current) *Relation {
	columns := parseColumns(s.columns)
	return &Relation{Columns: columns, Procedure: &function.Procedure{
		Name: s.name, Columns: slices.Repeat(sqltype.TakesAny, len(columns)),
		Run: func(env *function.Env, _ []datum.Value, emit func(...datum.Value) bool) {
			s.rows(&rows{current(), env, emit})
		},
	}}
}

// parseColumns reads a list of names, each with its type unless that is text.
func parseColumns(list string) (columns []catalog.Column) {
	for part := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		name, t, _ := strings.Cut(strings.TrimSpace(part), " ")
		columns = append(columns, catalog.Column{Name: name, Type: sqlparser.ParseType(cmp.Or(t, "text"))})
	}
	return columns
}

// Function is one that is defined by an expression over its parameters.
type Function struct {
	Parameters []catalog.Column
	Body       ast.Expr
}

// Functions returns those of a name.
func Functions(name string) (found []Function) {
	for _, f := range functions {
		if strings.Contains(f.names, name) && slices.Contains(strings.Fields(f.names), name) {
			for parameters := range strings.SplitSeq(f.parameters, "|") {
				found = append(found, Function{parseColumns(parameters), sqlparser.ParseExpr(f.body)})
			}
		}
	}
	return found
}
