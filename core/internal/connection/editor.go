package connection

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/command"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/lexer"
)

// An editor's questions take no lock, so that they are answered while statements run.

// editorContext can bind but not run.
func (c *Connection) editorContext(owner int64) *command.Context {
	idle := &statement{conn: c, ticket: database.Ticket{Connection: c.number, Owner: owner}}
	return &command.Context{Run: &batch.Run{Files: c.files(), Pause: func() {}}, Statement: idle, Shared: c.manager.shared, Parent: c.workers[0].txn.mem}
}

// CheckScript gives each statement the error that it is sure to fail with.
func (c *Connection) CheckScript(statements []wire.Statement, owner int64) {
	c.applyLimits(0)
	command.CheckScript(c.editorContext(owner), statements, c.status() == wire.TransactionFailed)
}

// Names lists what an editor can complete.
func (c *Connection) Names(owner int64) (names []wire.Name) {
	context := c.editorContext(owner)
	state := context.State()
	for _, keyword := range lexer.Keywords() {
		names = append(names, wire.Name{Kind: "keyword", Name: keyword})
	}
	for _, def := range function.All() {
		names = append(names, wire.Name{Kind: "function", Name: def.Name, Signature: def.Signature(), Help: def.Help})
	}
	for _, p := range state.Procedures() {
		names = append(names, wire.Name{Kind: "procedure", Name: p.Name, Signature: p.Signature(), Help: p.Help})
	}
	for _, s := range settingTable {
		names = append(names, wire.Name{Kind: "setting", Name: s.name, Help: s.help})
	}
	// The graph's own names may tell of what a policy hides, or of what another has yet to commit.
	graph, exists := state.Graphs[state.InUse]
	writesBeside := func(t *database.Ticket) bool { return t.Mode == database.Write && t.Connection != c.number }
	if !exists || graph.Schema.Binds(state.Role) || !command.MayRead(context, graph.Graph) || slices.ContainsFunc(c.db.Lock.Holders(), writesBeside) {
		return names
	}
	for _, label := range graph.LabelCounts(datum.KindVertex) {
		names = append(names, wire.Name{Kind: "label", Name: label.Name})
	}
	for _, label := range graph.LabelCounts(datum.KindEdge) {
		names = append(names, wire.Name{Kind: "type", Name: label.Name})
	}
	const mostKeys = 10_000
	for _, key := range graph.KeyNames(mostKeys) {
		names = append(names, wire.Name{Kind: "property", Name: key})
	}
	return names
}
