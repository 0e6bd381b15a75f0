package function

import (
	"math"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// Projections is the catalog of the graph algorithms, as their functions need it. Package algorithm implements it.
type Projections interface {
	Exists(env *Env, name string) bool
	NodeProperty(env *Env, args []datum.Value) datum.Value
	// AddRows and Finish are the aggregate that makes a projection. Its state is eight bytes.
	AddRows(env *Env, kept *ctx.Context, states []ctx.Ptr, args [][]datum.Value)
	Finish(env *Env, state ctx.Ptr) datum.Value
}

const vertexOrID = datum.TypeVertex | datum.TypeInt

var (
	graphName = Param{Name: "graphName", Type: datum.TypeString}
	takesTwo  = []Param{{Name: "vector1", Type: datum.TypeList}, {Name: "vector2", Type: datum.TypeList}}
)

var algorithmFunctions = []Def{
	{
		Name: "gds.graph.exists", Params: []Param{graphName}, Returns: datum.TypeBool, Reads: ReadsGraph,
		Help: "Whether the role has a projection of this name.",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return datum.Bool(env.Projections.Exists(env, args[0].Str()))
		},
	},
	{
		Name: "gds.graph.project", Returns: datum.TypeMap, Writes: true,
		Params: []Param{
			graphName, {Name: "sourceNode", Type: vertexOrID}, {Name: "targetNode", Type: vertexOrID, Optional: true},
			{Name: "dataConfig", Type: datum.TypeMap, Optional: true}, {Name: "configuration", Type: datum.TypeMap, Optional: true},
		},
		Help: "An aggregate that makes a projection, with an edge for each row, or a vertex alone if its target is null.",
		Aggregate: &Aggregate{
			StateSize: 8,
			Add: func(env *Env, kept *ctx.Context, states []ctx.Ptr, args [][]datum.Value) {
				env.Projections.AddRows(env, kept, states, args)
			},
			Result: func(env *Env, state ctx.Ptr) datum.Value { return env.Projections.Finish(env, state) },
		},
	},
	{
		Name: "gds.util.asNode", Params: []Param{{Name: "nodeId", Type: datum.TypeInt}}, Returns: datum.TypeVertex, Reads: ReadsGraph,
		Help: "The vertex with an id, or null.",
		Call: func(env *Env, args []datum.Value) datum.Value { return env.Finder.Vertex(args[0].Int()) },
	},
	{
		Name: "gds.util.asNodes", Params: []Param{{Name: "nodeIds", Type: datum.TypeList}}, Returns: datum.TypeList, Reads: ReadsGraph,
		Help: "The vertices with some ids, leaving out those that are not there.", Call: asNodes,
	},
	{
		Name: "gds.util.nodeProperty", Returns: datum.TypeNumber | datum.TypeList, Reads: ReadsGraph,
		Params: []Param{
			graphName, {Name: "nodeId", Type: vertexOrID}, {Name: "propertyKey", Type: datum.TypeString},
			{Name: "nodeLabel", Type: datum.TypeString, Optional: true},
		},
		Help: "A property of a vertex in a projection.",
		Call: func(env *Env, args []datum.Value) datum.Value { return env.Projections.NodeProperty(env, args) },
	},
	{
		Name: "gds.similarity.jaccard", Params: takesTwo, Returns: datum.TypeFloat,
		Help: "The items that two lists share, over all their items. Nulls are left out.",
		Call: func(env *Env, args []datum.Value) datum.Value { return compareSets(env, args, Jaccard) },
	},
	{
		Name: "gds.similarity.overlap", Params: takesTwo, Returns: datum.TypeFloat,
		Help: "The items that two lists share, over those of the shorter. Nulls are left out.",
		Call: func(env *Env, args []datum.Value) datum.Value { return compareSets(env, args, Overlap) },
	},
	{
		Name: "gds.similarity.cosine", Params: takesTwo, Returns: datum.TypeFloat,
		Help: "The cosine of the angle between two vectors, or 0.0 if one is all zeros. A null item counts as zero, here and in the next three.",
		Call: func(env *Env, args []datum.Value) datum.Value { return correlation(env, args, false) },
	},
	{
		Name: "gds.similarity.pearson", Params: takesTwo, Returns: datum.TypeFloat,
		Help: "The correlation of two vectors, or 0.0 if one does not vary.",
		Call: func(env *Env, args []datum.Value) datum.Value { return correlation(env, args, true) },
	},
	{
		Name: "gds.similarity.euclideanDistance", Params: takesTwo, Returns: datum.TypeFloat,
		Help: "The distance between two vectors.",
		Call: func(env *Env, args []datum.Value) datum.Value { return datum.Float(Distance(vectors(env, args))) },
	},
	{
		Name: "gds.similarity.euclidean", Params: takesTwo, Returns: datum.TypeFloat,
		Help: "1 / (1 + their distance).",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return datum.Float(1 / (1 + Distance(vectors(env, args))))
		},
	},
}

