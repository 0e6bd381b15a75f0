package durable

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/tests/harness"
)

// dump is all that a user can see of a database, ids included. It leaves main in use.
func dump(db *harness.DB) string {
	var text strings.Builder
	show := func(statement string) {
		for _, row := range db.Texts(statement) {
			fmt.Fprintln(&text, strings.Join(row, " | "))
		}
	}
	showSorted := func(statement string) {
		rows := db.Texts(statement)
		slices.SortFunc(rows, slices.Compare)
		fmt.Fprintln(&text, rows)
	}
	db.Query("USE main")
	show("SHOW ROLES")
	show("SHOW GRANTS")
	show("SHOW GRAPHS")
	show("SHOW TABLES")
	for _, table := range db.Query("SHOW TABLES").Rows {
		showSorted(`SELECT * FROM "` + strings.ReplaceAll(table[0].(string), `"`, `""`) + `"`)
	}
	for _, graph := range db.Query("SHOW GRAPHS").Rows {
		db.Query("USE `" + strings.ReplaceAll(graph[0].(string), "`", "``") + "`")
		fmt.Fprintln(&text, "== graph", graph[0])
		if strings.HasPrefix(graph[0].(string), "view") { // a property graph's ids are not kept
			showSorted("MATCH (n) RETURN labels(n), properties(n)")
			showSorted("MATCH (a)-[r]->(b) RETURN properties(a), type(r), properties(r), properties(b)")
			continue
		}
		show("MATCH (n) RETURN n, COUNT { (n)-->() }, COUNT { (n)<--() } ORDER BY id(n)")
		show("MATCH ()-[r]->() RETURN r ORDER BY id(r)")
		for _, kind := range []string{"INDEXES", "CONSTRAINTS", "GENERATED", "POLICIES", "TRIGGERS"} {
			show("SHOW " + kind)
		}
	}
	db.Query("USE main")
	return text.String()
}

func open(t testing.TB, d *disk, options ...harness.Option) *harness.DB {
	t.Helper()
	return harness.Open(t, append(options, harness.WithStorage(d))...)
}

func openNative(t testing.TB, d *disk) *harness.DB {
	t.Helper()
	db, err := harness.TryOpenNative(t, harness.WithStorage(d))
	require.NoError(t, err)
	return db
}

// dumpOf opens a copy of a file.
func dumpOf(t testing.TB, content []byte) string {
	t.Helper()
	db := openNative(t, diskWith(content))
	defer db.Conn.Close()
	return dump(db)
}

// refusal opens a file that must be refused, and left as it is.
func refusal(t testing.TB, content []byte) wire.Error {
	t.Helper()
	d := diskWith(content)
	db, err := harness.TryOpenNative(t, harness.WithStorage(d))
	if err == nil {
		defer db.Conn.Close()
		t.Fatalf("the file opened, with:\n%.1000s", dump(db))
	}
	require.Empty(t, d.changes)
	return client.Describe(err)
}

func run(db *harness.DB, statements ...string) {
	for _, statement := range statements {
		db.Query(statement)
	}
}

func try(t testing.TB, db *harness.DB, text string) *wire.Error {
	_, failure := db.Try(t.Context(), client.Statement{Text: text})
	return failure
}

// same is require.Equal without the difference of two texts of a megabyte.
func same(t testing.TB, want, got string, context ...any) {
	t.Helper()
	if want == got {
		return
	}
	at := 0
	for at < min(len(want), len(got)) && want[at] == got[at] {
		at++
	}
	at = strings.LastIndexByte(want[:at], '\n') + 1
	t.Fatalf("%s\nwant %.400s\n got %.400s", fmt.Sprint(context...), want[at:], got[at:])
}
