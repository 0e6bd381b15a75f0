package host_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core"
	"github.com/ebbgraph/ebb/host/transfer"
)

type city struct {
	Name  string
	Names []string `ebb:"aliases"`
}

func TestStructsGoInAndOut(t *testing.T) {
	onBothEngines(t, core.Options{}, func(t *testing.T, db *core.DB) {
		ctx, cities := t.Context(), []city{{"Bern", []string{"Berne", "Berna"}}, {"Lyon", []string{}}}
		_, err := db.Query(ctx, "UNWIND $cities AS c CREATE (n:City) SET n = c", struct{ Cities []city }{cities})
		require.NoError(t, err)
		for _, returned := range []string{"c", "c {.*}", "c.name, c.aliases"} {
			got, err := core.Collect[city](db.Stream(ctx, "MATCH (c:City) RETURN "+returned+" ORDER BY c.name", nil))
			require.NoError(t, err)
			assert.Equal(t, cities, got)
		}

		rows, err := db.Stream(ctx, "MATCH (c:City {name: $name}) RETURN c.aliases, size(c.name)", &cities[0])
		require.NoError(t, err)
		var aliases []string
		var size int
		assert.ErrorContains(t, rows.Scan(&aliases, &size), "call Next")
		require.True(t, rows.Next())
		require.NoError(t, rows.Scan(&aliases, &size))
		assert.Equal(t, []any{cities[0].Names, 4}, []any{aliases, size})
		rows.Close()

		_, err = core.Collect[string](db.Stream(ctx, endlessWrites, nil))
		assert.Equal(t, "CannotScan", failure(t, err).Code)
		assert.Equal(t, int64(0), value(t, db, "MATCH (n:Lost) RETURN count(n)"))
		_, err = db.Query(ctx, "RETURN 1", 1)
		assert.Equal(t, "InvalidParameter", failure(t, err).Code)
	})
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestSavedCopiesOpen(t *testing.T) {
	onBothEngines(t, core.Options{}, func(t *testing.T, db *core.DB) {
		value(t, db, "UNWIND range(1, 60000) AS i CREATE (n:V {text: 'the vertex with the number ' + i}) RETURN count(n)")
		copies := make([]bytes.Buffer, 3)
		var saves sync.WaitGroup
		for i := range copies {
			saves.Go(func() { assert.NoError(t, db.Save(t.Context(), &copies[i])) })
		}
		saves.Wait()
		for _, saved := range copies {
			path := filepath.Join(t.TempDir(), "copy.ebb")
			require.NoError(t, os.WriteFile(path, saved.Bytes(), 0o600))
			opened, err := core.Open(core.Options{Path: path})
			require.NoError(t, err)
			assert.Equal(t, int64(60000), value(t, opened, "MATCH (n:V) RETURN count(DISTINCT n.text)"))
			assert.NoError(t, opened.Save(t.Context(), io.Discard))
			require.NoError(t, opened.Close())
		}

		assert.ErrorIs(t, db.Save(t.Context(), fullDisk{}), io.ErrShortWrite)
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		assert.ErrorIs(t, db.Save(ended, io.Discard), context.Canceled)
	})
}

func TestImportAndExport(t *testing.T) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	fmt.Fprint(packer, "source,target,km\n1,2,150\n1,9,5\n")
	require.NoError(t, packer.Close())
	cities := filepath.Join(t.TempDir(), "cities.csv")
	require.NoError(t, os.WriteFile(cities, []byte("id;name\r\n1;Gen\xE8ve\r\n2;Lyon\r\n"), 0o600))
	const road = "MATCH (a:City)-[r:ROAD]->(b) RETURN [a.name, r.km, b.name]"

	onBothEngines(t, core.Options{}, func(t *testing.T, db *core.DB) {
		ctx := t.Context()
		request := func(options transfer.Options) transfer.Request {
			return transfer.Request{
				Nodes:   []transfer.File{{Path: cities, Options: transfer.Options{"label": "City", "encoding": "windows-1252"}}},
				Edges:   []transfer.File{{Path: "roads.csv.gz", Content: bytes.NewReader(packed.Bytes()), Options: transfer.Options{"type": "ROAD"}}},
				Options: options,
			}
		}
		_, err := transfer.Import(ctx, db, request(nil))
		assert.ErrorContains(t, err, "roads.csv")
		assert.Equal(t, int64(0), value(t, db, "MATCH (n) RETURN count(n)"))
		_, err = transfer.Import(ctx, db, transfer.Request{Nodes: []transfer.File{{Path: cities + ".missing"}}})
		assert.Equal(t, "FileNotFound", failure(t, err).Code)

		report, err := transfer.Import(ctx, db, request(transfer.Options{"skipBadRows": true}))
		require.NoError(t, err)
		assert.Equal(t, []any{"Genève", int64(150), "Lyon"}, value(t, db, road))
		assert.Equal(t, []int64{2, 1, 1, 3}, []int64{report.Changes.VerticesCreated, report.Changes.EdgesCreated, report.Files[1].Skipped, report.Skipped[0].Line})
		assert.Equal(t, transfer.ColumnReport{Name: "km", Role: "property", Key: "km", Type: "integer"}, report.Files[1].Columns[2])

		for _, format := range []string{"csv", "graphml"} {
			var exported bytes.Buffer
			_, err = transfer.Export(ctx, db, &exported, transfer.ExportOptions{Format: format})
			require.NoError(t, err)
			other, err := core.Open(core.Options{})
			require.NoError(t, err)
			_, err = transfer.Import(ctx, other, transfer.Request{Files: []transfer.File{{Content: &exported}}})
			require.NoError(t, err)
			assert.Equal(t, value(t, db, road), value(t, other, road))
			require.NoError(t, other.Close())
		}

		value(t, db, "CREATE (n:A:B) RETURN n")
		var script strings.Builder
		notes, err := transfer.Export(ctx, db, &script, transfer.ExportOptions{Format: "age"})
		require.NoError(t, err)
		assert.Contains(t, strings.Join(notes, "\n"), "_labels")
		_, err = transfer.Export(ctx, db, fullDisk{}, transfer.ExportOptions{})
		assert.ErrorIs(t, err, io.ErrShortWrite)
		_, err = transfer.Export(ctx, db, io.Discard, transfer.ExportOptions{Format: "neo4j"})
		assert.ErrorContains(t, err, "ExportFiles")

		var names []string
		archive := zip.NewWriter(io.Discard)
		_, err = transfer.ExportFiles(ctx, db, func(name string) (io.Writer, error) {
			names = append(names, name)
			return archive.Create(name)
		}, transfer.ExportOptions{Format: "neo4j"})
		require.NoError(t, err)
		assert.ElementsMatch(t, []string{"nodes.csv", "relationships.csv", "import.sh"}, names)
	})
}
