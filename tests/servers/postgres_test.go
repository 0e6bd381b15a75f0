package servers

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/host/server"
)

// Each value goes from its text to its binary form and back, in a column of its type.
func TestPostgresTypes(t *testing.T) {
	f := serve(t, server.Options{})
	conn := f.connect()
	for _, c := range []struct {
		name  string
		oid   uint32
		texts []string
	}{
		{"boolean", 16, []string{"t", "f"}},
		{"smallint", 21, []string{"-32768", "7"}},
		{"integer", 23, []string{"-2147483648", "0"}},
		{"bigint", 20, []string{"9223372036854775807", "-1"}},
		{"numeric", 1700, []string{"-12345678901234567890.0100", "0.00001", "100000000", "NaN", "0.00"}},
		{"real", 700, []string{"0.1", "-Infinity"}},
		{"double precision", 701, []string{"0.30000000000000004", "1e+300", "NaN", "3"}},
		{"text", 25, []string{"", "é \"\\ 😀"}},
		{"varchar(5)", 1043, []string{"ab"}},
		{"char(4)", 1042, []string{"ab  "}},
		{"date", 1082, []string{"1969-12-31", "2024-02-29"}},
		{"time", 1083, []string{"23:59:59.999999", "00:00:00"}},
		{"timestamp", 1114, []string{"1999-12-31 23:59:59.5"}},
		{"timestamptz", 1184, []string{"2024-05-01 13:45:30.000001+00"}},
		{"interval", 1186, []string{"1 year 2 mons 3 days 04:05:06.5", "-1 days +02:00:00", "-00:00:01.25", "00:00:00"}},
		{"uuid", 2950, []string{"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"}},
		{"jsonb", 3802, []string{`{"a": [1, 2.50, null]}`, `"5"`, "null"}},
		{"oid", pgtype.OIDOID, []string{"0", "4294967295"}},
		{"agtype", wire.AgtypeOID, []string{`{"a": 1.0}`, `"x"`, "1.5::numeric"}},
		{"integer[]", 1007, []string{"{1,NULL,3}", "{}"}},
		{"text[]", 1009, []string{`{"","NULL",NULL,"a\"b\\c",d}`}},
		{"timestamp[]", 1115, []string{`{"2024-05-01 13:45:30"}`}},
		{"jsonb[]", 3807, []string{`{"[1, 2]","\"x\""}`}},
	} {
		exec(t, conn, "DROP TABLE IF EXISTS t; CREATE TABLE t (v "+c.name+")")
		const insert = "INSERT INTO t VALUES ($1) RETURNING v"
		described, err := conn.PgConn().Prepare(t.Context(), "", insert, nil)
		require.NoError(t, err, c.name)
		assert.Equal(t, []uint32{c.oid, c.oid}, append(described.ParamOIDs, described.Fields[0].DataTypeOID), c.name)
		through := func(v []byte, in, out int16) []byte {
			result := conn.PgConn().ExecPrepared(t.Context(), "", [][]byte{v}, []int16{in}, []int16{out}).Read()
			require.NoError(t, result.Err, "%s %q", c.name, v)
			return result.Rows[0][0]
		}
		for _, text := range c.texts {
			assert.Equal(t, text, string(through([]byte(text), 0, 0)), c.name)
			assert.Equal(t, text, string(through(through([]byte(text), 0, 1), 1, 0)), c.name)
		}
		assert.Nil(t, through(nil, 1, 1), c.name)
	}
}

func TestPgxValuesInEachMode(t *testing.T) {
	f := serve(t, server.Options{})
	f.db.Query("CREATE TABLE t (i bigint, f float8, s text, at timestamptz, d interval, n numeric(6, 2), j jsonb, a int[], b boolean)")
	type row struct {
		I  int64
		F  float64
		S  string
		At time.Time
		D  time.Duration
		N  float64
		J  map[string]int
		A  []int32
		B  *bool
	}
	want := row{math.MinInt64, -0.1, "it's \\ é", time.UnixMicro(1714571130123456), 90 * time.Minute, 12.25, map[string]int{"k": 1}, []int32{1, -2}, nil}
	for _, mode := range []pgx.QueryExecMode{
		pgx.QueryExecModeCacheStatement, pgx.QueryExecModeCacheDescribe, pgx.QueryExecModeDescribeExec, pgx.QueryExecModeExec, pgx.QueryExecModeSimpleProtocol,
	} {
		config := f.config()
		config.DefaultQueryExecMode = mode
		conn, err := f.connectWith(config)
		require.NoError(t, err)
		require.NoError(t, conn.Ping(t.Context()))
		exec(t, conn, "INSERT INTO t VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)", want.I, want.F, want.S, want.At, want.D, want.N, `{"k": 1}`, want.A, want.B)
		rows, _ := conn.Query(t.Context(), "DELETE FROM t WHERE s = $1 AND i = ANY($2) RETURNING *", want.S, []int64{0, want.I})
		got, err := pgx.CollectExactlyOneRow(rows, pgx.RowToStructByPos[row])
		require.NoError(t, err, mode)
		got.At = got.At.Local()
		assert.Equal(t, want, got, mode)
	}
	assert.Equal(t, [][]int32{{1, 2}, {3, 4}}, value[[][]int32](t, f.connect(), "SELECT ARRAY[[1, 2], [3, 4]]"))
}

