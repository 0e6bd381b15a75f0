package command

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/function"
)

// listing is the table behind one of Neo4j's SHOW commands.
type listing struct {
	// shown names the columns that come without a YIELD, and others the rest.
	shown, others string
	// rows may leave out nulls at the end of a row.
	rows func(r *showRequest) [][]any
}

var listings = [...]listing{
	ast.Indexes: {
		"id name state populationPercent type entityType labelsOrTypes properties indexProvider owningConstraint lastRead readCount",
		"trackedSince options failureMessage createStatement", indexRows,
	},
	ast.Constraints: {"id name type entityType labelsOrTypes properties ownedIndex propertyType", "options createStatement", constraintRows},
	ast.Functions: {
		"name category description",
		"signature isBuiltIn argumentDescription returnDescription aggregating rolesExecution rolesBoostedExecution isDeprecated deprecatedBy", functionRows,
	},
	ast.Procedures: {
		"name description mode worksOnSystem",
		"signature argumentDescription returnDescription admin rolesExecution rolesBoostedExecution isDeprecated deprecatedBy option", procedureRows,
	},
	ast.Settings: {"name value isDynamic defaultValue description", "startupValue isExplicitlySet validValues isDeprecated", settingRows},
	ast.Transactions: {
		"database transactionId currentQueryId connectionId clientAddress username currentQuery startTime status elapsedTime",
		"outerTransactionId metaData parameters planner runtime indexes currentQueryStartTime protocol requestUri currentQueryStatus statusDetails " +
			"resourceInformation activeLockCount currentQueryActiveLockCount cpuTime waitTime idleTime currentQueryElapsedTime currentQueryCpuTime " +
			"currentQueryWaitTime currentQueryIdleTime currentQueryAllocatedBytes allocatedDirectBytes estimatedUsedHeapMemory pageHits pageFaults " +
			"currentQueryPageHits currentQueryPageFaults initializationStackTrace", transactionRows,
	},
	ast.Terminations: {"transactionId username message", "", terminationRows},
}

// showRequest is one run of a SHOW.
type showRequest struct {
	*ast.Show
	c   *Context
	mem *ctx.Context
	// columns names all of the listing's.
	columns []string
	// names is the value of Names.
	names []string
}

// lister is a binder.Lister. Its procedure outlives the statement, in a cached plan.
func (shared *Shared) lister(show *ast.Show) (*function.Procedure, int) {
	l := &listings[show.Listing]
	names := strings.Fields(l.shown + " " + l.others)
	all := columns(datum.TypeAny, names...)
	run := func(env *function.Env, args []datum.Value, emit func(...datum.Value) bool) {
		request := &showRequest{Show: show, c: shared.Running, mem: env.Mem, columns: names}
		if len(args) > 0 {
			request.names = namesIn(args[0], show)
		}
		for _, row := range l.rows(request) {
			env.Spend(len(all))
			if !emit(goValues(env.Mem, append(row, make([]any, len(all)-len(row))...))...) {
				return
			}
		}
	}
	return &function.Procedure{Name: show.Keyword, Params: columns(datum.TypeString|datum.TypeList, "names"), Columns: all, Run: run}, len(strings.Fields(l.shown))
}

func namesIn(value datum.Value, show *ast.Show) (names []string) {
	items := []datum.Value{value}
	if value.Kind() == datum.KindList {
		items = value.Items()
	}
	for _, item := range items {
		if item.Kind() != datum.KindString {
			panic(fault.New(fault.Type, "InvalidArgumentType", "%s takes strings, not %s", show.Keyword, item.Kind().WithArticle()).At(show.Names.Offset()))
		}
		names = append(names, item.Str())
	}
	return names
}

func (r *showRequest) wants(name string) bool {
	return r.Names == nil || slices.Contains(r.names, name)
}
