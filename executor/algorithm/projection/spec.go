package projection

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/algorithm/kernel"
)

// Spec says what to read from a graph.
type Spec struct {
	Labels, Types []*Selection
	// Validates refuses an edge that leaves the projected vertices, which is otherwise left out.
	Validates bool
}

// Selection is the vertices of one label, or the edges of one type.
type Selection struct {
	// Name is the one in the projection, and Stored that in the graph, or a star.
	Name, Stored string
	Properties   []*Mapping
	Orientation  Orientation
	Aggregation  Aggregation

	count int // in the graph, once it has been measured
}

// Mapping is a property. Name is the one in the projection, and Key that in the graph.
type Mapping struct {
	Name, Key   string
	Default     datum.Value
	Aggregation Aggregation
}

// Orientation says which way edges lead.
type Orientation uint8

// The orientations.
const (
	Natural Orientation = iota
	Reverse
	Undirected
)

func (s *Selection) storedNames(r *access.Reader) []string {
	if s.Stored == "*" {
		return nil
	}
	return []string{r.Label(s.Stored)}
}

// Size is the most that a projection can come to.
type Size struct {
	Vertices, Arcs int
	// Kept is its bytes, and Passing those that it needs besides while it is made.
	Kept, Passing int
	// Lists is the part of Kept that is the lists in its properties.
	Lists int
}

// Measure fails for a label or a type that the role sees none of. It must come before Read.
func (s *Spec) Measure(w *kernel.Work, r *access.Reader) Size {
	for _, label := range s.Labels {
		label.count = int(r.Count(datum.KindVertex, label.storedNames(r)))
		if label.count == 0 && label.Stored != "*" {
			panic(Invalid("no vertex has the label %q; CALL db.labels() lists those in use", label.Stored))
		}
	}
	for _, t := range s.Types {
		t.count = int(r.Count(datum.KindEdge, t.storedNames(r)))
		if t.count == 0 && t.Stored != "*" {
			panic(Invalid("no edge has the type %q; CALL db.relationshipTypes() lists those in use", t.Stored))
		}
	}
	size := s.size()
	for _, label := range s.Labels {
		size.Lists += label.listBytes(w, r)
	}
	size.Kept += size.Lists
	return size
}

// listBytes reads the properties, since lists such as embeddings may outweigh all the rest.
func (s *Selection) listBytes(w *kernel.Work, r *access.Reader) (bytes int) {
	entities := r.Entities()
	for _, mapping := range s.Properties {
		r.Each(datum.KindVertex, s.storedNames(r), func(vertex datum.Value) {
			mark := w.Mem.Mark()
			value := entities.Property(w.Mem, vertex, mapping.Key)
			if value.IsNull() {
				value = mapping.Default
			}
			bytes += value.PayloadSize()
			w.Mem.Rewind(mark)
		})
	}
	return bytes
}

// Suppose is Measure for a graph that is not there.
func (s *Spec) Suppose(vertices, edges int) Size {
	for _, label := range s.Labels {
		label.count = vertices / len(s.Labels)
	}
	for _, t := range s.Types {
		t.count = edges / len(s.Types)
	}
	return s.size()
}

func (s *Spec) size() (size Size) {
	perVertex, passingEdges := 8+len(s.Labels), 0
	for _, label := range s.Labels {
		size.Vertices += label.count
		perVertex += datum.ValueSize * len(label.Properties)
	}
	for _, t := range s.Types {
		size.Arcs += t.count
		if t.Orientation == Undirected {
			size.Arcs += t.count
		}
		size.Kept += t.count * (4 + 8*len(t.Properties))
		perVertex, passingEdges = perVertex+4, max(passingEdges, t.count*(16+8*len(t.Properties)))
	}
	size.Kept += size.Vertices * perVertex
	size.Passing = 48*size.Vertices + passingEdges
	return size
}

// Cost is that of the views of a projection that has been measured. With several labels, a view may leave some out.
func (s *Spec) Cost(shape Shape) (arcs int, copies bool) {
	for _, t := range s.Types {
		own, isCopied := shape.cost(t.count, t.Orientation == Undirected)
		arcs, copies = arcs+own, copies || isCopied
	}
	return arcs, copies || len(s.Types) != 1 || len(s.Labels) != 1
}
