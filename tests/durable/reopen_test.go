package durable

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"sort"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/tests/harness"
)

// Some of these fail, by a constraint or for want of a savepoint, which is part of the test.
var randomStatements = []string{
	"UNWIND range(1, #) AS i CREATE (:A {k: i, s: 'a' + toString(i)})",
	"UNWIND range(1, # * 40) AS i CREATE (:B:A {k: i % 7})",
	"CREATE ({k: #, rare#: [#, {x: 1.5}]})-[:R# {k: #}]->(:L#)",
	"MATCH (a {k: #}) WITH a LIMIT 5 MATCH (b:A) WITH a, b LIMIT 40 CREATE (a)-[:R {k: id(b) % 5}]->(b), (a)-[:S]->(a)",
	"MERGE (n:M {k: #}) ON MATCH SET n.seen = coalesce(n.seen, 0) + 1",
	"MATCH (n) WHERE id(n) % 30 < # SET n.k = id(n) % 11, n.t = date('2024-01-01') + duration({days: #})",
	"MATCH (n:A) WHERE id(n) % 30 = # SET n = {other: 'x#'}",
	"MATCH (n) WHERE id(n) % 30 < # REMOVE n.s, n.rare#",
	"MATCH (n) WHERE id(n) % 30 = # SET n:X:L# REMOVE n:A",
	"MATCH ()-[r]->() WHERE id(r) % 30 < # SET r.w = toString(#)",
	"MATCH ()-[r]->() WHERE id(r) % 30 = # DELETE r",
	"MATCH (n) WHERE id(n) % 30 < # SET n:Doomed, n.k = 0 WITH n DETACH DELETE n",
	"MATCH (n {k: #}) DELETE n",
	"CREATE (n:Fleeting {k: #})-[r:Fleeting]->(m) DELETE r, n",
	"MATCH (n:M) UNWIND range(1, 300) AS i SET n.hot = [i, 'again']",
	"UNWIND [1, 0] AS i CREATE (:Failing# {k: 1 / i})",
	"CREATE INDEX FOR (n:A) ON (n.k)", "DROP INDEX A_k_index",
	"CREATE CONSTRAINT one FOR (n:M) REQUIRE n.k IS UNIQUE", "DROP CONSTRAINT one",
	"CREATE GENERATED twice FOR (n:M) ON (n.twice) AS (n.k * 2) STORED", "DROP GENERATED twice",
	"CREATE TRIGGER audit FOR (n:M) AFTER UPDATE DEFERRED EXECUTE { CREATE (:Audit {k: old.k}) }", "DROP TRIGGER audit",
	"CREATE CONSTRAINT keyed FOR (n:B) REQUIRE n.k IS :: INTEGER | LIST<STRING NOT NULL>", "DROP CONSTRAINT keyed",
	"CREATE CONSTRAINT FOR (n:Audit) REQUIRE n.k IS NODE KEY", "DROP CONSTRAINT Audit_k_key",
	"CREATE TEXT INDEX words FOR (n:A) ON (n.s) OPTIONS {}", "DROP INDEX words", "CREATE LOOKUP INDEX FOR (n) ON EACH labels(n)",
	"UNWIND range(1, 30) AS i CALL (i) { CREATE (:$('Batch' + i % #) {k: 9 / (i - #)})-[:R]->(:A {k: i}) } IN TRANSACTIONS OF 4 ROWS",
	"MATCH (n) WITH n LIMIT 40 CALL (n) { SET n.s = 'b' + 1 / (id(n) % #) MERGE (:M {k: id(n) % 7}) } IN TRANSACTIONS OF 3 ROWS ON ERROR CONTINUE",
	"MATCH (n) WHERE id(n) % 30 < # WITH n LIMIT 20 UNWIND [1, 2] AS again CALL (n) { DELETE n CREATE (:A {s: 'new'}) } IN TRANSACTIONS OF 3 ROWS ON ERROR CONTINUE",
	"CALL apoc.periodic.iterate('MATCH (n:A) RETURN n LIMIT 20', 'SET n.k = 1 / (id(n) % #) DETACH DELETE n', {batchSize: 3})",
	"CREATE ROLE r#", "DROP ROLE r#",
	"CREATE GRAPH g", "USE g", "USE main", "DROP GRAPH g", "DROP GRAPH main",
	"BEGIN", "BEGIN", "SAVEPOINT s", "SAVEPOINT s", "ROLLBACK TO s", "ROLLBACK TO s", "COMMIT", "COMMIT", "COMMIT", "ROLLBACK",
}