func asNodes(env *Env, args []datum.Value) datum.Value {
	vertices := datum.NewItems(env.Mem, args[0].Len())[:0]
	for i, id := range args[0].Items() {
		if id.Kind() != datum.KindInt {
			panic(wrongKind("gds.util.asNodes", "each id", datum.TypeInt, id))
		}
		if vertex := env.Finder.Vertex(id.Int()); !vertex.IsNull() {
			vertices = append(vertices, vertex)
		}
		env.paceItem(i)
	}
	return datum.List(vertices)
}

func compareSets(env *Env, args []datum.Value, compare func(a, b []datum.Value) float64) datum.Value {
	return datum.Float(compare(SortedItems(env, args[0]), SortedItems(env, args[1])))
}

// SortedItems returns those of a list that are not null, in order.
func SortedItems(env *Env, list datum.Value) []datum.Value {
	items := datum.NewItems(env.Mem, list.Len())[:0]
	for _, item := range list.All() {
		if !item.IsNull() {
			items = append(items, item)
		}
	}
	slices.SortFunc(items, func(a, b datum.Value) int {
		env.Spend(1)
		return datum.Order(a, b)
	})
	return items
}

// Jaccard compares two results of SortedItems. Two empty lists are alike.
func Jaccard(a, b []datum.Value) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	common := countCommon(a, b)
	return float64(common) / float64(len(a)+len(b)-common)
}

// Overlap compares two results of SortedItems.
func Overlap(a, b []datum.Value) float64 {
	return float64(countCommon(a, b)) / float64(max(1, min(len(a), len(b))))
}

func countCommon(a, b []datum.Value) (common int) {
	for len(a) > 0 && len(b) > 0 {
		switch order := datum.Order(a[0], b[0]); {
		case order < 0:
			a = a[1:]
		case order > 0:
			b = b[1:]
		default:
			a, b, common = a[1:], b[1:], common+1
		}
	}
	return common
}

func vectors(env *Env, args []datum.Value) (a, b []float64) {
	n := args[0].Len()
	if n != args[1].Len() || n == 0 {
		panic(invalidArgument("the vectors must be of one length and not empty, but have %d and %d items", n, args[1].Len()))
	}
	both := ctx.MakeZero[float64](env.Mem, 2*n)
	for side, list := range args {
		for i, item := range list.All() {
			if item.IsNumber() {
				both[side*n+i] = item.AsFloat()
			} else if !item.IsNull() {
				panic(wrongKind("gds.similarity", "each item", datum.TypeNumber, item))
			}
		}
	}
	env.spendBytes(2 * n * datum.ValueSize)
	return both[:n], both[n:]
}

// Distance is the Euclidean distance between two vectors of one length.
func Distance(a, b []float64) float64 {
	sum := 0.0
	for i, x := range a {
		sum += float64((x - b[i]) * (x - b[i]))
	}
	return math.Sqrt(sum)
}

// Centre takes a vector's mean from each of its items. The first is taken before that, so that equal items give exact zeros.
func Centre(vector []float64) {
	first, sum := vector[0], 0.0
	for _, x := range vector {
		sum += x - first
	}
	for i := range vector {
		vector[i] = vector[i] - first - sum/float64(len(vector))
	}
}

func correlation(env *Env, args []datum.Value, centres bool) datum.Value {
	a, b := vectors(env, args)
	if centres {
		Centre(a)
		Centre(b)
	}
	var ab, aa, bb float64
	for i, x := range a {
		ab, aa, bb = ab+float64(x*b[i]), aa+float64(x*x), bb+float64(b[i]*b[i])
	}
	if aa == 0 || bb == 0 {
		return datum.Float(0)
	}
	return datum.Float(ab / math.Sqrt(aa*bb))
}
