package parser_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/parser"
)

// The shapes of queries are tested through the binder, whose plans print.

func failure(text string) *fault.Error { return fault.Catch(func() { parser.Parse(text, nil) }) }

func TestStatements(t *testing.T) {
	for text, want := range map[string]ast.Statement{
		"SET Work_Mem = '4MB';":        &ast.SetSetting{Name: "work_mem", Value: "4MB"},
		"set work_mem to 4MB":          &ast.SetSetting{Name: "work_mem", Value: "4MB"},
		" SET x = -1.5":                &ast.SetSetting{Offset: 1, Name: "x", Value: "-1.5"},
		"SET x = On":                   &ast.SetSetting{Name: "x", Value: "On"},
		"SHOW Batch_Rows":              &ast.ShowSetting{Name: "batch_rows"},
		"SHOW ALL":                     &ast.ShowSetting{},
		"RESET x":                      &ast.ResetSetting{Name: "x"},
		"RESET ALL":                    &ast.ResetSetting{},
		"SHOW GRAPHS":                  &ast.ShowGraphs{},
		"USE `my Graph`":               &ast.UseGraph{Name: "my Graph"},
		"CREATE GRAPH if":              &ast.CreateGraph{Name: "if"},
		"CREATE GRAPH g IF NOT EXISTS": &ast.CreateGraph{Name: "g", IfNotExists: true},
		"CREATE GRAPH IF NOT EXISTS g": &ast.CreateGraph{Name: "g", IfNotExists: true},
		"DROP GRAPH g":                 &ast.DropGraph{Name: "g"},
		"DROP GRAPH IF EXISTS g":       &ast.DropGraph{Name: "g", IfExists: true},
	} {
		assert.Equal(t, want, parser.Parse(text, nil), text)
	}
	assert.IsType(t, &ast.Query{}, parser.Parse("CREATE graph = ()", nil))
	assert.IsType(t, &ast.Query{}, parser.Parse("CREATE index = ()", nil))
	assert.IsType(t, &ast.Query{}, parser.Parse("SET n.k = 1", nil))
	assert.False(t, parser.Parse("EXPLAIN RETURN 1", nil).(*ast.Explain).Analyze)
	explain := parser.Parse("EXPLAIN ANALYZE RETURN 1", nil).(*ast.Explain)
	assert.True(t, explain.Analyze)
	assert.Equal(t, 16, explain.Query.Offset)
}

func TestAGEOperators(t *testing.T) {
	var show func(ast.Expr) string
	show = func(e ast.Expr) string {
		switch e := e.(type) {
		case *ast.Binary:
			return "(" + show(e.Left) + " " + e.Op.String() + " " + show(e.Right) + ")"
		case *ast.Cast:
			return "(" + show(e.Operand) + "::" + e.Type + ")"
		case *ast.Variable:
			return e.Name
		}
		return "_"
	}
	for text, want := range map[string]string{
		"a->-1->>b + c":       "(((a -> _) ->> b) + c)",
		"a #> b #>> c::Int":   "(((a #> b) #>> c)::int)",
		"a || b @> c || d":    "((a || b) @> (c || d))",
		"a ? b = c ?| d":      "((a ? b) = (c ?| d))",
		"a =~ b + c::numeric": "(a =~ (b + (c::numeric)))",
	} {
		clause := parser.Parse("RETURN "+text, nil).(*ast.Query).Branches[0].Clauses[0]
		assert.Equal(t, want, show(clause.(*ast.Projection).Items[0].Value))
	}
}

