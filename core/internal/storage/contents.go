package storage

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/store"
)

// Contents is all that a file holds of a database.
type Contents struct {
	Graphs []Graph // in order of name
	// Schema is in an order in which it can be run.
	Schema   []Definition
	Counters []Counter
}

// Graph is a graph with its name.
type Graph struct {
	Name string
	*store.Graph
}

// Definition is the statement that makes one object of the schema.
type Definition struct {
	// Graph is the one to run it in, or empty if that does not matter.
	Graph string
	// Name is the object's, where the text may leave that to the engine.
	Name string
	Text string
	// Index is nil but for an index that has an image.
	Index Imaged
}

// Counter is a number that belongs to the schema and moves with the data.
type Counter struct {
	Name  string
	Value *int64
}

func (c *Contents) footprint() (bytes int64) {
	for _, graph := range c.Graphs {
		bytes += graph.Footprint()
	}
	return bytes
}

// kept is enough of what a file holds to tell what a commit adds to it.
type kept struct {
	contents *Contents
	// homes has, for each graph, its tables. Ids above a table's last are of new entities.
	homes    map[*store.Graph][]keptHome
	counters map[string]int64
}

type keptHome struct {
	assignedAt int
	lastID     int64
}

// update follows a commit of the transactions.
func (k *kept) update(contents *Contents, txns []*store.Txn) {
	if k.contents != contents {
		before := k.homes
		k.contents, k.homes, k.counters = contents, map[*store.Graph][]keptHome{}, map[string]int64{}
		for _, graph := range contents.Graphs {
			k.homes[graph.Graph] = before[graph.Graph]
		}
	}
	for _, graph := range contents.Graphs {
		if homes := k.homes[graph.Graph]; homes == nil || writerOf(graph.Graph, txns) != nil {
			homes = homes[:0]
			for number := range graph.Homes() {
				home := graph.Home(number)
				homes = append(homes, keptHome{home.AssignedAt, home.LastID})
			}
			k.homes[graph.Graph] = homes
		}
	}
	for _, counter := range contents.Counters {
		k.counters[counter.Name] = *counter.Value
	}
}

// writerOf returns the transaction that has written to a graph, or nil.
func writerOf(graph *store.Graph, txns []*store.Txn) *store.Txn {
	if at := slices.IndexFunc(txns, func(t *store.Txn) bool { return t.Graph() == graph && t.HasWritten() }); at >= 0 {
		return txns[at]
	}
	return nil
}
