package parser

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/lexer"
)

// What other engines have and Ebb lacks is recognised here, so that the error can name it.

// foreignStatements lists first words, with commas between the ways to start.
var foreignStatements = [...]struct{ starts, message string }{
	{"CREATE BTREE", "BTREE indexes are no longer Cypher; use CREATE INDEX"},
	{"CREATE UNIQUE INDEX", "CREATE UNIQUE INDEX is not supported; use CREATE CONSTRAINT ... IS UNIQUE"},
	{"CREATE UNIQUE", "CREATE UNIQUE is no longer Cypher; use MERGE"},
	{"CREATE USER,DROP USER,SHOW USERS,DENY", "users and DENY are not supported; use roles, with policies for graphs and GRANT for tables"},
	{
		"CREATE DATABASE,DROP DATABASE,SHOW DATABASE,SHOW DATABASES",
		"several databases are not supported; use CREATE GRAPH, DROP GRAPH and SHOW GRAPHS",
	},
	{"USING PERIODIC", "USING PERIODIC COMMIT is no longer Cypher; leave it out, or use CALL { ... } IN TRANSACTIONS"},
}

func (p *parser) refuseForeignStatement() {
	switch {
	case p.kind == lexer.Colon && p.peek(1).kind == lexer.Word:
		panic(unsupported(p.offset(), "commands of Neo4j's browser and shell, such as :%.40s, are not supported", p.textOf(p.peek(1))))
	case p.kind != lexer.Word, p.keyword == lexer.Match, p.keyword == lexer.Return:
		return
	case p.keyword != lexer.NoKeyword && (p.peek(1).kind != lexer.Word || p.peek(2).kind == lexer.Equal):
		return // as in CREATE index = ()
	}
	for _, foreign := range foreignStatements {
		for start := range strings.SplitSeq(foreign.starts, ",") {
			if p.spells(0, start) {
				panic(unsupported(p.offset(), "%s", foreign.message))
			}
		}
	}
}

func unsupported(offset int, format string, args ...any) *fault.Error {
	return syntaxErrorCoded("UnsupportedFeature", offset, format, args...)
}
