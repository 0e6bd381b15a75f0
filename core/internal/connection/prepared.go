package connection

import (
	"maps"
	"slices"
	"strconv"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/command"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/internal/dialect"
	"github.com/ebbgraph/ebb/core/internal/spelling"
	"github.com/ebbgraph/ebb/core/internal/units"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/plan"
)

// prepared is a statement that a user has asked to keep, by name or by handle.
type prepared struct {
	*cacheEntry
	name, text string
	// arguments is the highest n of a parameter $n.
	arguments int
	portal    *portal // or nil
	isRemoved bool
}

// preparedSet is a connection's prepared statements.
type preparedSet struct {
	named     map[string]*prepared
	handles   map[int64]*prepared
	textBytes int
	portals
}

const (
	mostPrepared      = 10_000
	mostPreparedBytes = 32 << 20
)

func newPreparedSet(parent *ctx.Context) preparedSet {
	return preparedSet{
		named: map[string]*prepared{}, handles: map[int64]*prepared{},
		portals: portals{mem: parent.NewChild("portals", ctx.AllocSet, ctx.SmallSizes)},
	}
}

// add checks a text, and returns it with its plan if it is a query.
func (set *preparedSet) add(c *command.Context, name, text string, parsed ast.Statement) (*prepared, *plan.Statement) {
	if len(set.named)+len(set.handles) >= mostPrepared || set.textBytes+len(text) > mostPreparedBytes {
		panic(fault.New(fault.Limit, "TooManyPrepared", "a connection keeps at most %d prepared statements, of %s in all; deallocate some",
			mostPrepared, units.FormatSize(mostPreparedBytes)))
	}
	p, bound := &prepared{cacheEntry: &cacheEntry{parsed: parsed}, name: name, text: text}, &plan.Statement{}
	if query, isQuery := parsed.(*ast.Query); isQuery {
		bound = command.BindAs(c, "", query) // the privileges that count are those of each run
		p.writes, p.boundIn = planWrites(bound), c.State().Catalog
	}
	for _, parameter := range bound.Parameters {
		n, _ := strconv.Atoi(parameter.Name) // 0 for one with a name
		p.arguments = max(p.arguments, n)
	}
	p.columns = columnNames(bound)
	set.textBytes += len(text)
	return p, bound
}

// remove lets a run that has begun go on.
func (set *preparedSet) remove(p *prepared) {
	set.close(p)
	p.isRemoved = true
	set.textBytes -= len(p.text)
}

func (set *preparedSet) byHandle(handle int64) *prepared {
	if set.handles[handle] == nil {
		panic(database.ProtocolError("UnknownHandle", "no prepared statement has the handle %d", handle))
	}
	return set.handles[handle]
}

func (set *preparedSet) byName(name ast.Name) *prepared {
	if set.named[name.Text] == nil {
		panic(fault.New(fault.Semantic, "PreparedStatementNotFound", "there is no prepared statement named %q%s",
			name.Text, spelling.Hint(name.Text, slices.Sorted(maps.Keys(set.named)))).At(name.Offset))
	}
	return set.named[name.Text]
}

// deallocateNamed takes an empty name for all of them.
func (set *preparedSet) deallocateNamed(name string) {
	for own, p := range set.named {
		if name == "" || own == name {
			set.remove(p)
			delete(set.named, own)
		}
	}
}

func prepareNamed(s *statement, c *ast.Prepare) {
	set := &s.conn.prepared
	if set.named[c.Name.Text] != nil {
		panic(fault.New(fault.Semantic, "PreparedStatementExists", "there is already a prepared statement named %q", c.Name.Text).At(c.Name.Offset))
	}
	var query ast.Statement = c.Query
	if c.Query.SQL == nil {
		command.Bind(s.context(), c.Query) // so that its errors point into this statement's text
		query = dialect.Parse(c.Text, s.Spend)
	}
	set.named[c.Name.Text], _ = set.add(s.context(), c.Name.Text, c.Text, query)
}

// Prepare checks a statement without running it, and gives it a handle.
func (c *Connection) Prepare(request *wire.Request, reply *wire.Reply) {
	c.startJob(request, reply, database.Read, func(s *statement) {
		p, bound := c.prepared.add(s.context(), "", s.text, dialect.Parse(s.text, s.Spend))
		c.manager.lastHandle++
		handle := c.manager.lastHandle
		c.prepared.handles[handle], p.name = p, strconv.FormatInt(handle, 10)
		s.extra = func(reply *wire.Reply) {
			reply.Handle, reply.Columns = handle, p.columns
			for _, parameter := range bound.Parameters {
				reply.Parameters = append(reply.Parameters, parameter.Name)
			}
		}
	})
}

// Deallocate forgets a handle.
func (c *Connection) Deallocate(handle int64) {
	c.prepared.remove(c.prepared.byHandle(handle))
	delete(c.prepared.handles, handle)
}
