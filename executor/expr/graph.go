package expr

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

func (c Compiler) property(e *plan.Expr, owner Eval) Eval {
	graph, key, isVirtual := c.Run.Graph, store.NoKey, c.Virtuals.IsVirtual(e.Name)
	return func(rows batch.Rows) batch.Vector {
		owners := owner(rows)
		out := c.Scratch.Vector(len(rows))
		for i := 0; i < len(out); {
			*c.At = e.Offset
			switch first := owners[i]; {
			case first.Kind() == datum.KindMap:
				i += datum.GetEach(owners[i:], e.Name, out[i:])
			case !first.IsEntity():
				out[i] = datum.Field(first, e.Name)
				i++
			case isVirtual || graph.Deleted(first):
				out[i] = c.propertyOf(first, e.Name)
				i++
			default:
				if key == store.NoKey { // the statement itself may yet bring the key in
					key = graph.Key(e.Name)
				}
				i += graph.ReadProperty(owners[i:], key, out[i:])
			}
		}
		return out
	}
}

func (c Compiler) propertyOf(entity datum.Value, key string) datum.Value {
	if c.Entities.Deleted(entity) {
		panic(function.DeletedEntity())
	}
	return c.Entities.Property(c.Scratch.Context, entity, key)
}

//go:noinline
func (c Compiler) hasLabel(e *plan.Expr, entity Eval) Eval {
	graph, names := c.Run.Graph, []string{e.Name}
	vertices, edges := graph.Select(datum.KindVertex, names), graph.Select(datum.KindEdge, names)
	return func(rows batch.Rows) batch.Vector {
		entities := entity(rows)
		out := c.Scratch.Vector(len(rows))
		vertices.Refresh()
		for i, v := range entities {
			switch kind := v.Kind(); {
			case kind == datum.KindVertex && vertices.PicksByTable(v.ID()):
				out[i] = datum.Bool(true)
			case v.IsEntity() && graph.Deleted(v):
				out[i] = datum.Bool(slices.Contains(graph.Labels(v), e.Name))
			case kind == datum.KindVertex:
				out[i] = datum.Bool(vertices.Picks(v.Ref()))
			case kind == datum.KindEdge:
				edges.Refresh()
				out[i] = datum.Bool(edges.Picks(v.Ref()))
			default:
				*c.At = e.Offset
				out[i] = withoutLabels(v)
			}
		}
		return out
	}
}

// withoutLabels answers a question about the labels of something that is no entity.
func withoutLabels(v datum.Value) datum.Value {
	if !v.IsNull() {
		panic(typeError("only vertices and edges have labels, but this is a value of type %s", v.Kind()))
	}
	return datum.Null
}

func (c Compiler) hasAnyLabel(args []datum.Value) datum.Value {
	if !args[0].IsEntity() {
		return withoutLabels(args[0])
	}
	return datum.Bool(len(c.Run.Graph.Labels(args[0])) > 0)
}

func (c Compiler) isLiveVertex(args []datum.Value) datum.Value {
	switch v := args[0]; v.Kind() {
	case datum.KindNull:
		return datum.Bool(false)
	case datum.KindVertex:
		return datum.Bool(!c.Run.Graph.Deleted(v))
	default:
		panic(typeError("the pattern needs a vertex here, but this is a value of type %s", v.Kind()))
	}
}

func (c Compiler) index(args []datum.Value) datum.Value {
	owner, key := args[0], args[1]
	switch {
	case !owner.IsEntity():
		return datum.Index(owner, key)
	case key.IsNull():
		return datum.Null
	case key.Kind() != datum.KindString:
		panic(typeError("a property's key is a string, but this is a value of type %s", key.Kind()))
	default:
		return c.propertyOf(owner, key.Str())
	}
}

// AsMap returns a map as it is and the properties of an entity. It reports false for anything else.
func AsMap(graph datum.Entities, scratch *batch.Scratch, v datum.Value) (datum.Value, bool) {
	if !v.IsEntity() {
		return v, v.Kind() == datum.KindMap
	}
	if graph.Deleted(v) {
		panic(function.DeletedEntity())
	}
	return graph.Properties(scratch.Context, v), true
}

// path walks from a first vertex along edges and lists of edges.
func (c Compiler) path(args []datum.Value) datum.Value {
	length := 0
	for _, arg := range args {
		switch arg.Kind() {
		case datum.KindNull:
			return datum.Null
		case datum.KindList:
			length += arg.Len()
		case datum.KindEdge:
			length++
		default:
		}
	}
	graph := c.Run.Graph
	items := datum.NewItems(c.Scratch.Context, 1+2*length)[:1]
	items[0] = args[0]
	for i := 1; i < len(args); i++ {
		edges := args[i : i+1]
		if args[i].Kind() == datum.KindList {
			edges = args[i].Items()
		}
		for _, edge := range edges {
			near, far := graph.Ends(edge.Ref())
			if near != items[len(items)-1].Ref() {
				far = near
			}
			items = append(items, edge, graph.Vertex(far))
		}
	}
	return datum.Path(items)
}
