package sqldriver_test

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/sqldriver"
)

// settings is how programs keep a struct in a jsonb column.
type settings struct{ Theme string }

func (s settings) Value() (driver.Value, error) { return json.Marshal(s) }

func (s *settings) Scan(cell any) error { return json.Unmarshal(cell.([]byte), s) }

func TestJSONGoesInAndOutAsText(t *testing.T) {
	db := open(t, "")
	exec(t, db, "CREATE TABLE doc (id int, j jsonb)")
	const text = `{"n": 12345678901234567890, "price": 19.90}`
	raw, long := json.RawMessage(text), `"`+strings.Repeat("é", 200)+`"`
	given := []struct {
		arg  any
		want string
	}{
		{text, text}, {raw, text}, {&raw, text}, {[]byte(text), text}, {sql.RawBytes("[1]"), "[1]"}, {json.RawMessage("null"), "null"},
		{long, long}, {map[string]any{"a": []int{1}}, `{"a": [1]}`}, {settings{"dark"}, `{"Theme": "dark"}`},
	}
	find, err := db.Prepare("SELECT j FROM doc WHERE id = $1 AND j = $2")
	require.NoError(t, err)
	defer find.Close()
	for id, c := range given {
		exec(t, db, "INSERT INTO doc VALUES ($1, $2)", id, c.arg)
		var got string
		require.NoError(t, find.QueryRow(id, c.arg).Scan(&got))
		assert.Equal(t, c.want, got)
	}
	assert.Equal(t, "19.90", scan[string](t, db, "SELECT j ->> 'price' FROM doc WHERE id = 1"))
	assert.Equal(t, raw, scan[json.RawMessage](t, db, "SELECT j FROM doc WHERE id = 1"))
	assert.Equal(t, settings{"dark"}, scan[settings](t, db, "SELECT j FROM doc WHERE j ? 'Theme'"))
	assert.Equal(t, map[string]any{"a": []any{int64(1)}}, scan[map[string]any](t, db, "SELECT j::agtype FROM doc WHERE j ? 'a'"))
	assert.False(t, scan[sql.NullString](t, db, "SELECT $1::jsonb", json.RawMessage(nil)).Valid)
}

func TestBytesAreText(t *testing.T) {
	db := open(t, "")
	assert.Equal(t, []byte("é"), scan[[]byte](t, db, "SELECT $1::text", []byte("é")))
	assert.Empty(t, scan[string](t, db, "RETURN $1", []byte{}))
	assert.True(t, scan[bool](t, db, "RETURN $1 IS NULL", []byte(nil)))
	_, err := db.Exec("SELECT $1::text", []byte{0xff})
	assert.ErrorContains(t, err, "encode binary data")
}

func TestATimeKeepsItsOwnDayInAColumnWithNoZone(t *testing.T) {
	db := open(t, "")
	paris, err := time.LoadLocation("Europe/Paris")
	require.NoError(t, err)
	midnight := time.Date(2024, time.May, 1, 0, 0, 0, 0, paris)
	exec(t, db, "CREATE TABLE t (d date, ts timestamp, tz timestamptz, clock time, days date[])")
	exec(t, db, "INSERT INTO t VALUES ($1, $1, $1, $1, $2)", midnight, []time.Time{midnight})
	assert.Equal(t, "2024-05-01, 2024-05-01 00:00:00, 2024-04-30 22:00:00+00, 00:00:00, {2024-05-01}",
		scan[string](t, db, "SELECT concat_ws(', ', d, ts, tz, clock, days) FROM t WHERE d = $1 AND ts = $1 AND tz = $1", midnight))
}

func TestRowsAffectedLeavesOutCascadesAndTriggers(t *testing.T) {
	db := open(t, "")
	exec(t, db, `CREATE TABLE node (id int PRIMARY KEY, up int REFERENCES node ON DELETE CASCADE ON UPDATE CASCADE);
		CREATE TABLE note (node int REFERENCES node ON DELETE SET NULL ON UPDATE CASCADE)`)
	assert.EqualValues(t, 6, exec(t, db, "INSERT INTO node VALUES (1, NULL), (2, 1), (3, 2), (4, NULL); INSERT INTO note VALUES (1), (3)"))
	tx, err := db.Begin()
	require.NoError(t, err)
	assert.EqualValues(t, 1, exec(t, tx, "UPDATE node SET id = 9 WHERE id = 1"))
	assert.EqualValues(t, 2, exec(t, tx, "DELETE FROM node WHERE up IS NULL"))
	assert.EqualValues(t, 0, exec(t, tx, "DELETE FROM node"))
	require.NoError(t, tx.Commit())

	exec(t, db, `CREATE TRIGGER made FOR (i:Item) AFTER INSERT EXECUTE { CREATE (:Audit) };
		CREATE TRIGGER audited FOR (a:Audit) AFTER INSERT EXECUTE { CREATE (:Notice) };
		CREATE TRIGGER changed FOR (i:Item) AFTER UPDATE DEFERRED EXECUTE { CREATE (:Audit) }`)
	assert.EqualValues(t, 1, exec(t, db, "CREATE (:Item)"))
	assert.EqualValues(t, 2, exec(t, db, "MATCH (i:Item) SET i.a = 1, i.b = 2"))
	assert.Equal(t, 5, vertices(t, db))
}

func TestStructsAndListsGoInAndOut(t *testing.T) {
	type event struct {
		Name string
		At   time.Time
		Note sql.NullString
	}
	sent := event{Name: "launch", At: time.Date(2024, 5, 1, 12, 0, 0, 0, time.UTC)}
	var got event
	var names []string
	row := open(t, "").QueryRow("CREATE (e:Event) SET e = $1 RETURN e, [e.name, 'landing']", sent)
	require.NoError(t, row.Scan(sqldriver.Into(&got), sqldriver.Into(&names)))
	assert.Equal(t, sent, got)
	assert.Equal(t, []string{"launch", "landing"}, names)
}