func TestPostgresDescribes(t *testing.T) {
	f := serve(t, server.Options{})
	conn := f.connect()
	exec(t, conn, "CREATE TABLE t (id int PRIMARY KEY, name varchar(10), price numeric(6, 2), at date)")
	const text, int4, int8, agtype = pgtype.TextOID, pgtype.Int4OID, pgtype.Int8OID, wire.AgtypeOID
	for query, want := range map[string][2][]uint32{
		"SELECT $1":                 {{text}, {text}},
		"SELECT $2::int, NULL, 'a'": {{text, int4}, {int4, text, text}},
		"SELECT id + $1, count(*) FROM t WHERE at > $2 AND name LIKE $3 GROUP BY id LIMIT $4":   {{int4, pgtype.DateOID, text, int8}, {int4, int8}},
		"UPDATE t SET price = $1 WHERE id IN ($2, $3)":                                          {{pgtype.NumericOID, int4, int4}, {}},
		"SELECT * FROM cypher('main', $$ RETURN $a, 1 $$, $1) AS (a agtype, b int)":             {{agtype}, {agtype, int4}},
		"MATCH (n {k: $1}) RETURN n":                                                            {{agtype}, {agtype}},
		"EXPLAIN ANALYZE DELETE FROM t WHERE id = $1":                                           {{int4}, {text}},
		"INSERT INTO t (id, at) SELECT $1, $2 WHERE NOT EXISTS (SELECT FROM t WHERE name = $3)": {{int4, pgtype.DateOID, pgtype.VarcharOID}, {}},
		"SELECT at FROM t UNION SELECT $1":                                                      {{pgtype.DateOID}, {pgtype.DateOID}},
		"SELECT '{}'::jsonb ?| ARRAY[$1], coalesce($2, $3)":                                     {{text, text, text}, {pgtype.BoolOID, text}},
		"PROFILE RETURN $1, 2":                                                                  {{agtype}, {agtype, agtype}},
		"SHOW work_mem":                                                                         {{}, {text}},
		"DROP TABLE t":                                                                          {{}, {}},
	} {
		described, err := conn.PgConn().Prepare(t.Context(), "", query, nil)
		require.NoError(t, err, query)
		got := [2][]uint32{append([]uint32{}, described.ParamOIDs...), {}}
		for _, field := range described.Fields {
			got[1] = append(got[1], field.DataTypeOID)
		}
		assert.Equal(t, want, got, query)
	}
	described, err := conn.Prepare(t.Context(), "all", "SELECT name, price FROM t")
	require.NoError(t, err)
	assert.Equal(t, []int32{10 + 4, 6<<16 | 2 + 4}, []int32{described.Fields[0].TypeModifier, described.Fields[1].TypeModifier})
	exec(t, conn, "DROP TABLE t; CREATE TABLE t (name int, price int)")
	assert.Equal(t, "0A000", refused(t, conn, "all"))
}

// pgx asks for these in binary.
func TestPgxReadsTheCatalog(t *testing.T) {
	conn := serve(t, server.Options{}).connect()
	exec(t, conn, "CREATE TABLE t (id int PRIMARY KEY)")
	assert.Equal(t, uint32(wire.AgtypeOID), value[uint32](t, conn, "SELECT oid FROM pg_type WHERE typname = $1", "agtype"))
	assert.Equal(t, "int4", value[string](t, conn, "SELECT typname FROM pg_type WHERE oid = $1", pgtype.Int4OID))
	assert.Equal(t, "id", value[string](t, conn, "SELECT attname FROM pg_attribute WHERE attrelid = $1::regclass AND attnum > 0", "t"))
	assert.Equal(t, "t", value[string](t, conn, "SELECT $1::regclass", "t"))
	assert.Equal(t, "integer", value[string](t, conn, "SELECT data_type FROM information_schema.columns WHERE table_name = $1", "t"))
}

