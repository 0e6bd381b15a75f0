package path

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

// NeighborProcedures are APOC's searches for the vertices near one.
func NeighborProcedures() []*function.Procedure {
	define := func(name, help string, onlyFarthest bool) *function.Procedure {
		return &function.Procedure{
			Name: "apoc.neighbors." + name, Help: help, ReadsGraph: true,
			Params: []function.Param{
				{Name: "node", Type: datum.TypeVertex},
				{Name: "relTypes", Type: datum.TypeString, Optional: true},
				{Name: "distance", Type: datum.TypeInt, Optional: true},
			},
			Columns: []function.Param{{Name: "node", Type: datum.TypeVertex}},
			Run: func(env *function.Env, args []datum.Value, emit func(...datum.Value) bool) {
				if len(args) < 2 || slices.ContainsFunc(args, datum.Value.IsNull) || args[1].Str() == "" {
					return
				}
				distance := int64(1)
				if len(args) > 2 {
					distance = args[2].Int()
				}
				reader := env.Finder.(*access.Reader)
				start := reader.Vertex(args[0].ID())
				if start.IsNull() {
					return
				}
				for _, found := range neighbors(env.Mem, start.Ref(), parseLegs(reader, args[1].Str()), distance, onlyFarthest) {
					env.Spend(1)
					if !emit(reader.Entity(found)) {
						return
					}
				}
			},
		}
	}
	return []*function.Procedure{
		define("tohop", "Gives the other vertices within some number of edges.", false),
		define("athop", "Gives the vertices that are some number of edges away, and no nearer.", true),
	}
}

const maxLegs = 1024

// leg is one kind of edge that a search may follow.
type leg struct {
	edges     *access.Adjacency
	direction plan.Direction
}

// parseLegs reads APOC's filter, such as "KNOWS>|<LIKES|NEAR". An arrow alone is for every type.
func parseLegs(reader *access.Reader, filter string) (legs []leg) {
	if strings.Count(filter, "|") >= maxLegs {
		panic(fault.New(fault.Argument, "InvalidArgumentValue", "a filter may name at most %d types", maxLegs))
	}
	for part := range strings.SplitSeq(filter, "|") {
		direction := plan.Either
		if strings.Contains(part, "<") {
			direction = plan.Incoming
		} else if strings.Contains(part, ">") {
			direction = plan.Outgoing
		}
		var types []string
		if name := strings.Trim(part, "<>: `"); name != "" {
			types = []string{reader.Label(strings.Clone(name))}
		}
		legs = append(legs, leg{reader.Edges(types), direction})
	}
	return legs
}

// neighbors searches breadth first, and returns what it found in that order.
func neighbors(mem *ctx.Context, start datum.Ref, legs []leg, distance int64, onlyFarthest bool) []datum.Ref {
	var seen refSet
	var found ctx.Vec[datum.Ref]
	seen.add(mem, start)
	found.Append(mem, start)
	room, level := ctx.Make[access.Arc](mem, 256), 0
	for ; distance > 0 && level < found.Len(); distance-- {
		end := found.Len()
		for _, leg := range legs {
			for cursor := (access.ArcCursor{}); int(cursor.Vertex) < end-level; {
				for _, arc := range leg.edges.Read(found.Items()[level:end], leg.direction, &cursor, room) {
					if !seen.has(arc.To) {
						seen.add(mem, arc.To)
						found.Append(mem, arc.To)
					}
				}
			}
		}
		level = end
	}
	if onlyFarthest {
		return found.Items()[max(1, level):]
	}
	return found.Items()[1:]
}
