// Package algorithm is the procedures of the graph algorithms, under the names that Neo4j's Graph Data
// Science library gives them. It reads their options, finds or makes a projection, runs a kernel on
// that, and turns the result into rows or writes.
package algorithm

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/algorithm/kernel"
	"github.com/ebbgraph/ebb/executor/algorithm/projection"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
)

// Host is the database, as the running statement has it.
type Host interface {
	Contexts() *projection.Contexts
	// Projections lists those of every role and graph, by name.
	Projections() []*projection.Projection
	// Replace changes the catalog as part of the transaction. Either may be nil.
	Replace(old, next *projection.Projection)
	// GraphName names the graph that is being read.
	GraphName() string
	// Query runs a Cypher query that only reads, as a role.
	Query(text, role string, params datum.Value, take func(names []string, columns []batch.Vector, n int))
}

// Library is the algorithms of one database. It implements function.Projections.
type Library struct {
	host Host
	// gatherings has those of the aggregates that are under way, by the number in their states.
	gatherings    map[int64]*gathering
	lastGathering int64
}

// NewLibrary makes the Library of a database.
func NewLibrary(host Host) *Library { return &Library{host: host, gatherings: map[int64]*gathering{}} }

func readerOf(env *function.Env) *access.Reader { return env.Finder.(*access.Reader) }

// isOwn tells the projections that a statement can name: those that its role made of its graph.
func isOwn(env *function.Env, p *projection.Projection) bool {
	return p.Role == env.Role && p.GraphSerial == readerOf(env).GraphSerial()
}

func (l *Library) find(env *function.Env, name string) *projection.Projection {
	for _, p := range l.host.Projections() {
		if p.Name == name && isOwn(env, p) {
			return p
		}
	}
	return nil
}

func (l *Library) mustFind(env *function.Env, name datum.Value) *projection.Projection {
	p := l.find(env, nameOf(name))
	if p == nil {
		panic(fault.New(fault.Semantic, "ProjectionNotFound",
			"there is no projection named %q; make it with gds.graph.project. Each belongs to one role and one graph, and no file keeps it", name.Str()))
	}
	return p
}

func nameOf(name datum.Value) string {
	if name.Kind() != datum.KindString || strings.TrimSpace(name.Str()) == "" {
		panic(projection.Invalid("a projection's name must be a string that is not blank"))
	}
	return name.Str()
}

func (l *Library) mustBeNew(env *function.Env, name datum.Value) {
	if l.find(env, nameOf(name)) != nil {
		panic(fault.New(fault.Semantic, "AlreadyExists", "there is already a projection named %q; gds.graph.drop drops it", name.Str()))
	}
}

// start begins a projection, which is freed with the transaction unless it is put in the catalog.
func (l *Library) start(env *function.Env, name datum.Value) *projection.Projection {
	l.mustBeNew(env, name)
	p := l.host.Contexts().New(strings.Clone(name.Str()))
	p.Role, p.GraphName, p.GraphSerial = env.Role, l.host.GraphName(), readerOf(env).GraphSerial()
	p.Created, p.Modified = env.StartedAt, env.StartedAt
	return p
}

// Exists implements function.Projections.
func (l *Library) Exists(env *function.Env, name string) bool { return l.find(env, name) != nil }

// NodeProperty implements function.Projections.
func (l *Library) NodeProperty(env *function.Env, args []datum.Value) datum.Value {
	p := l.mustFind(env, args[0])
	values, v := p.Values(args[2].Str()), projection.Number(p.IDs, idOf("nodeId", args[1]))
	if v == kernel.None {
		return datum.Null
	}
	if len(args) > 3 && args[3].Str() != "*" {
		if has := p.Label(args[3].Str()).Has; has != nil && !has[v] {
			return datum.Null
		}
	}
	return values[v]
}
