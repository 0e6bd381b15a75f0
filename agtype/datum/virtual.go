package datum

import "github.com/ebbgraph/ebb/ctx"

// A virtual entity is a vertex or an edge that is in no graph, such as one of a schema's diagram. To the engine it is
// the map of its properties, with one more child, which is a list of its id, its label and, for an edge, its two ends.
// A result has it as an entity. Like one, it cannot be stored.
const virtualBit = packedBit << 1

// Virtual makes a virtual vertex or, given its two virtual ends, an edge.
func Virtual(mem *ctx.Context, id int64, label string, properties Value, ends ...Value) Value {
	identity := List(append(append(NewItems(mem, 2+len(ends))[:0], Int(id), String(mem, label)), ends...))
	children := append(append(NewItems(mem, 2*properties.Len()+1)[:0], properties.children()...), identity)
	v := pointing(KindMap, ctx.AddressOf(children)-headerSize, properties.Len())
	v.meta |= virtualBit
	*v.header() = header{size: headerSize, depth: 1, hasEntities: true}.with(children)
	return v
}

// IsVirtual reports whether v is a virtual entity.
func (v Value) IsVirtual() bool { return uint16(v.meta) == virtualBit|uint16(KindMap) }

// Identity views a virtual entity's id, label and any ends.
func (v Value) Identity() []Value { return v.children()[2*v.Len()].Items() }

// standIn gives an entity, and the means to read it, for writing a virtual one.
func (v Value) standIn() (Value, Entities) {
	kind := KindVertex
	if len(v.Identity()) > 2 {
		kind = KindEdge
	}
	return Entity(kind, v.Identity()[0].Int(), 0), virtualEntity{v}
}

type virtualEntity struct{ Value }

func (e virtualEntity) Labels(Value) []string { return []string{e.Identity()[1].Str()} }

func (e virtualEntity) Properties(*ctx.Context, Value) Value {
	return pointing(KindMap, e.payload(), e.Len())
}

func (e virtualEntity) Property(_ *ctx.Context, _ Value, key string) Value {
	v, _ := e.Get(key)
	return v
}

func (e virtualEntity) Endpoints(Value) (start, end Value) {
	start, _ = e.Identity()[2].standIn()
	end, _ = e.Identity()[3].standIn()
	return start, end
}

func (virtualEntity) Deleted(Value) bool { return false }
