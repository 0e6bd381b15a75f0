package planner_test

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/binder"
	"github.com/ebbgraph/ebb/core/internal/ddl"
	"github.com/ebbgraph/ebb/core/internal/explain"
	"github.com/ebbgraph/ebb/core/internal/parser"
	"github.com/ebbgraph/ebb/core/internal/planner"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
	"github.com/ebbgraph/ebb/core/internal/sqlparser"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
	"github.com/ebbgraph/ebb/lexer"
)

var update = flag.Bool("update", false, "rewrite the plans in testdata")

// TestRewrites checks testdata/NAME.txt for each rewrite. A case is comments and a statement, a line
// of dashes, and then the plan before that rewrite and after it. The tables are t(a, b) and u(a, b).
func TestRewrites(t *testing.T) {
	for _, name := range planner.RewriteNames() {
		t.Run(name, func(t *testing.T) {
			path := "testdata/" + name + ".txt"
			want, err := os.ReadFile(path)
			require.NoError(t, err)
			var cases []string
			for c := range strings.SplitSeq(string(want), "\n\n") {
				input, _, _ := strings.Cut(c, "----")
				cases = append(cases, input+"----\n"+beforeAndAfter(bind(t, comments.ReplaceAllString(input, "")), name))
			}
			got := strings.Join(cases, "\n")
			assert.Contains(t, got, "after:", "no case shows the rewrite at work")
			if *update {
				require.NoError(t, os.WriteFile(path, []byte(got), 0o600))
				return
			}
			assert.Equal(t, string(want), got)
		})
	}
}

var comments, estimates = regexp.MustCompile(`(?m)^#.*\n`), regexp.MustCompile(`  \(rows=.*\)`)

func beforeAndAfter(statement *plan.Statement, rewrite string) (text string) {
	describe := func() string {
		lines := explain.Describe(statement, explain.Figures{}).Lines(false)
		return estimates.ReplaceAllString("  "+strings.Join(lines, "\n  ")+"\n", "")
	}
	planner.PreparePaths(statement)
	before := describe()
	planner.ApplyRewrites(statement, false, func(name string) {
		after := describe()
		switch {
		case name != rewrite:
			before = after
		case after == before:
			text = "unchanged:\n" + before
		default:
			text = "before:\n" + before + "after:\n" + after
		}
	})
	return text
}

func bind(t *testing.T, text string) *plan.Statement {
	if !lexer.IsSQL(text) {
		return binder.Bind(parser.Parse(text, nil).(*ast.Query), nil, nil)
	}
	arena := ctx.NewArena(1 << 24)
	t.Cleanup(arena.Close)
	mem := arena.Root()
	environment := sqlbinder.Environment{Mem: mem, Graphs: oneGraph{store.NewGraph(mem, "g")}}
	for _, table := range []string{"t", "u"} {
		environment = ddl.Apply(sqlparser.Parse("CREATE TABLE "+table+" (a bigint, b bigint)", nil), environment).Environment
	}
	return sqlbinder.Bind(sqlparser.Parse(text, nil).(*ast.Query).SQL, environment)
}

type oneGraph struct{ graph *store.Graph }

func (g oneGraph) GraphNamed(int, ...string) (string, *store.Graph) { return "g", g.graph }
func (oneGraph) PropertyTypes(string) sqlbinder.PropertyTypes       { return nil }
func (oneGraph) Procedures() []*function.Procedure                  { return nil }
func (oneGraph) AGEFunction(string) *function.Def                   { return nil }
func (oneGraph) AGETable(string) *function.Procedure                { return nil }
