package store

import "github.com/ebbgraph/ebb/agtype/datum"

// borrowed makes an Index of a join index's vertices out of one of their table's rows.
type borrowed struct {
	rows      *Index
	joinIndex *JoinIndex
	element   *ElementTable
}

// Borrow returns an index of the vertices of an element table, whose properties
// are the first columns of an index of its rows. The join index must have been refreshed.
func (j *JoinIndex) Borrow(e *ElementTable, rows *Index, properties []string) *Index {
	x := &Index{graph: j.graph, borrowed: &borrowed{rows, j, e}}
	for _, name := range properties {
		x.keys = append(x.keys, j.graph.Key(name))
	}
	return x
}

func (b *borrowed) rowOf(vertex datum.Ref) datum.Ref { return b.joinIndex.rows.get(vertex) }

// vertexFrom passes over any rows that the running statement has added.
func (b *borrowed) vertexFrom(row datum.Ref, way Way) datum.Ref {
	for ; row != NoRef; row = b.rows.Step(row, way) {
		if vertex := b.element.entities.get(row); vertex != NoRef {
			return vertex
		}
	}
	return NoRef
}
