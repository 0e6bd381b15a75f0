package layout

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/ebbgraph/ebb/"

// layers lists the packages from the bottom up. One may import those of its own layer
// and of the layers before it. A name covers the packages below it that are not listed.
var layers = [][]string{
	{"ctx", "lexer", "core/wire", "executor/hostio", "executor/kernel", "executor/transfer/csvwrite", "agtype/fault"},
	{"agtype"},
	{"executor/similarity", "executor/index/rank", "executor/index/image", "executor/hashtable", "executor/framing", "executor/jsonpath", "executor/regex", "executor/unitext", "executor/spill", "executor/transfer/csv", "executor/transfer/textfile", "executor/transfer/internal"},
	{"executor/store", "executor/index/hnsw", "executor/index/fulltext"},
	{"executor/index/semantic"},
	{"executor/function", "executor/sqltype", "executor/sqlfunction"},
	{"executor/plan", "executor/schema"},
	{"executor/batch", "executor/lsm", "executor/tuplestore", "executor/expr", "executor/op"},
	{"executor/index"},
	{"executor/access"},
	{"executor/write", "executor/path", "executor/algorithm"},
	{"executor"},
	{"executor/transfer"},
	{"core/internal"},
	{"core/internal/database"},
	{"core/internal/command"},
	{"core/internal/connection"},
	{"core/engine"},
	{"core"},
	{"host", "wasm"},
}

var (
	syntax  = []string{"core/internal/ast", "core/internal/sqlast", "core/internal/parser", "core/internal/sqlparser"}
	binders = []string{"core/internal/binder", "core/internal/sqlbinder"}
	running = []string{"executor", "executor/op", "executor/index", "executor/access", "executor/write", "executor/path"}
)

// walls are the imports that the layers would allow, but the design does not.
var walls = []struct {
	from, to []string
	because  string
}{
	{syntax, slices.Concat(binders, running, []string{"core/internal/planner", "executor/plan"}), "parsing knows nothing of plans"},
	{binders, append([]string{"core/internal/planner"}, running...), "binding neither plans nor runs"},
	{[]string{"core/internal/planner"}, slices.Concat(syntax, binders, running), "the planner reads and writes plans alone"},
	{[]string{"executor", "executor/path", "executor/transfer/exporter"}, []string{"executor/index"}, "only access may search an index, since it applies policies"},
	{
		append([]string{"core/internal/planner", "executor/plan", "executor/schema", "executor/expr"}, running...),
		[]string{"executor/sqltype", "executor/sqlfunction"}, "SQL's types end at the binder",
	},
	{[]string{"executor/path"}, []string{"executor/store", "executor/write"}, "a path search reads through access"},
	{
		[]string{"executor/algorithm", "executor/algorithm/projection"}, []string{"executor/store", "executor/index", "executor/write"},
		"an algorithm reads through access, and writes through function.Writer",
	},
}

type file struct {
	name, pkg string
	*ast.File
}

// sources parses every Go file that is not a test's, whatever its build tags.
func sources(t *testing.T) (files []file) {
	root := os.DirFS("../..")
	for _, top := range []string{"agtype", "core", "ctx", "executor", "host", "lexer", "wasm"} {
		require.NoError(t, fs.WalkDir(root, top, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/") {
				return err
			}
			parsed, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.SkipObjectResolution)
			files = append(files, file{name, path.Dir(name), parsed})
			return err
		}))
	}
	require.NotEmpty(t, files)
	return files
}

func layerOf(pkg string) int {
	for ; pkg != "."; pkg = path.Dir(pkg) {
		if at := slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, pkg) }); at >= 0 {
			return at
		}
	}
	return len(layers)
}

func TestImportsPointDown(t *testing.T) {
	for _, f := range sources(t) {
		for _, spec := range f.Imports {
			name, err := strconv.Unquote(spec.Path.Value)
			require.NoError(t, err)
			imported, isOurs := strings.CutPrefix(name, module)
			if !isOurs {
				continue
			}
			assert.LessOrEqual(t, layerOf(imported), layerOf(f.pkg), "%s imports %s, which is above it", f.name, imported)
			for _, wall := range walls {
				assert.False(t, slices.Contains(wall.from, f.pkg) && slices.Contains(wall.to, imported), "%s imports %s, but %s", f.name, imported, wall.because)
			}
			if strings.HasPrefix(f.pkg, "host") && strings.HasPrefix(imported, "executor") {
				assert.Zero(t, layerOf(imported), "%s imports %s, but a host talks to the engine in messages", f.name, imported)
			}
		}
	}
}

// A run holds its graph, so the imports alone cannot show that nothing reads past the policies.
func TestOnlyAccessFindsEntities(t *testing.T) {
	finders := []string{"Select", "Links", "Find"}
	guarded := []string{"executor", "executor/op", "executor/path", "executor/function", "executor/sqlfunction", "executor/transfer/exporter"}
	for _, f := range sources(t) {
		if !slices.Contains(guarded, f.pkg) {
			continue
		}
		ast.Inspect(f.File, func(n ast.Node) bool {
			if method, ok := n.(*ast.SelectorExpr); ok && slices.Contains(finders, method.Sel.Name) {
				owner, ok := method.X.(*ast.SelectorExpr)
				assert.False(t, ok && owner.Sel.Name == "Graph", "%s calls Graph.%s, and not an access.Reader", f.name, method.Sel.Name)
			}
			return true
		})
	}
}
