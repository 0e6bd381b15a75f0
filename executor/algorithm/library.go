// Package algorithm is the procedures of the graph algorithms, under the names that Neo4j's Graph Data
// Science library gives them. It reads their options, finds or makes a projection, runs a kernel on
// that, and turns the result into rows or writes.
package algorithm

import (
	"fmt"
	"strings"
	"time"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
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

// NewLibrary makes one.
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

// call is one run of a procedure.
type call struct {
	kernel.Work
	*Library
	options
	env       *function.Env
	procedure *function.Procedure
	view      *projection.View

	emit  func(row ...datum.Value) bool
	cells []datum.Value
	// rowMem is for what one row points to.
	rowMem *ctx.Context
	// summary has the columns of a procedure that gives one row.
	summary map[string]any
	lapped  time.Time
}

// newProcedure declares one. Its parameters and its columns are lists of names, whose types follow from those.
func newProcedure(name, params, columns, help string, run func(c *call, args []datum.Value)) *function.Procedure {
	p := &function.Procedure{Name: "gds." + name, Params: declare(params), Columns: declare(columns), Help: help, ReadsGraph: true}
	p.Run = func(env *function.Env, given []datum.Value, emit func(...datum.Value) bool) {
		c := &call{Work: newWork(env, p.Name), Library: env.Projections.(*Library), env: env, procedure: p, emit: emit, lapped: time.Now()}
		defer c.Mem.Delete()
		c.rowMem, c.summary = c.Mem.NewChild("row", ctx.Bump, ctx.SmallSizes), map[string]any{}
		args := make([]datum.Value, len(p.Params))
		copy(args, given)
		run(c, args)
	}
	return p
}

func newWork(env *function.Env, name string) kernel.Work {
	return kernel.Work{Mem: env.Mem.NewChild(name, ctx.Bump, ctx.SmallSizes), Spend: env.Spend}
}

// row gives one, and reports whether more are wanted.
func (c *call) row(cells ...datum.Value) bool {
	c.cells = append(c.cells[:0], cells...)
	more := c.emit(c.cells...)
	c.rowMem.Rewind(ctx.Mark{})
	return more
}

func (c *call) wants(column string) bool {
	for i, own := range c.procedure.Columns {
		if own.Name == column {
			return c.env.Wanted[i]
		}
	}
	return false
}

// note sets columns of the summary, given as their names and values in turn.
//
//go:noinline
func (c *call) note(columns ...any) {
	for i := 0; i < len(columns); i += 2 {
		c.summary[columns[i].(string)] = columns[i+1]
	}
}

// lap adds the time since the last to a column of the summary.
func (c *call) lap(column string) {
	now := time.Now()
	before, _ := c.summary[column].(int)
	c.summary[column], c.lapped = before+int(now.Sub(c.lapped).Milliseconds()), now
}

// summarize gives the summary as a row.
func (c *call) summarize() bool {
	cells := make([]datum.Value, len(c.procedure.Columns))
	for i, column := range c.procedure.Columns {
		cells[i] = valueOf(c.env.Mem, c.summary[column.Name])
		if cells[i].IsNull() && column.Type == datum.TypeInt {
			cells[i] = datum.Int(0)
		}
	}
	return c.row(cells...)
}

// mustFit refuses work at once that would run out of memory later.
func (c *call) mustFit(bytes int) {
	arena := c.Mem.Arena()
	if free := arena.Limit() - arena.Root().TreeBytes(); int64(bytes) > free {
		panic(fault.New(fault.Limit, "MemoryLimitExceeded", "out of memory: %s may need %s, but only %s is free under the memory limit of %s",
			c.procedure.Name, inUnits(bytes), inUnits(int(max(free, 0))), inUnits(int(arena.Limit()))))
	}
}

// inUnits writes a size as the Graph Data Science library does.
func inUnits(bytes int) string {
	units := []string{"Bytes", "KiB", "MiB", "GiB", "TiB"}
	for bytes >= 10<<10 && len(units) > 1 {
		bytes, units = bytes>>10, units[1:]
	}
	return fmt.Sprintf("%d %s", bytes, units[0])
}
