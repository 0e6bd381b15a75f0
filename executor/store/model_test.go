package store_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/store"
)

var (
	labelNames = []string{"A", "B", "C"}
	typeNames  = []string{"R", "S"}
)

// entity is a vertex or edge of the model. Its labels and properties are replaced,
// never changed in place, so a shallow copy of the model is a snapshot.
type entity struct {
	value      datum.Value
	labels     []string
	properties map[string]string // as text
	start, end int64
}

func (e entity) isEdge() bool { return e.value.Kind() == datum.KindEdge }

// model is what the graph should hold, by id.
type model map[int64]entity

func (m model) ids(keep func(entity) bool) (ids []int64) {
	for id, e := range m {
		if keep(e) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

func text(v datum.Value) string {
	switch v.Kind() {
	case datum.KindNull:
		return ""
	case datum.KindString:
		return "string " + v.Str()
	case datum.KindList:
		return "list of " + text(v.Items()[0])
	case datum.KindFloat:
		return fmt.Sprint("float ", v.Float())
	case datum.KindBool:
		return fmt.Sprint(v.Bool())
	default:
		return fmt.Sprint(v.Kind(), v.Int())
	}
}

// requireHeldBy reads the graph in every way that it offers.
func (m model) requireHeldBy(t *testing.T, g *store.Graph, scratch *ctx.Context) {
	t.Helper()
	for kind, names := range map[datum.Kind][]string{datum.KindVertex: labelNames, datum.KindEdge: typeNames} {
		for _, selected := range [][]string{nil, names[:1], names[1:2]} {
			want := m.ids(func(e entity) bool {
				return e.value.Kind() == kind && (selected == nil || slices.Contains(e.labels, selected[0]))
			})
			require.Equal(t, want, scan(g, kind, selected), "a scan for %v %v", kind, selected)
			require.Equal(t, int64(len(want)), g.Count(kind, selected), "the count of %v %v", kind, selected)
		}
	}
	links := 0
	for id, want := range m {
		if g.Find(want.value.Kind(), id) != want.value {
			t.Fatalf("%d is not where it was made", id)
		}
		if labels := g.Labels(want.value); !slices.Equal(want.labels, labels) {
			t.Fatalf("%d has the labels %v, want %v", id, labels, want.labels)
		}
		want.requireProperties(t, g, scratch)
		if want.isEdge() {
			if start, end := g.Endpoints(want.value); start.ID() != want.start || end.ID() != want.end {
				t.Fatalf("the edge %d has the wrong ends", id)
			}
		} else {
			links += m.countLinks(t, g, want.value)
		}
	}
	require.Equal(t, 2*len(m.ids(entity.isEdge)), links)
}

func scan(g *store.Graph, kind datum.Kind, names []string) (ids []int64) {
	selector, batch := g.Select(kind, names), make([]datum.Value, 100)
	selector.Refresh()
	for cursor := new(store.Cursor); !cursor.Ended(); {
		for _, found := range batch[:selector.Scan(cursor, batch)] {
			ids = append(ids, found.ID())
		}
	}
	slices.Sort(ids)
	return ids
}

func (e entity) requireProperties(t *testing.T, g *store.Graph, scratch *ctx.Context) {
	got, one := map[string]string{}, make([]datum.Value, 1)
	for _, entry := range g.Properties(scratch, e.value).Entries() {
		key := entry.Key.Str()
		got[key] = text(entry.Value)
		if g.ReadProperty([]datum.Value{e.value}, g.Key(key), one) != 1 || !datum.Same(one[0], entry.Value) {
			t.Fatalf("%d reads differently by the key %s", e.value.ID(), key)
		}
	}
	if !maps.Equal(e.properties, got) {
		t.Fatalf("%d has %v, want %v", e.value.ID(), got, e.properties)
	}
}

// linksOf reads a few at a time, so that the cursor has to keep its place.
func linksOf(g *store.Graph, vertex datum.Ref, side store.Side) (links []store.Link) {
	hop, room := store.Hop{Edges: g.Select(datum.KindEdge, nil), First: side, Last: side}, make([]store.Arc, 3)
	hop.Refresh()
	for cursor := (store.ArcCursor{}); cursor.Vertex == 0; {
		n, _ := hop.Read([]datum.Ref{vertex}, &cursor, room)
		for _, arc := range room[:n] {
			links = append(links, store.Link{Edge: arc.Edge, Other: arc.To})
		}
	}
	return links
}

func (m model) countLinks(t *testing.T, g *store.Graph, vertex datum.Value) (count int) {
	for _, side := range []store.Side{store.Out, store.In} {
		for _, link := range linksOf(g, vertex.Ref(), side) {
			edge := m[g.Edge(link.Edge).ID()]
			near, far := edge.start, edge.end
			if side == store.In {
				near, far = far, near
			}
			if near != vertex.ID() || far != g.Vertex(link.Other).ID() {
				t.Fatalf("%d has a link that is not its own", vertex.ID())
			}
			count++
		}
	}
	return count
}