// In each text, ‸ marks where the error must point.
func TestErrors(t *testing.T) {
	const syntax, unsupported = "UnexpectedSyntax", "UnsupportedFeature"
	for _, c := range []struct{ text, code, message string }{
		{"‸", syntax, "expected a statement such as MATCH, CREATE or RETURN, found the end of the statement"},
		{"‸EXPLIAN RETURN 1", syntax, "did you mean EXPLAIN?"},
		{"MATCH (n) ‸RETRUN n", syntax, "found RETRUN; did you mean RETURN?"},
		{"MATCH (n) WHERE n.a ‸CONTAINZ n.b", syntax, "did you mean CONTAINS?"},
		{"RETURN 1 ORDER ‸1", syntax, "expected BY, found 1"},
		{"RETURN 1 ‸LIMT 1", syntax, "did you mean LIMIT?"},
		{"RETURN DISTINKT ‸n", syntax, "did you mean DISTINCT?"},
		{"MATCH ‸n RETURN n", syntax, "expected '(', found n"},
		{"MATCH ‸shortestPth((a)--(b))", syntax, "did you mean SHORTESTPATH?"},
		{"MATCH (n ‸RETURN n", syntax, "expected ':', '{', ')' or WHERE, found RETURN"},
		{"MATCH (a)-‸>(b)", syntax, "expected '[' or '-', found '>'"},
		{"WITH 1 AS a, ‸RETURN a", syntax, "expected an expression, found RETURN"},
		{"RETURN [1, ‸]", syntax, "expected an expression, found ']'"},
		{"RETURN [[1]‸", syntax, "expected an operator, ',' or ']', found the end of the statement"},
		{"RETURN 1 ‸NOT IN [1]", syntax, "write NOT x IN list"},
		{"RETURN 'it'‸'s'", syntax, "put a backslash before a quote"},
		{"RETURN {‸'k': 1}", syntax, "write a map's key bare or in backticks"},
		{"RETURN {‸1a: 1}", syntax, "found 1a"},
		{"RETURN all(x IN l‸)", syntax, "expected an operator or WHERE"},
		{"RETURN 1; ‸RETURN 2", syntax, "expected one statement"},
		{"RETURN 1 AS ‸``", syntax, "a name cannot be empty"},
		{"MATCH (n) REMOVE ‸n", syntax, "REMOVE takes a property"},
		{"MATCH (n) SET n.k ‸+= 1", syntax, "expected '=', found '+='"},
		{"CALL { CREATE () } IN ‸TRANSACTION", syntax, "did you mean TRANSACTIONS?"},
		{"‸create btree index i FOR (n:A) ON (n.k)", unsupported, "use CREATE INDEX"},
		{"‸CREATE CONSTRAINT ON (n:A) ASSERT n.k IS UNIQUE", unsupported, "older form"},
		{"CREATE INDEX FOR (n:A) ON (‸m.k)", "UndefinedVariable", "not the variable"},
		{"CREATE POLICY p FOR (n:A) ON INSERT ‸USING (true)", "UnexpectedSyntax", "use WITH CHECK"},
		{"CREATE TRIGGER t FOR (n:A) AFTER ‸UPDAET EXECUTE { CREATE () }", "UnexpectedSyntax", "did you mean UPDATE"},
		{"‸:param x => 1", unsupported, ":param"},
		{"USE g CALL { USE ‸h RETURN 1 AS n } RETURN n", unsupported, "reads one graph"},
		{"MATCH (n:A) USING ‸INDX n:A(k) RETURN n", syntax, "did you mean INDEX?"},
		{"MATCH ‸((a)-->+(b))+ RETURN a", unsupported, "a quantifier within a quantifier"},
		{"MATCH ‸(p = (a)-->(b))+ RETURN a", unsupported, "naming a path within a quantifier"},
		{"MATCH ‸ALL CHEAPEST (a)-->+(b) RETURN a", unsupported, "ALL CHEAPEST"},
		{"CREATE (:‸$label)", syntax, "written $(value)"},
		{"RETURN ‸extract(x IN l | x)", unsupported, "no longer Cypher"},
		{"MATCH ()-[*]->‸+()", "InvalidRelationshipPattern", "not both"},
		{"MATCH ()-->‸{3,2}()", "InvalidRelationshipPattern", "above its greatest"},
		{"MATCH ()-->{‸}()", syntax, "expected an integer or ','"},
		{`RETURN '‸\uD83D'`, "InvalidUnicodeLiteral", "surrogate"},
		{"LOAD CSV FROM 'f' AS r FIELDTERMINATOR ‸';;'", syntax, "must be one character"},
		{"SET x = ‸", syntax, "expected a name, an integer, a float or a string"},
		{"CREATE ‸GRAHP g", syntax, "did you mean GRAPH?"},
		{"RETURN ‸'a", syntax, "no closing quote"},
		{"RETURN 1 ‸/* a", syntax, "no closing */"},
		{"RETURN 1‸#2", syntax, "found '#'"},
		{`RETURN 'a‸\d'`, syntax, `write \\ for a backslash`},
		{`RETURN '‸\uZ'`, "InvalidUnicodeLiteral", "four hex digits"},
		{"RETURN 2 ‸– 1", "InvalidUnicodeCharacter", "did you mean '-'?"},
		{"RETURN ‸“a”", "InvalidUnicodeCharacter", "straight quotes"},
		{"RETURN 'caf‸\xe9'", "InvalidUnicodeCharacter", "not valid UTF-8"},
		{"RETURN ‸12ab", "InvalidNumberLiteral", "12ab is not a number"},
		{"RETURN ‸09", "InvalidNumberLiteral", "a leading zero makes it octal"},
		{"RETURN ‸9223372036854775808", "IntegerOverflow", "64-bit"},
		{"RETURN ‸-0x8000000000000001", "IntegerOverflow", "64-bit"},
		{"RETURN ‸1e309", "FloatingPointOverflow", "too large for a float"},
		{"MATCH ()-[:T‸..]-()", "InvalidRelationshipPattern", "need a star"},
		{"MATCH ()-[*1..‸-2]-()", "InvalidRelationshipPattern", "not negative"},
	} {
		before, after, _ := strings.Cut(c.text, "‸")
		if err := failure(before + after); assert.NotNil(t, err, c.text) {
			assert.Equal(t, []any{fault.Syntax, c.code, len(before)}, []any{err.Class, err.Code, err.Offset}, c.text)
			assert.Contains(t, err.Message, c.message, c.text)
		}
	}
}

