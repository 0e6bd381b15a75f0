package bolt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/host/internal/service"
	"github.com/ebbgraph/ebb/lexer"
)

// homeDatabase is Neo4j's default, and stands for mainGraph.
const homeDatabase, mainGraph = "neo4j", "main"

// graphOf also takes Neo4j's database of users and databases for the main graph.
func graphOf(database string) string {
	if database == homeDatabase || database == "system" {
		return mainGraph
	}
	return database
}

// transaction is one that BEGIN has opened, or else that of a single RUN.
type transaction struct {
	isExplicit, readOnly bool
	database             string
	// streams has the results that the client has yet to finish, by qid.
	streams map[int64]*stream
	queries int64
}

type stream struct {
	*service.Result
	hadRecords bool
}

// enter applies the options of a new transaction.
func (c *connection) enter(r *request) error {
	c.transaction = transaction{readOnly: r.readOnly, database: cmp.Or(r.database, homeDatabase), streams: map[int64]*stream{}}
	if r.timeout > 0 {
		c.session.Deadline = time.Now().Add(r.timeout)
	}
	graph := graphOf(c.database)
	if graph == mainGraph && c.graph == mainGraph { // any other may have been dropped
		return nil
	}
	if !c.socket.HasGraph(graph) {
		return databaseNotFound(c.database)
	}
	c.graph = ""
	if err := c.session.Exec("USE " + lexer.QuoteName(graph)); err != nil {
		return err
	}
	c.graph = graph
	return nil
}

func (c *connection) rollBack() {
	c.session.RollBack()
	c.transaction = transaction{}
}

// opened starts the answer to the request that has begun a transaction.
func (c *connection) opened() dictionary {
	if c.version >= version58 {
		return dictionary{"db": c.database}
	}
	return dictionary{}
}

func (c *connection) begin(r *request) (dictionary, error) {
	if err := c.enter(r); err != nil {
		return nil, err
	}
	c.isExplicit = true
	if c.readOnly {
		return c.opened(), c.session.Exec("BEGIN READ ONLY")
	}
	return c.opened(), c.session.Exec("BEGIN")
}

func (c *connection) commit() (dictionary, error) {
	for _, qid := range slices.Sorted(maps.Keys(c.streams)) {
		if _, err := c.pull(&request{tag: discardTag, n: all, qid: qid}); err != nil {
			return nil, err
		}
	}
	if err := c.session.Exec("COMMIT"); err != nil {
		return nil, err
	}
	return dictionary{"bookmark": c.leave()}, nil
}

// leave follows a commit, and returns a bookmark.
func (c *connection) leave() string {
	c.transaction, c.session.Deadline = transaction{}, time.Time{}
	return fmt.Sprintf("ebb:%d", c.server.commits.Add(1))
}

func (c *connection) run(r *request) (dictionary, error) {
	began, metadata := time.Now(), dictionary{"qid": c.queries}
	if !c.isExplicit {
		if err := c.enter(r); err != nil {
			return nil, err
		}
		metadata = c.opened()
	}
	result, err := c.session.Start(client.Statement{Text: r.query, Encoded: r.parameters, Terms: &wire.Terms{ReadOnly: c.readOnly, Managed: true}})
	if err != nil {
		return nil, err
	}
	if result.Kind.Command != "SELECT" {
		c.graph = ""
	}
	c.streams[c.queries] = &stream{Result: result}
	c.queries++
	fields := []any{}
	for _, column := range result.Columns() {
		fields = append(fields, column)
	}
	metadata["fields"], metadata["t_first"] = fields, time.Since(began).Milliseconds()
	return metadata, nil
}

// pull answers PULL and DISCARD.
func (c *connection) pull(r *request) (dictionary, error) {
	began, qid := time.Now(), r.qid
	if qid == all {
		qid = c.queries - 1
	}
	s := c.streams[qid]
	if s == nil || r.n < 1 && r.n != all {
		return nil, violation("%s needs an open result, and an n that is positive or -1", r.name())
	}
	// A statement that writes must run to its end, whether or not its records are wanted.
	isNeeded := r.tag == pullTag || r.n != all || s.Kind.Writes
	for n := int64(0); isNeeded && s.Next(); n++ {
		s.hadRecords = true
		if n == r.n {
			s.Unread()
			return dictionary{"has_more": true}, nil
		}
		if r.tag == pullTag {
			c.packer.record(s.Row(), len(s.Columns()))
			writeMessage(c.out, c.packer.out)
		}
	}
	if err := s.Err(); err != nil {
		return nil, err
	}
	metadata := c.summarize(s, isNeeded)
	metadata["t_last"] = time.Since(began).Milliseconds()
	s.Close()
	delete(c.streams, qid)
	if !c.isExplicit {
		metadata["bookmark"] = c.leave()
	}
	return metadata, nil
}
