package pgwire

import (
	"strings"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/ebbgraph/ebb/lexer"
)

// query answers a simple query, which is a script whose statements succeed or fail as one.
func (c *connection) query(m message) error {
	var query pgproto3.Query
	if err := m.decode(&query); err != nil {
		return err
	}
	c.dropStatement("")
	c.dropPortal("")
	script := lexer.Split(query.String)
	if len(script) == 0 {
		c.send(&pgproto3.EmptyQueryResponse{})
		return c.commitImplicit()
	}
	for i, part := range script {
		s := &statement{source: query.String, Statement: part}
		if err := c.runSimple(s, i == len(script)-1); err != nil {
			return s.locate(err)
		}
	}
	return nil
}

func (c *connection) runSimple(s *statement, isLast bool) error {
	// Most statements can just be run. What kind one is matters only if there are others to think of.
	isCopy := strings.EqualFold(s.Text[:min(len("COPY"), len(s.Text))], "COPY")
	if (!isLast || isCopy) && c.session.Transaction() == "" || len(c.portals) > 0 {
		if err := c.analyze(s, nil); err != nil {
			return err
		}
		s.kind.Types, s.kind.ParameterTypes = nil, nil
	}
	p := &portal{statement: s, describesRows: true}
	defer p.close()
	tag, err := c.run(p, 0, !isLast)
	if err == nil && isLast {
		err = c.commitImplicit() // before the tag, so that a client gets that or an error, and not both
	}
	if err == nil {
		c.send(&pgproto3.CommandComplete{CommandTag: []byte(tag)})
	}
	return err
}