var randomSQL = []string{
	"CREATE TABLE a (id serial PRIMARY KEY, s text DEFAULT 'it''s', n numeric(6, 2) CHECK (n >= 0), at timestamptz)",
	"CREATE TABLE b (id int GENERATED ALWAYS AS IDENTITY (START 10 INCREMENT 5) PRIMARY KEY, a int REFERENCES a ON DELETE CASCADE, k int, twice int GENERATED ALWAYS AS (k * 2) STORED)",
	"CREATE TABLE a_id_seq (x int)", "DROP TABLE a_id_seq", "CREATE TABLE c AS SELECT id, s, ARRAY[id] AS list, id / 2.0 AS half FROM a",
	"INSERT INTO a (n, at) SELECT i, '2024-05-01 12:00+02' FROM generate_series(1, #) AS i", "INSERT INTO b (a, k) SELECT id, # FROM a",
	"INSERT INTO a (n) VALUES (#), (-1)", "UPDATE a SET s = s || '#' WHERE id % 3 = 0", "UPDATE b SET k = #", "DELETE FROM a WHERE id % 30 < #",
	"TRUNCATE b", "DROP TABLE a CASCADE", "DROP TABLE b CASCADE", "DROP TABLE c", "SELECT setval('a_id_seq', 1000 + #)",
	"ALTER TABLE a ADD COLUMN k text DEFAULT 'x#'", "ALTER TABLE a ADD COLUMN b int REFERENCES b", "ALTER TABLE b ADD COLUMN more serial",
	"ALTER TABLE a DROP COLUMN k CASCADE", "ALTER TABLE b DROP COLUMN k CASCADE", "ALTER TABLE b DROP COLUMN more CASCADE",
	"ALTER TABLE a DROP CONSTRAINT a_pkey CASCADE", "ALTER TABLE b DROP CONSTRAINT b_a_fkey", "ALTER TABLE a ADD UNIQUE (id)",
	"ALTER TABLE a ALTER n SET DEFAULT nextval('b_id_seq')", "ALTER TABLE b ALTER k SET DEFAULT nextval('a_id_seq')", "ALTER TABLE a ALTER s SET NOT NULL",
	"CREATE ROLE r", "DROP ROLE r", "GRANT SELECT, DELETE ON a TO r, PUBLIC", "GRANT INSERT (k), UPDATE (k, a) ON b TO PUBLIC",
	"GRANT USAGE ON ALL SEQUENCES IN SCHEMA public TO r", "REVOKE SELECT, UPDATE ON ALL TABLES IN SCHEMA public FROM PUBLIC",
	"CREATE UNIQUE INDEX by_id ON a (id)", "DROP INDEX by_id",
	"CREATE OR REPLACE PROPERTY GRAPH view1 VERTEX TABLES (a, b) EDGE TABLES (b AS owns SOURCE KEY (a) REFERENCES a (id) DESTINATION KEY (id) REFERENCES b (id))",
	"CREATE PROPERTY GRAPH view2 VERTEX TABLES (a LABEL thing PROPERTIES (id, upper(s) AS loud), a AS other) EDGE TABLES (b SOURCE a DESTINATION other)",
	"DROP PROPERTY GRAPH view1", "BEGIN", "SAVEPOINT s", "ROLLBACK TO s", "COMMIT", "COMMIT", "ROLLBACK",
}

func TestRandomWorkSurvivesReopening(t *testing.T) {
	t.Run("Cypher", func(t *testing.T) { workAtRandom(t, randomStatements) })
	t.Run("SQL", func(t *testing.T) { workAtRandom(t, randomSQL) })
}

func workAtRandom(t *testing.T, statements []string) {
	for seed := range harness.Size(15, 300) {
		random, d := rand.New(rand.NewPCG(uint64(seed), 1)), &disk{}
		var script []string
		want := dumpOf(t, nil)
		for range 4 {
			db := openNative(t, d)
			same(t, want, dump(db), "seed ", seed, "\n", strings.Join(script, ";\n"))
			for range 40 {
				text := statements[random.IntN(len(statements))]
				text = strings.ReplaceAll(text, "#", fmt.Sprint(random.IntN(30)))
				if failure := try(t, db, text); failure != nil {
					require.NotContains(t, []string{"InternalError", "FileError"}, failure.Class, "%s: %s", text, failure.Message)
					require.NotContains(t, []string{"UnexpectedSyntax", "UnstorableSchema"}, failure.Code, "%s: %s\n%s", text, failure.Message, strings.Join(script, ";\n"))
				} else {
					script = append(script, text)
				}
			}
			db.Query("ROLLBACK")
			want = dump(db)
			d = diskWith(d.content) // as if it were killed
			require.NoError(t, db.Conn.Close())
		}
		same(t, want, dumpOf(t, d.content), "seed ", seed, "\n", strings.Join(script, ";\n"))
	}
}

