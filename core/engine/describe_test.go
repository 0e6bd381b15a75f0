package engine_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/wire"
)

func TestCheckingAScriptFindsOnlyWhatMustFail(t *testing.T) {
	s := newSubject(t)
	s.must("CREATE TABLE t (a int)")
	for script, want := range map[string][]bool{
		"CREATE (:A); CRATE (:B); RETURN 1":                                                 {false, true, false},
		"CREATE GRAPH g; USE g; RETURN missing; EXPLAIN RETURN nope(1)":                     {false, false, true, true},
		"INSERT INTO t VALUES (1); BEGIN; SELECT b FROM t":                                  {false, false, true},
		"ALTER TABLE t ADD COLUMN b int; SELECT b FROM t; SELECT FROM FROM":                 {false, false, true},
		"IMPORT {tables: 'u.csv'}; SELECT * FROM u":                                         {false, false},
		"ROLLBACK; SELECT * FROM dropped":                                                   {false, false},
		"SELECT create_graph('g'); SELECT * FROM cypher('g', $$ RETURN 1 $$) AS (a agtype)": {false, false},
	} {
		var failing []bool
		for _, statement := range s.send(wire.Request{Op: wire.OpSplit, Text: script, Check: true}).Statements {
			failing = append(failing, statement.Error != nil)
		}
		require.Equal(t, want, failing, script)
	}
}

func TestAQueryNamesTheGraphsThatItReads(t *testing.T) {
	s := newSubject(t)
	graphs := func(text string) []wire.GraphName {
		reply := s.send(wire.Request{Op: wire.OpStart, Text: text, NameGraphs: true})
		require.True(t, reply.Done, reply.Error)
		return reply.Graphs
	}
	const fromOther = "SELECT * FROM cypher('other', $$ MATCH (n) RETURN n $$) AS (n agtype)"
	s.must("CREATE GRAPH other")
	require.Len(t, graphs(fromOther), 1, "before there is any table")
	s.must("CREATE TABLE t (a int)")
	require.Equal(t, "main", graphs("MATCH (n) RETURN n")[0].Name)
	require.Empty(t, graphs("SELECT * FROM t"))
	first := graphs(fromOther)
	require.Len(t, first, 1)
	require.Equal(t, "other", first[0].Name)
	require.Equal(t, first, graphs(fromOther))
	s.must("DROP GRAPH other")
	s.must("CREATE GRAPH other")
	require.NotEqual(t, first, graphs(fromOther))
}

func TestReportsRunWithTheLimitBelowTheData(t *testing.T) {
	s := newSubject(t)
	s.must("UNWIND range(1, 10000) AS i CREATE ({k: i * 1.5, m: i})")
	s.must("SET memory_limit = '64kB'")
	for _, text := range []string{"SHOW ALL", "SHOW GRAPHS", "SHOW TABLES", "SHOW INDEXES", "CALL ebb.schema()", "CALL ebb.memory()"} {
		s.must(text)
		refusal := s.send(wire.Request{Op: wire.OpStart, Text: "CREATE ({s: 'more'})"}).Error
		require.Equal(t, "MemoryLimitExceeded", refusal.Code, text)
	}
}

func TestTheSchemaListsVerticesWithNoLabel(t *testing.T) {
	s := newSubject(t)
	s.must("CREATE (n:A {relabelled: true}) REMOVE n:A")
	reply := s.send(wire.Request{Op: wire.OpStart, Text: "CALL ebb.schema() YIELD label, count, properties WHERE label IS NULL RETURN count, properties"})
	require.Equal(t, binaryForm(t, []any{2, []any{"m", "relabelled"}}), reply.Rows)
}
