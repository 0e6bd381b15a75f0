package store_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/spill"
	"github.com/ebbgraph/ebb/executor/store"
)

// indexedTables is two tables, and a property graph in which "node" is vertices, and both it and "link" are edges.
// Keys may repeat, be null, or name nothing.
type indexedTables struct {
	*world
	*rand.Rand
	propertyGraph *store.Graph
	txn           *store.Txn
	keys          int
	work          int
}

func newIndexedTables(t *testing.T, seed uint64, keys int) *indexedTables {
	v := &indexedTables{world: newWorld(t), Rand: rand.New(rand.NewPCG(seed, 1)), keys: keys}
	table := func(alias, name string, kind datum.Kind) *store.ElementTable {
		return &store.ElementTable{
			Alias: alias, Table: name, Kind: kind, Labels: []store.ElementLabel{{Name: alias}},
			Properties: []store.ElementProperty{{Name: "shown", Column: "payload"}},
		}
	}
	node, parent, link := table("node", "node", datum.KindVertex), table("parent", "node", datum.KindEdge), table("link", "link", datum.KindEdge)
	end := func(column string) store.End {
		return store.End{Vertices: node, Columns: []string{column}, Referenced: []string{"a"}, Equalities: []*store.Equality{nil}}
	}
	parent.Ends, link.Ends = [2]store.End{end("a"), end("b")}, [2]store.End{end("a"), end("b")}
	v.propertyGraph = store.NewPropertyGraph(v.graphs, "view", v.graph, &store.JoinIndex{Elements: []*store.ElementTable{node, parent, link}})
	v.begin()
	return v
}

func (v *indexedTables) begin() { v.txn = v.graph.Begin(v.undo, spill.NewSpace(v.undo, nil, 4<<20)) }

func (v *indexedTables) refresh() {
	v.propertyGraph.JoinIndex().Refresh(v.txn, func(units int) { v.work += units })
}

func entitiesOf(g *store.Graph, kind datum.Kind, labels ...string) (all []datum.Value) {
	g.Select(kind, labels).Each(func(int) {}, func(entity datum.Value) { all = append(all, entity) })
	return all
}

func (v *indexedTables) set(row datum.Value, column string) {
	value := datum.Int(int64(v.IntN(v.keys)))
	if v.IntN(8) == 0 {
		value = datum.Null
	}
	v.txn.SetProperty([]datum.Value{row}, v.txn.Key(column), []datum.Value{value})
}

func (v *indexedTables) insert(table string) {
	row := v.txn.CreateVertex(v.txn.Class(datum.KindVertex, []string{table}))
	for _, column := range []string{"a", "b", "payload"} {
		v.set(row, column)
	}
}

func (v *indexedTables) write() {
	rows := entitiesOf(v.graph, datum.KindVertex)
	switch choice := v.IntN(8); {
	case choice < 3 || len(rows) == 0:
		v.insert([]string{"node", "link", "other"}[v.IntN(3)])
	case choice < 6:
		v.set(rows[v.IntN(len(rows))], []string{"a", "b", "payload"}[v.IntN(3)])
	default:
		v.txn.Delete(rows[v.IntN(len(rows))].Ref())
	}
}

// hop is an edge with its ends, each as its row's number and payload.
type hop struct {
	label string
	parts [3][2]datum.Value
}

func (v *indexedTables) check() {
	describe := func(g *store.Graph, key string, entities ...datum.Value) (parts [3][2]datum.Value) {
		values := make([]datum.Value, len(entities))
		require.Equal(v.t, len(entities), g.ReadProperty(entities, g.Key(key), values))
		for i, entity := range entities {
			require.Equal(v.t, entity, g.Find(entity.Kind(), entity.ID()))
			parts[i] = [2]datum.Value{datum.Int(entity.ID() & 0xffffffff), values[i]}
		}
		return parts
	}
	joins := func(row datum.Value, column string, node datum.Value) bool {
		return datum.Equal(v.graph.Property(nil, row, column), v.graph.Property(nil, node, "a")) == datum.True
	}
	want, got, nodes := map[hop]int{}, map[hop]int{}, entitiesOf(v.graph, datum.KindVertex, "node")
	for label, table := range map[string]string{"parent": "node", "link": "link"} {
		for _, row := range entitiesOf(v.graph, datum.KindVertex, table) {
			for _, from := range nodes {
				for i := 0; i < len(nodes) && joins(row, "a", from); i++ {
					if joins(row, "b", nodes[i]) {
						want[hop{label, describe(v.graph, "payload", from, row, nodes[i])}]++
					}
				}
			}
		}
	}
	vertices := entitiesOf(v.propertyGraph, datum.KindVertex)
	for _, from := range vertices {
		for _, link := range linksOf(v.propertyGraph, from.Ref(), store.Out) {
			edge := v.propertyGraph.Edge(link.Edge)
			got[hop{v.propertyGraph.Labels(edge)[0], describe(v.propertyGraph, "shown", from, edge, v.propertyGraph.Vertex(link.Other))}]++
		}
	}
	require.Len(v.t, vertices, len(nodes))
	require.Equal(v.t, want, got)
}

func TestJoinIndexFollowsItsTables(t *testing.T) {
	for seed := range uint64(10) {
		v := newIndexedTables(t, seed, 4+2*int(seed))
		var savepoint store.Position
		for range 150 {
			for range v.IntN([]int{2, 2, 5, 90}[v.IntN(4)]) {
				v.write()
			}
			v.arena.FailAt(1, true) // no ending may need memory
			switch v.IntN(7) {
			case 0, 1:
				v.txn.Commit(nil)
				v.begin()
				savepoint = 0
			case 2:
				v.txn.Rollback(nil)
				v.begin()
				savepoint = 0
			case 3:
				v.txn.RollBackTo(savepoint, nil)
			case 4:
				savepoint = v.txn.Now()
			}
			v.arena.FailAt(v.IntN(8), false)
			if v.IntN(3) > 0 && !refused(v.refresh) {
				v.check()
			}
			v.arena.FailAt(0, false)
		}
		v.close()
	}
}

func TestJoinIndexCatchesUpWithoutRebuilding(t *testing.T) {
	const rows = 5000
	v := newIndexedTables(t, 1, rows)
	defer v.close()
	for i := range int64(rows) {
		row := []datum.Value{v.txn.CreateVertex(v.txn.Class(datum.KindVertex, []string{"node"}))}
		v.txn.SetProperty(row, v.txn.Key("a"), []datum.Value{datum.Int(i)})
		v.txn.SetProperty(row, v.txn.Key("b"), []datum.Value{datum.Int(i / 2)})
	}
	v.refresh()
	require.Greater(t, v.work, rows)
	for range 50 {
		v.insert("link")
		v.txn.Commit(nil)
		v.begin()
		v.work = 0
		v.refresh()
		require.Less(t, v.work, 50)
	}
}