func TestValuesComeBackExactly(t *testing.T) {
	d := &disk{}
	db := open(t, d)
	for _, value := range []string{
		"-9223372036854775807 - 1", "9223372036854775807", "-0.0", "0.0 / 0", "1.0 / 0", "5e-324", "''", "'\\u0000\\uFEFF😀'",
		"'NaN'::numeric", "'-0.000'::numeric", "'1e900'::numeric", "'1e-900'::numeric", "[]", "{}", "[null, {a: null, ``: [[]]}]",
		"point({x: 1e-320, y: -1.5})", "[point({longitude: -180, latitude: 90, height: 1e300})]",
		"date('-999999999-01-01')", "date('+999999999-12-31')", "date('0001-01-01')", "localtime('23:59:59.999999999')", "time('00:00-18:00')",
		"localdatetime('+999999999-12-31T23:59:59.999999999')", "datetime('1800-01-01T00:00[Europe/Stockholm]')",
		"datetime('2024-10-27T02:30+01:00[Europe/Paris]')", "datetime('2024-10-27T02:30+02:00[Europe/Paris]')", "datetime('2024-01-01T00:00[UTC]')",
		"duration({months: -13, days: 5, nanoseconds: -1})", "duration({seconds: 9223372036854775807})", "duration({seconds: -9223372036854775807})",
		"duration('PT0S')",
		"reduce(deep = [], i IN range(2, 200) | [deep])", "reduce(s = 'é', i IN range(1, 18) | s + s)",
	} {
		if failure := try(t, db, "CREATE ({v: "+value+"})"); failure != nil {
			t.Errorf("%s: %s", value, failure.Message)
		}
	}
	const read = "MATCH (n) RETURN n.v ORDER BY id(n)"
	assert.Equal(t, db.Texts(read), open(t, diskWith(d.content)).Texts(read))
}

// Numerics and temporals are kept as text, so whatever arithmetic can make must parse again.
func TestComputedValuesComeBack(t *testing.T) {
	d, random := &disk{}, rand.New(rand.NewPCG(3, 4))
	db := openNative(t, d)
	defer db.Conn.Close()
	forms := []string{
		"duration({months: #, days: #, seconds: #, nanoseconds: #})", "duration({seconds: #, nanoseconds: #}) * #", "duration({months: #}) / #",
		"duration({seconds: #}) - duration({seconds: #, nanoseconds: #})", "date('2000-01-01') + duration({days: #})",
		"localdatetime('2000-01-01T00:00') + duration({seconds: #, nanoseconds: #})", "time('00:00+05:45') + duration({nanoseconds: #})",
		"datetime('2000-01-01T00:00[America/St_Johns]') + duration({seconds: #})", "datetime({epochSeconds: #, timezone: 'Africa/Monrovia'})",
		"time(datetime({epochSeconds: #, timezone: 'Asia/Manila'}))", "(#)::numeric / #", "((#)::numeric / #) ^ (# % 200)", "(#)::numeric * '1e-990'::numeric",
	}
	made := 0
	for range harness.Size(1500, 50_000) {
		text := forms[random.IntN(len(forms))]
		for strings.Contains(text, "#") {
			text = strings.Replace(text, "#", fmt.Sprint(int64(random.Uint64())>>random.IntN(64)), 1)
		}
		if try(t, db, "CREATE ({v: "+text+"})") == nil {
			made++
		}
	}
	require.Greater(t, made, harness.Size(900, 30_000))
	same(t, dump(db), dumpOf(t, d.content))
}

func TestIDsAreNotGivenTwice(t *testing.T) {
	d := &disk{}
	db := open(t, d)
	run(db, "CREATE (:First), (:A), (:A)", "MATCH (a:A) DELETE a", "CREATE (n:Gone) DELETE n", "MATCH (n:First) DELETE n")
	const next = "CREATE (g:Gone), (a:A), (n:New) RETURN id(g), id(a), id(n)"
	fromLog, fromSnapshot := open(t, diskWith(d.content)), open(t, saved(t, db))
	want := db.Query(next).Rows
	assert.Equal(t, want, fromLog.Query(next).Rows)
	assert.Equal(t, want, fromSnapshot.Query(next).Rows)
}

