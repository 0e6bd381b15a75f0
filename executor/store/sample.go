package store

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
)

// Sample reads one property of a few entities, spread over those with some
// labels, and returns how many had it and how many distinct values they had.
func (g *Graph) Sample(kind datum.Kind, labels []string, name string) (sampled, distinct int) {
	const size = 64
	var hashes [size]uint32
	selector, key := g.Select(kind, labels), g.Key(name)
	selector.Refresh()
	tables := selector.tables[:min(len(selector.tables), size)]
	for _, t := range tables {
		groups, share := t.groups.Items(), size/len(tables)
		if len(groups) == 0 {
			continue
		}
		rows := (len(groups)-1)*GroupRows + g.groups[groups[len(groups)-1]].used
		// An odd stride does not fall in step with the commonest periods in data.
		for at, stride := 0, (rows+share-1)/share|1; at < rows; at += stride {
			ref := datum.Ref(groups[at/GroupRows])<<groupShift | datum.Ref(at%GroupRows)
			if grp, row := g.locate(ref); row < grp.used && selector.Picks(ref) {
				if value := g.PropertyAt(ref, key); !value.IsNull() {
					hashes[sampled] = datum.Hash(value)
					sampled++
				}
			}
		}
	}
	slices.Sort(hashes[:sampled])
	return sampled, len(slices.Compact(hashes[:sampled]))
}

// DegreeSums describes the edges of some types on one side of the vertices that have some labels.
type DegreeSums struct {
	// Vertices is the size of the row groups in which any vertex has such an edge.
	Vertices float64
	// Edges is the sum of the vertices' degrees, and Squares that of their squares.
	Edges, Squares float64
}

// SumDegrees adds up what the adjacencies keep, over a bounded number of row groups. It errs
// high where labels share a table or types an adjacency.
func (g *Graph) SumDegrees(labels, types []string, side Side) (sums DegreeSums) {
	const mostGroups = 256 // of each table
	vertices, hop := g.Select(datum.KindVertex, labels), Hop{Edges: g.Select(datum.KindEdge, types)}
	vertices.Refresh()
	hop.Refresh()
	for _, t := range vertices.tables {
		groups := t.groups.Items()
		stride := len(groups)/mostGroups + 1
		for at := 0; at < len(groups); at += stride {
			grp, share, before := &g.groups[groups[at]], float64(min(stride, len(groups)-at)), sums.Edges
			for _, a := range grp.adjacency[side&1].Items() {
				if hop.reads(&a, 0) {
					sums.Edges, sums.Squares = sums.Edges+share*float64(a.count), sums.Squares+share*float64(a.squares)
				}
				if a.edgeType == hop.Edges.only {
					break
				}
			}
			if sums.Edges > before {
				sums.Vertices += share * float64(grp.taken)
			}
		}
	}
	return sums
}

// HasMixedTypes reports whether any vertex has had to keep several types of edge in one list.
func (g *Graph) HasMixedTypes() bool { return g.hasMixed }
