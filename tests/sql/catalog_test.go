package sql

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/tests/harness"
)

func TestAGEsDriversFindTheirTypeAndGraphs(t *testing.T) {
	db := harness.Open(t)
	db.Query("SELECT create_graph('farm')")
	db.Query("SELECT * FROM cypher('farm', $$ CREATE (:Goat) $$) AS (v agtype)")
	assert.EqualValues(t, wire.AgtypeOID, db.Value("SELECT typelem FROM pg_type WHERE typname = '_agtype'"))
	assert.Equal(t, [][]any{{"agtype", int64(wire.AgtypeArrayOID), "agtype", "ag_catalog"}},
		db.Query("SELECT typname, typarray, oid::regtype::text, typnamespace::regnamespace FROM pg_type WHERE oid = to_regtype($1)", harness.Params{"1": "ag_catalog.agtype"}).Rows)
	assert.Equal(t, [][]any{{"farm", "Goat", "v"}}, db.Query("SELECT g.name, l.name, kind FROM ag_catalog.ag_graph g JOIN ag_label l ON l.graph = graphid").Rows)
	assert.EqualValues(t, 1, db.Value("SELECT count(*) FROM pg_namespace WHERE nspname = 'farm'"))
}

func TestEveryRelationOfTheCatalogCanBeRead(t *testing.T) {
	db := harness.Open(t)
	for _, statement := range readDump(t, "shop.dump.sql") {
		db.Query(statement.Text)
	}
	for name := range strings.FieldsSeq(`ag_graph pg_am pg_attrdef pg_attribute pg_available_extensions pg_class pg_constraint pg_database pg_depend pg_description pg_extension
		pg_index pg_indexes pg_namespace pg_roles pg_sequence pg_sequences pg_settings pg_tables pg_type pg_user pg_views`) {
		assert.NotEmpty(t, db.Query("TABLE "+name).Rows, name)
	}
	for name := range strings.FieldsSeq(`schemata tables views columns table_constraints key_column_usage constraint_column_usage referential_constraints
		check_constraints sequences`) {
		assert.NotEmpty(t, db.Query("TABLE information_schema."+name).Rows, name)
	}
	for name := range strings.FieldsSeq(`pg_auth_members pg_collation pg_enum pg_inherits pg_matviews pg_policy pg_proc pg_publication pg_publication_namespace
		pg_publication_rel pg_range pg_rewrite pg_statistic_ext pg_tablespace pg_trigger`) {
		assert.Empty(t, db.Query("TABLE "+name).Rows, name)
	}
	assert.Equal(t, "UndefinedTable", db.Fail("TABLE ebb_relations").Code)
	assert.Equal(t, "WrongObjectType", db.Fail("DELETE FROM pg_catalog.pg_class").Code)
}

func TestExtensionsAreListedAsPsqlAsksForThem(t *testing.T) {
	assert.Equal(t, [][]any{{"age", "1.5.0"}}, harness.Open(t).Query(`SELECT e.extname, ae.default_version FROM pg_catalog.pg_extension e
		LEFT JOIN pg_catalog.pg_available_extensions() ae(name, default_version, comment) ON ae.name = e.extname`).Rows)
}

func TestAnOIDFitsFourBytes(t *testing.T) {
	db := harness.Open(t)
	assert.Equal(t, [][]any{{"oid", "bigint", "bigint", int64(-15)}},
		db.Query("SELECT pg_typeof(oid), pg_typeof(oid - 1), pg_typeof(-oid), 1 - oid FROM pg_type WHERE typname = 'bool'").Rows)
	assert.Equal(t, []string{"oid"}, db.Query("SELECT 1::oid").Columns)
	for _, value := range []string{"4294967296", "'4294967296'", "(-1)"} {
		assert.Equal(t, "NumericValueOutOfRange", db.Fail("SELECT "+value+"::oid").Code, value)
	}
}

// The first release's files may have such columns, with their names unquoted in checks.
func TestAColumnHidesAFunctionWithoutParentheses(t *testing.T) {
	db := harness.Open(t)
	db.Query("CREATE TABLE t (current_schema int CHECK (current_schema > 0), twice int GENERATED ALWAYS AS (current_schema * 2) STORED)")
	db.Query("INSERT INTO t VALUES (2)")
	assert.Equal(t, [][]any{{int64(2), int64(4), "public", "ebb"}}, db.Query("SELECT current_schema, twice, current_schema(), current_catalog FROM t").Rows)
}

func TestTheCatalogFollowsTheSchema(t *testing.T) {
	db := harness.Open(t)
	db.Query("CREATE TABLE first (id int)")
	db.Query("CREATE TABLE pg_roles (mine int)")
	db.Query("PREPARE names AS SELECT string_agg(relname || ' ' || pg_get_userbyid(relowner), ',' ORDER BY relname) FROM pg_class")
	oid := db.Value("SELECT 'pg_roles'::regclass::oid")
	db.Query("BEGIN")
	db.Query("DROP TABLE first")
	assert.Equal(t, "pg_roles owner", db.Value("EXECUTE names"))
	assert.Equal(t, oid, db.Value("SELECT oid FROM pg_class"))
	db.Query("ROLLBACK")
	assert.Equal(t, "first owner,pg_roles owner", db.Value("EXECUTE names"))
	assert.Equal(t, []string{"mine"}, db.Query("TABLE pg_roles").Columns)
	assert.Equal(t, "owner", db.Value("SELECT rolname FROM pg_catalog.pg_roles"))
}

func TestTheCatalogHidesWhatARoleMayNotRead(t *testing.T) {
	db := harness.Open(t)
	for _, text := range []string{
		"CREATE TABLE pay (id serial, name text, amount int)", "CREATE TABLE secret (id int)", "INSERT INTO pay DEFAULT VALUES",
		"CREATE (:Open), (:Hidden)", "CREATE ROLE clerk", "GRANT SELECT (name) ON pay TO clerk",
		"CREATE POLICY sees FOR (n:Hidden) USING (false)", "SET ROLE clerk",
	} {
		db.Query(text)
	}
	assert.Equal(t, [][]any{{"pay", "name"}}, db.Query("SELECT table_name, column_name FROM information_schema.columns").Rows)
	assert.Nil(t, db.Value("SELECT last_value FROM pg_sequences"))
	assert.Equal(t, "Open", db.Value("SELECT name FROM ag_label"))
}

func TestCurrvalBelongsToItsConnection(t *testing.T) {
	db := harness.Open(t)
	db.Query("CREATE SEQUENCE s")
	db.Query("SELECT nextval('s')")
	other, err := db.Conn.Connect(t.Context(), client.ConnectOptions{})
	require.NoError(t, err)
	cursor, err := other.Start(t.Context(), client.Statement{Text: "SELECT nextval('s')"})
	require.NoError(t, err)
	require.True(t, cursor.Next())
	assert.Equal(t, []any{int64(2)}, cursor.Values())
	assert.EqualValues(t, 1, db.Value("SELECT currval('s')"))
	db.Query("DISCARD ALL")
	assert.Contains(t, db.Fail("SELECT currval('s')").Message, "not yet defined")
}

func TestTheExtremesOfAVarcharAreText(t *testing.T) {
	db := harness.Open(t)
	types := db.Query("SELECT pg_typeof(min(s))::text, pg_typeof(max(s))::text, pg_typeof(least('a', min(s)::varchar))::text FROM (SELECT 'a'::varchar(3) AS s) t")
	assert.Equal(t, [][]any{{"text", "text", "character varying"}}, types.Rows)
}