func TestSerialCountersAreKept(t *testing.T) {
	d := &disk{}
	db := open(t, d)
	const insert = "INSERT INTO t DEFAULT VALUES RETURNING id"
	next := func() any { return open(t, diskWith(d.content)).Value(insert) }
	run(db, "CREATE TABLE t (id serial PRIMARY KEY)", insert, insert, "DELETE FROM t")
	assert.Equal(t, int64(3), next())
	db.Query("SELECT setval('t_id_seq', 100)")
	assert.Equal(t, int64(101), next())
	db.Query("CREATE ROLE r")
	assert.Equal(t, int64(101), next())

	d.changes = nil
	run(db, "BEGIN", insert, "ROLLBACK", "SELECT * FROM t")
	assert.Empty(t, d.changes)
	run(db, "DROP TABLE t", "CREATE TABLE t (id serial)")
	assert.Equal(t, int64(1), next())
}

// The stored text puts a default in parentheses, which is one level too many for the deepest.
func TestASchemaThatWouldNotReopenIsRefused(t *testing.T) {
	create := func(depth int) string {
		return "CREATE TABLE t (x int DEFAULT " + strings.Repeat("(", depth) + "1" + strings.Repeat(")", depth) + " + 1)"
	}
	inMemory := harness.Open(t)
	tooDeep := sort.Search(2000, func(depth int) bool {
		inMemory.Query("DROP TABLE IF EXISTS t")
		return try(t, inMemory, create(depth)) != nil
	})
	d := &disk{}
	db := open(t, d)
	assert.Equal(t, "UnstorableSchema", db.Fail(create(tooDeep-1)).Code)
	db.Query(create(tooDeep - 2))
	same(t, dump(db), dumpOf(t, d.content))
}

func TestRulesHoldAfterReopening(t *testing.T) {
	d := &disk{}
	run(open(t, d),
		"CREATE INDEX FOR (n:A) ON (n.b_c)", "CREATE INDEX FOR (n:A_b) ON (n.c)", "DROP INDEX A_b_c_index", // leaves A_b_c_index2
		"CREATE INDEX z IF NOT EXISTS FOR (n:A) ON (n.k)", "CREATE TEXT INDEX twin FOR (n:A) ON (n.k)",
		"CREATE CONSTRAINT FOR (n:A) REQUIRE n.k IS UNIQUE", "CREATE GENERATED twice FOR (n:A) ON (n.twice) AS (n.k * 2) STORED",
		"CREATE TRIGGER audit FOR (n:A) AFTER INSERT EXECUTE { CREATE (:Audit) }",
		"CREATE ROLE `o``dd`", "CREATE POLICY odd FOR (n:A) TO `o``dd` USING (n.k % 2 = 1)",
		"UNWIND range(1, 100) AS k CREATE (:A {k: k})", "SET work_mem = '1MB'", "SET ROLE `o``dd`")
	db := open(t, diskWith(d.content))
	var names []any
	for _, row := range db.Query("SHOW INDEXES YIELD name").Rows {
		names = append(names, row[0])
	}
	assert.Equal(t, []any{"A_b_c_index2", "A_k_unique", "twin", "z"}, names)
	assert.Contains(t, fmt.Sprint(db.Query("EXPLAIN MATCH (n:A {k: 7}) RETURN n").Rows), "Index lookup")
	assert.Equal(t, int64(14), db.Value("MATCH (n:A {k: 7}) RETURN n.twice"))
	assert.Equal(t, "UniquenessViolation", db.Fail("CREATE (:A {k: 7})").Code)
	assert.Equal(t, int64(202), db.Value("CREATE (n:A {k: 101}) RETURN n.twice"))
	assert.Equal(t, int64(101), db.Value("MATCH (n:Audit) RETURN count(n)"))

	asRole := func(role string) harness.Option { return func(o *client.Options) { o.Role = role } }
	assert.Equal(t, int64(50), open(t, diskWith(d.content), asRole("o`dd")).Value("MATCH (n:A) RETURN count(n)"))

	d = diskWith(d.content)
	guest := open(t, d, asRole("guest"))
	assert.Equal(t, int64(0), guest.Value("MATCH (n:A) RETURN count(n)"))
	assert.Equal(t, "NotTheOwner", client.Describe(guest.Conn.Save(t.Context(), io.Discard)).Code)
	guest.Query("CREATE (:Visit)")
	assert.Len(t, open(t, diskWith(d.content)).Query("SHOW ROLES").Rows, 1, "a connection's own role is not kept")
}

