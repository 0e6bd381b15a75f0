package projection

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/algorithm/kernel"
	"github.com/ebbgraph/ebb/executor/hashtable"
)

// mostNames bounds the labels, the types and the properties of a Builder, each of which costs something for every vertex.
const mostNames = 1000

// Builder gathers a projection from the rows of a query. Its Work's context is an AllocSet.
type Builder struct {
	kernel.Work
	ids     ctx.Vec[uint64] // as kernel.IntKey has them
	numbers hashtable.Table

	labelNames, propertyNames, typeNames []string
	labels                               []ctx.Vec[int32] // the vertices that have each
	properties                           []ctx.Vec[datum.Value]
	types                                []*EdgeList
}

// Find returns the number of a vertex, or kernel.None.
func (b *Builder) Find(id int64) int32 {
	hash := datum.HashInt(id)
	for v, at := b.numbers.Next(hash, b.numbers.Start(hash)); v >= 0; v, at = b.numbers.Next(hash, at) {
		if b.ids.Items()[v] == kernel.IntKey(id) {
			return int32(v)
		}
	}
	return kernel.None
}

// AddVertex adds one that Find has not found.
func (b *Builder) AddVertex(id int64) int32 {
	b.numbers.Insert(b.Mem, datum.HashInt(id), b.ids.Len())
	b.ids.Append(b.Mem, kernel.IntKey(id))
	return int32(b.ids.Len() - 1)
}

// position finds a name in a list, or adds it.
func position(names *[]string, name string) int {
	at := slices.Index(*names, name)
	if at >= 0 {
		return at
	}
	if len(*names) == mostNames {
		panic(fault.New(fault.Limit, "TooManyNames", "a projection may have at most %d each of labels, types and properties", mostNames))
	}
	*names = append(*names, strings.Clone(name))
	return len(*names) - 1
}

// AddLabel gives one to the last vertex.
func (b *Builder) AddLabel(name string) {
	at := position(&b.labelNames, name)
	if at == len(b.labels) {
		b.labels = append(b.labels, ctx.Vec[int32]{})
	}
	b.labels[at].Append(b.Mem, int32(b.ids.Len()-1))
}

// SetVertexProperty gives one to the last vertex.
func (b *Builder) SetVertexProperty(name string, value datum.Value) {
	at := position(&b.propertyNames, name)
	if at == len(b.properties) {
		b.properties = append(b.properties, ctx.Vec[datum.Value]{})
	}
	values := &b.properties[at]
	clear(values.Extend(b.Mem, b.ids.Len()-values.Len()))
	values.Items()[b.ids.Len()-1] = keepNumbers(&b.Work, b.Mem, name, value)
}

// AddEdge adds one, and returns the list that it is the last of.
func (b *Builder) AddEdge(typeName string, from, to int32) *EdgeList {
	at := position(&b.typeNames, typeName)
	if at == len(b.types) {
		b.types = append(b.types, &EdgeList{Name: b.typeNames[at]})
	}
	b.types[at].Add(b.Mem, from, to)
	return b.types[at]
}

// SetEdgeProperty gives one to the last edge of a list.
func (b *Builder) SetEdgeProperty(list *EdgeList, name string, value datum.Value) {
	at := position(&list.columnNames, name)
	if at == len(list.Columns) {
		list.Columns = append(list.Columns, &ListedColumn{Name: list.columnNames[at], Key: list.columnNames[at]})
	}
	list.Set(b.Mem, list.Columns[at], edgeNumber(name, value))
}

// Finish fills a projection. The types that are listed, or with a star all, are undirected.
func (b *Builder) Finish(w *kernel.Work, p *Projection, undirected []string) {
	order := w.Order(b.ids.Items())
	n, numbers := len(order), w.Ints(len(order))
	p.IDs = ctx.Make[int64](p.Mem, n)
	for v, arrival := range order {
		p.IDs[v], numbers[arrival] = int64(b.ids.Items()[arrival]^kernel.IntKey(0)), int32(v)
	}
	for at, name := range b.labelNames {
		has := ctx.MakeZero[bool](p.Mem, n)
		for _, arrival := range b.labels[at].Items() {
			has[numbers[arrival]] = true
		}
		p.Labels = append(p.Labels, Label{name, has})
		w.Tick(n)
	}
	if len(p.Labels) == 0 {
		p.Labels = []Label{{Name: All}}
	}
	for at, name := range b.propertyNames {
		values := ctx.MakeZero[datum.Value](p.Mem, n)
		for arrival, value := range b.properties[at].Items() {
			values[numbers[arrival]] = keepNumbers(w, p.Mem, name, value)
		}
		p.Properties = append(p.Properties, Property{name, values})
	}
	for _, list := range b.types {
		from, to := list.From.Items(), list.To.Items()
		for i := range from {
			from[i], to[i] = numbers[from[i]], numbers[to[i]]
		}
		edges := list.Compress(w, p.Mem, n, slices.Contains(undirected, "*") || slices.Contains(undirected, list.Name), false)
		edges.FromRows, p.Types = true, append(p.Types, edges)
	}
	for _, name := range undirected {
		if name != "*" && p.Type(name) == nil {
			panic(Invalid("undirectedRelationshipTypes has %q, but the rows' types are %q", name, b.typeNames))
		}
	}
}
