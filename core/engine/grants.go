package engine

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/store"
)

// showGrants answers SHOW GRANTS.
func (s *statement) showGrants() {
	s.columns = []string{"kind", "name", "column", "role", "privileges", "definition"}
	orNull := func(name string) any {
		if name == "" {
			return nil
		}
		return name
	}
	for _, g := range s.db.catalog.GrantsSeenBy(s.db.role) {
		words := g.Privileges.Words()
		privileges := datum.NewItems(s.Mem, len(words))
		for i, word := range words {
			privileges[i] = datum.String(s.Mem, word)
		}
		s.emitRow(strings.ToLower(g.Kind), g.Name, orNull(g.Column), orNull(g.Grantee), datum.List(privileges), g.Statement())
	}
}

// mayRead is false for a property graph that uses a column which the role may not read.
func (db *database) mayRead(graph *store.Graph) bool {
	joinIndex := graph.JoinIndex()
	return joinIndex == nil || fault.Catch(func() { db.sqlEnvironment().RequirePropertyGraph(joinIndex, fault.Nowhere) }) == nil
}