func TestPostgresTagsAndStates(t *testing.T) {
	conn := serve(t, server.Options{}).connect()
	for _, c := range [][2]string{
		{"CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL CHECK (n < 9))", "CREATE TABLE"},
		{"CREATE TABLE u (id int REFERENCES t)", "CREATE TABLE"},
		{"/* why */ create unique index on u (id)", "CREATE INDEX"},
		{"INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)", "INSERT 0 3"},
		{"WITH two AS (SELECT 2 AS id) UPDATE t SET n = n WHERE id >= (SELECT id FROM two)", "UPDATE 2"},
		{"DELETE FROM t WHERE id = 3 RETURNING id", "DELETE 1"},
		{"VALUES (1), (2)", "SELECT 2"},
		{"CREATE TABLE v AS SELECT * FROM t", "SELECT 2"},
		{"TRUNCATE v", "TRUNCATE TABLE"},
		{"BEGIN", "BEGIN"}, {`SAVEPOINT "a b"`, "SAVEPOINT"}, {`ROLLBACK TO "a b"`, "ROLLBACK"}, {`RELEASE "a b"`, "RELEASE"}, {"END", "COMMIT"},
		{"SET work_mem = '8MB'", "SET"},
		{"CREATE (), ()", "SELECT 2"},
		{"", ""},
	} {
		assert.Equal(t, c[1], exec(t, conn, c[0]), c[0])
	}
	for text, state := range map[string]string{
		"SELEC 1": "42601", "SELECT * FROM nowhere": "42P01", "SELECT nothing FROM t": "42703", "SELECT nothing(1)": "42883",
		"INSERT INTO t VALUES (1, 1)": "23505", "INSERT INTO t VALUES (5, NULL)": "23502", "INSERT INTO t VALUES (5, 9)": "23514",
		"INSERT INTO u VALUES (7)": "23503", "SELECT 1 / 0": "22012", "SELECT 'x'::int": "22P02", "SELECT 2147483647 + 1": "22003",
		"CREATE TABLE t (a int)": "42P07", "DROP TABLE t": "2BP01", "SAVEPOINT s": "25P01", "SELECT $1": "42P02",
		"EXPLAIN ANALYZE COPY t FROM STDIN": "0A000",
	} {
		_, err := conn.PgConn().Exec(t.Context(), text).ReadAll()
		assert.Equal(t, state, stateOf(t, err), text)
	}

	const script = "SELECT 'é';\n  SELECT 'é',\n nothing"
	_, err := conn.Exec(t.Context(), script)
	var failure *pgconn.PgError
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, "nothing", string([]rune(script)[failure.Position-1:]))
}

func TestPostgresTransactions(t *testing.T) {
	conn := serve(t, server.Options{}).connect()
	exec(t, conn, "CREATE TABLE t (id int PRIMARY KEY)")
	ids := func() string {
		return value[string](t, conn, "SELECT coalesce(string_agg(id::text, '' ORDER BY id), '') FROM t")
	}
	status := func() string { return string(conn.PgConn().TxStatus()) }

	refused(t, conn, "INSERT INTO t VALUES (1); SELECT 1 / 0")
	assert.Equal(t, "I", status()+ids(), "a script fails as one")
	refused(t, conn, "INSERT INTO t VALUES (1); COMMIT; INSERT INTO t VALUES (2); INSERT INTO t VALUES (1)")
	assert.Equal(t, "I1", status()+ids())
	exec(t, conn, "INSERT INTO t VALUES (2); BEGIN; INSERT INTO t VALUES (3)")
	assert.Equal(t, "T123", status()+ids(), "BEGIN takes over what came before it")
	refused(t, conn, "SELECT nothing")
	assert.Equal(t, "E25P02", status()+refused(t, conn, "SELECT $1::int", 1))
	assert.Equal(t, "ROLLBACK", exec(t, conn, "COMMIT"))
	assert.Equal(t, "I1", status()+ids())

	exec(t, conn, "BEGIN")
	result := conn.PgConn().ExecParams(t.Context(), "SELECT $1::int", [][]byte{{1}}, nil, []int16{1}, nil).Read()
	assert.Equal(t, "22P03E", stateOf(t, result.Err)+status(), "an error of the server's own fails the transaction too")
	exec(t, conn, "ROLLBACK")

	for _, last := range []int{1, 6} {
		batch := &pgx.Batch{}
		for _, id := range []int{4, 5, last} {
			batch.Queue("INSERT INTO t VALUES ($1)", id)
		}
		assert.Equal(t, last == 1, conn.SendBatch(t.Context(), batch).Close() != nil)
	}
	assert.Equal(t, "I1456", status()+ids(), "a batch fails as one")

	require.NoError(t, pgx.BeginTxFunc(t.Context(), conn, pgx.TxOptions{IsoLevel: pgx.Serializable}, func(tx pgx.Tx) error {
		assert.Error(t, pgx.BeginFunc(t.Context(), tx, func(inner pgx.Tx) error {
			_, err := inner.Exec(t.Context(), "INSERT INTO t VALUES ($1), (1)", 7)
			return err
		}))
		_, err := tx.Exec(t.Context(), "INSERT INTO t VALUES ($1)", 8)
		return err
	}))
	assert.Equal(t, "14568", ids())
	exec(t, conn, "BEGIN READ ONLY")
	assert.Equal(t, "25006", refused(t, conn, "DELETE FROM t"))
}

