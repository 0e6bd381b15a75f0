package govalue

import (
	"database/sql"
	"encoding/json"
	"math"
	"math/big"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype"
)

type Stamp struct{ CreatedAt time.Time }

type person struct {
	*Stamp
	ID      int
	Name    string
	Year    *int16 `ebb:"born,omitzero"`
	URLPath sql.NullString
	TagIDs  []uint8
	Secret  string `ebb:"-"`
	private int
}

type object = map[string]any

func duration(text string) any { return agtype.Temporal{Type: "duration", Text: text} }

func TestStructsAreMaps(t *testing.T) {
	encoded, err := Append(nil, []person{
		{ID: 1, Name: "Ada", Year: new(int16(1815)), URLPath: sql.NullString{String: "/ada", Valid: true}, Secret: "s", private: 1},
		{Stamp: &Stamp{time.Unix(0, 0).UTC()}},
	})
	require.NoError(t, err)
	got, _, err := Read(encoded)
	require.NoError(t, err)
	assert.Equal(t, []any{
		object{"id": int64(1), "name": "Ada", "born": int64(1815), "urlPath": "/ada", "tagIDs": nil},
		object{"id": int64(0), "name": "", "urlPath": nil, "tagIDs": nil, "createdAt": agtype.Temporal{Type: "datetime", Text: "1970-01-01T00:00Z"}},
	}, got)

	for name, key := range map[string]string{"X": "x", "IDs": "ids", "UserID": "userID", "HTTP2": "http2", "Été": "été"} {
		assert.Equal(t, key, keyOf(name))
	}
}

func TestStructsThatWouldLoseDataAreRefused(t *testing.T) {
	type ring struct{ Next *ring }
	cycle := new(ring)
	cycle.Next = cycle
	type twice struct {
		Name  string
		Other string `ebb:"name"`
	}
	for message, given := range map[string]any{"no exported fields": big.NewInt(1), "200 deep": cycle, `two fields for the key "name"`: twice{}} {
		_, err := Append(nil, given)
		assert.ErrorContains(t, err, message)
	}
	for _, given := range []any{1, []any{}, map[int]int{}, (*person)(nil)} {
		_, err := Entries(given)
		assert.ErrorContains(t, err, "expected a struct or a map")
	}
}

func TestScan(t *testing.T) {
	type colour string
	vertex := agtype.Vertex{ID: 1, Properties: object{"name": "Ada", "NAME": "other", "born": int64(1815), "url_path": "/ada", "unknown": true}}
	for _, c := range []struct{ cell, want any }{
		{[]any{"a", "b"}, []string{"a", "b"}},
		{[]any{}, []string{}},
		{nil, []string(nil)},
		{[]any{[]any{int64(1), nil}}, [][]*int{{new(1), nil}}},
		{[]any{0.5, int64(2)}, [2]float32{0.5, 2}},
		{object{"a": "teal"}, map[colour]colour{"a": "teal"}},
		{5.0, uint8(5)},
		{math.Inf(1), float32(math.Inf(1))},
		{agtype.Numeric("12"), 12},
		{agtype.Numeric("1.50"), 1.5},
		{agtype.Numeric("1.50"), "1.50"},
		{[]byte("{}"), json.RawMessage("{}")},
		{nil, sql.NullInt64{}},
		{agtype.Temporal{Type: "date", Text: "2024-05-01"}, time.Date(2024, 5, 1, 0, 0, 0, 0, time.UTC)},
		{duration("P1DT-0.5S"), 24*time.Hour - 500*time.Millisecond},
		{duration("PT-9223372036.854775808S"), time.Duration(math.MinInt64)},
		{vertex, vertex},
		{[]any{vertex}, []*person{{Name: "Ada", Year: new(int16(1815)), URLPath: sql.NullString{String: "/ada", Valid: true}}}},
	} {
		target := reflect.New(reflect.TypeOf(c.want))
		require.NoError(t, Scan(c.cell, target.Interface()), "%#v", c.cell)
		assert.Equal(t, c.want, target.Elem().Interface())
	}
}

func TestScanRefusesWhatWouldChange(t *testing.T) {
	for _, c := range []struct {
		cell, target any
		message      string
	}{
		{nil, new(string), "string cannot hold null"},
		{[]any{"a", int64(1)}, new([]string), "item 1: the Go type string cannot hold the int64 1"},
		{[]any{"a"}, new([2]string), "a list of 1 items"},
		{int64(128), new(int8), "int8 cannot hold"},
		{int64(-1), new(uint64), "uint64 cannot hold"},
		{int64(1<<53 + 1), new(float64), "float64 cannot hold"},
		{int64(math.MaxInt64), new(float64), "float64 cannot hold"},
		{int64(1), new(time.Duration), "Duration cannot hold"},
		{1.5, new(int), "int cannot hold"},
		{math.NaN(), new(int), "int cannot hold"},
		{1e300, new(float32), "float32 cannot hold"},
		{agtype.Numeric("1.5"), new(int), "int cannot hold"},
		{duration("P1M"), new(time.Duration), "Duration cannot hold"},
		{duration("PT9223372036.854775808S"), new(time.Duration), "Duration cannot hold"},
		{duration("P1D"), new(time.Time), "Time cannot hold"},
		{object{"born": "long ago"}, new(person), `key "born"`},
		{object{"Name": "a", "NAME": "b"}, new(person), "already"},
		{object{"id": int64(1)}, new(agtype.Vertex), "Vertex cannot hold"},
		{"a", "", "expected a pointer"},
	} {
		assert.ErrorContains(t, Scan(c.cell, c.target), c.message)
	}
}

func TestScanRow(t *testing.T) {
	p := person{Secret: "kept", ID: 9}
	scan := func(columns []string, row ...any) error { return ScanRow(columns, row, []any{&p}) }
	require.NoError(t, scan([]string{"p.name", "created_at"}, "Ada", agtype.Temporal{Type: "date", Text: "1970-01-01"}))
	assert.Equal(t, person{Stamp: &Stamp{time.Unix(0, 0).UTC()}, Name: "Ada", Secret: "kept"}, p)
	require.NoError(t, scan([]string{"p"}, agtype.Edge{Properties: object{"id": int64(2)}}))
	assert.Equal(t, person{Stamp: &Stamp{}, ID: 2, Secret: "kept"}, p)

	assert.ErrorContains(t, scan([]string{"name", "age"}, "Ada", int64(36)), `column "age": the Go type govalue.person has no field`)
	assert.ErrorContains(t, scan([]string{"a.name", "b.name"}, "Ada", "Bob"), `column "b.name": another has set`)
	assert.ErrorContains(t, scan([]string{"p"}, nil), "cannot hold null")
	assert.ErrorContains(t, ScanRow([]string{"a", "b"}, []any{1, 2}, []any{new(int)}), "has 2 columns")

	optional := &p
	require.NoError(t, ScanRow([]string{"p"}, []any{nil}, []any{&optional}))
	assert.Nil(t, optional)
}