func TestGrantsHoldAfterReopening(t *testing.T) {
	d := &disk{}
	run(open(t, d), "CREATE ROLE `o\"dd`", "CREATE TABLE t (id serial, secret text)", "INSERT INTO t (secret) VALUES ('s')",
		`GRANT SELECT (id) ON t TO "o""dd"`, "GRANT DELETE ON t TO PUBLIC", "REVOKE DELETE ON t FROM PUBLIC")
	db := open(t, diskWith(d.content), func(o *client.Options) { o.Role = `o"dd` })
	assert.Equal(t, int64(1), db.Value("SELECT id FROM t"))
	assert.Equal(t, "InsufficientPrivilege", db.Fail("SELECT secret FROM t").Code)
	assert.Equal(t, "InsufficientPrivilege", db.Fail("DELETE FROM t").Code)
}

func TestReadingWritesNothing(t *testing.T) {
	d := &disk{}
	db := open(t, d)
	run(db, "CREATE (:A {k: 1})", "CREATE GRAPH g")
	require.NoError(t, db.Conn.Close())
	d = diskWith(d.content)
	db = open(t, d)
	run(db, "MATCH (n) RETURN n", "SET transaction_start = eager", "USE g", "USE main", "MERGE (:A {k: 1})", "BEGIN", "CREATE (:A)", "ROLLBACK")
	require.NoError(t, db.Conn.Close())
	assert.Empty(t, d.changes)
}

func TestACommitIsCancelledOrRefusedMemoryAtEveryPoint(t *testing.T) {
	const write = "UNWIND range(1, 3000) AS i CREATE (:A {s: 'some text ' + toString(i)})"
	d := &disk{}
	db := open(t, d)
	db.Query("CREATE (:A)")
	size, stoppedWhileWriting := len(d.content), 0
	sweep := func(attempt func(n int) *wire.Error) {
		for n := 1; ; n++ {
			run(db, "BEGIN", write)
			d.changes = nil
			if attempt(n) == nil {
				break
			}
			require.Len(t, d.content, size)
			require.Equal(t, int64(0), db.Value("MATCH (a:A) RETURN count(a.s)"))
			stoppedWhileWriting += min(1, len(d.changes))
		}
		same(t, dump(db), dumpOf(t, d.content))
		db.Query("MATCH (a:A) WHERE a.s IS NOT NULL DELETE a")
		size = len(d.content)
	}
	sweep(func(n int) *wire.Error {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_, failure := db.Try(ctx, client.Statement{Text: "COMMIT", Budget: 2000, OnStep: func(*wire.Reply) {
			if n--; n == 0 {
				cancel()
			}
		}})
		return failure
	})
	assert.Positive(t, stoppedWhileWriting)
	sweep(func(n int) *wire.Error {
		_, failure := db.Try(t.Context(), client.Statement{Text: "COMMIT", RefuseBlock: n})
		return failure
	})
}

func TestASourceReplacesWhatWasKept(t *testing.T) {
	old, other := &disk{}, &disk{}
	before, after := open(t, old), open(t, other)
	run(before, "UNWIND range(1, 50) AS i CREATE (:Old {i: i})", "CREATE ROLE old")
	run(after, "CREATE (:New)", "CREATE INDEX FOR (n:New) ON (n.k)")

	d := diskWith(old.content)
	d.source = diskWith([]byte("id,name\n"))
	_, err := harness.TryOpen(t, harness.WithStorage(d))
	assert.Equal(t, "NotADatabase", client.Describe(err).Code)
	assert.Empty(t, d.changes)

	d.source = diskWith(other.content)
	db := open(t, d)
	same(t, dump(after), dump(db))
	assert.Empty(t, d.source.changes)
	content := diskWith(old.content).content
	for _, c := range d.changes {
		content = c.applyTo(content)
		assert.Contains(t, []string{dump(before), dump(after)}, dumpOf(t, content), "a crash leaves one or the other")
	}
	db.Query("CREATE (:Newer)")
	same(t, dump(db), dumpOf(t, d.content))
}