func TestPostgresCancel(t *testing.T) {
	conn := serve(t, server.Options{}).connect()
	require.NoError(t, conn.PgConn().CancelRequest(t.Context()))
	assert.Equal(t, 1, value[int](t, conn, "SELECT 1"), "a request that finds nothing running does nothing")

	running, stop := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for running.Err() == nil {
			_ = conn.PgConn().CancelRequest(t.Context())
			time.Sleep(20 * time.Millisecond)
		}
	}()
	state := refused(t, conn, endless)
	stop()
	<-stopped
	assert.Equal(t, "57014", state)
	assert.Equal(t, 1, value[int](t, conn, "SELECT 1"))
}

func TestPostgresIdleTransaction(t *testing.T) {
	f := serve(t, server.Options{IdleTimeout: 300 * time.Millisecond})
	conn := f.connect()
	exec(t, conn, "BEGIN; CREATE ()")
	assert.Equal(t, int64(0), f.db.Value("MATCH (n) RETURN count(n)"), "which waits until the idle client is rolled back")
	_, err := conn.PgConn().ReceiveMessage(t.Context())
	assert.Equal(t, "25P03", stateOf(t, err))

	conn = f.connect()
	exec(t, conn, "BEGIN READ ONLY")
	rows, err := conn.Query(t.Context(), "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN $1", `"`+strings.Repeat("x", 1000)+`"`)
	require.NoError(t, err)
	require.True(t, rows.Next())
	f.db.Query("CREATE ()") // which waits until the client that reads no more is dropped
	rows.Close()
	assert.Error(t, rows.Err())
}

func TestPostgresWritesWithinALoopOverAResult(t *testing.T) {
	f := serve(t, server.Options{IdleTimeout: 2 * patience})
	const count = 30_000 // which is more than the sockets hold
	rows, err := f.connect().Query(t.Context(), "SELECT i, repeat('x', 1000) FROM generate_series(1, $1::int) AS i", count)
	require.NoError(t, err)
	var i, seen int
	_, err = pgx.ForEachRow(rows, []any{&i, nil}, func() error {
		seen++
		require.Equal(t, seen, i)
		if i == 1 {
			exec(t, f.connect(), "CREATE ()")
		}
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, count, seen)
}

func TestBareCypherAndAGE(t *testing.T) {
	f := serve(t, server.Options{})
	conn := f.connect()
	// AGE's Go driver sends these.
	exec(t, conn, "LOAD 'age';")
	exec(t, conn, "SET search_path = ag_catalog, '$user', public;")
	assert.Equal(t, 0, value[int](t, conn, "SELECT count(*) FROM ag_graph WHERE name=$1", "people"))
	exec(t, conn, "SELECT create_graph($1);", "people")
	const prepare, call = "SELECT * FROM age_prepare_cypher($1, $2);", "SELECT * from cypher(NULL,NULL) as (v0 agtype);"
	exec(t, conn, prepare, "people", "MATCH (n) RETURN count(n)")
	assert.Equal(t, "0", value[string](t, conn, call))
	exec(t, conn, prepare, "people", "CREATE (n:Person {name: '$$'}) RETURN n")
	made := fmt.Sprintf(`{"id": %d, "label": "Person", "properties": {"name": "$$"}}::vertex`, 3<<48+1)
	assert.Equal(t, made, value[string](t, conn, call))
	assert.Equal(t, "42601", refused(t, conn, call), "what was prepared runs once")
	assert.Equal(t, made, value[string](t, conn, "SELECT * FROM cypher('people', $c$ MATCH (n {name: $name}) RETURN n $c$, $1) AS (n agtype)", `{"name": "$$"}`))

	config := f.config()
	config.Database = "people"
	conn, err := f.connectWith(config)
	require.NoError(t, err)
	assert.Equal(t, made, value[string](t, conn, "MATCH (n {name: $1}) RETURN n", `"$$"`))
	assert.Nil(t, value[*string](t, conn, "RETURN null"))
	_, err = conn.Exec(t.Context(), "RETURN $1", "Ada")
	assert.ErrorContains(t, err, "a string needs double quotes")
}