func TestLimits(t *testing.T) {
	repeat := strings.Repeat
	for _, c := range []struct {
		message string
		most    int
		text    func(n int) string
	}{
		{"16 MB", parser.MaxStatementBytes, func(n int) string { return "RETURN 1" + repeat(" ", n-8) }},
		{"2000000 tokens", parser.MaxTokens, func(n int) string { return "RETURN 1" + repeat(";", n-2) }},
		{"200 levels", parser.MaxNesting, func(n int) string { return "RETURN " + repeat("(", n) + "1" + repeat(")", n) }},
		{"200 levels", parser.MaxNesting, func(n int) string { return "RETURN " + repeat("NOT ", n) + "a" }},
		{"200 levels", parser.MaxNesting, func(n int) string { return "RETURN " + repeat("-", n) + "a" }},
		{"200 levels", parser.MaxNesting, func(n int) string { return "MATCH (:" + repeat("!", n) + "A)" }},
		{"200 levels", parser.MaxNesting, func(n int) string { return "RETURN " + repeat("CASE WHEN a THEN ", n) + "1" + repeat(" END", n) }},
		{"200 levels", parser.MaxNesting, func(n int) string { return repeat("CALL {", n) + "RETURN 1" + repeat("}", n) }},
		{"1000 operations", parser.MaxExpressionDepth, func(n int) string { return "RETURN a" + repeat(" + a", n-1) }},
		{"1000 operations", parser.MaxExpressionDepth, func(n int) string { return "RETURN (a" + repeat(".k", n-502) + ")" + repeat(" IS NULL", 500) }},
		{"1000 operations", parser.MaxExpressionDepth / 2, func(n int) string { return "RETURN a" + repeat(" < a", n) }},
		{"20000 clauses", parser.MaxClauses, func(n int) string { return repeat("CREATE () ", n) }},
		{"1000 vertices and edges", parser.MaxPatternElements, func(n int) string { return "MATCH ()" + repeat(", ()", n-1) }},
		{"1000 vertices and edges", parser.MaxPatternElements / 2, func(n int) string { return "MERGE ()" + repeat("--()", n-1) }},
	} {
		assert.Nil(t, failure(c.text(c.most)), c.text(502)[:30])
		if err := failure(c.text(c.most + 1)); assert.NotNil(t, err, c.text(502)[:30]) {
			assert.Equal(t, fault.Limit, err.Class)
			assert.Contains(t, err.Message, c.message)
		}
	}
}

func TestBreadthIsNotLimited(t *testing.T) {
	assert.Nil(t, failure("RETURN a"+strings.Repeat(" OR a = 1 AND b", 5000)))
	assert.Nil(t, failure("CREATE ()"+strings.Repeat("-[:T]->()", 5000)))
}

// A parser that tried each reading in turn would take 2^60 steps over these.
func TestAmbiguousNestingDoesNotBacktrack(t *testing.T) {
	for before, after := range map[string]string{"({k: ": "})", "(a {k: ": "})--()", "[x IN ": ", 1]", "[(a {k: ": "})]"} {
		assert.Nil(t, failure("RETURN "+strings.Repeat(before, 60)+"1"+strings.Repeat(after, 60)), before)
	}
}
