package cli

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The JavaScript package runs the same cases, so that its readers agree with these.
const formatCases = "../transfer/testdata/formats"

func graphLines(t *testing.T, database string) []string {
	got := ebb(t, "", "run", "--engine", "native", "--db", database, "--format", "agtype",
		"-c", "MATCH (n) RETURN labels(n), properties(n)", "-c", "MATCH (a)-[r]->(b) RETURN a.id, type(r), properties(r), b.id")
	return strings.FieldsFunc(strings.ReplaceAll(got.stdout, "\t", " "), func(r rune) bool { return r == '\n' })
}

func TestImportedFormats(t *testing.T) {
	cases, err := os.ReadFile(filepath.Join(formatCases, "cases.jsonl"))
	require.NoError(t, err)
	for line := range bytes.Lines(cases) {
		var c struct {
			Name, Error string
			Files       []map[string]string
			Graph       []string
		}
		require.NoError(t, json.Unmarshal(line, &c))
		database := filepath.Join(t.TempDir(), "g.ebb")
		arguments := []string{"import", "--engine", "native", "--db", database}
		for _, file := range c.Files {
			content := []byte(file["text"])
			for _, r := range file["latin1"] {
				content = append(content, byte(r))
			}
			if len(content) == 0 {
				content, err = os.ReadFile(filepath.Join(formatCases, file["file"]))
				require.NoError(t, err)
			}
			arguments = append(arguments, writeFile(t, file["file"], string(content)))
			for _, option := range []string{"sheet", "model", "encoding"} {
				if file[option] != "" {
					arguments = append(arguments, "--"+option, file[option])
				}
			}
		}
		got := ebb(t, "", arguments...)
		assert.Regexp(t, c.Error, got.stderr, c.Name)
		assert.Equal(t, c.Error == "", got.status == 0, "%s: %s", c.Name, got.stderr)
		assert.ElementsMatch(t, c.Graph, graphLines(t, database), c.Name)
	}
}

func TestGraphMLIsReadBack(t *testing.T) {
	dir := t.TempDir()
	first, second, exported := filepath.Join(dir, "first.ebb"), filepath.Join(dir, "second.ebb"), filepath.Join(dir, "g.graphml")
	ebb(t, `CREATE (:A:B {id: 'a', labelV: 'own', n: 1, x: 1.0, ok: true, s: ' <&>\r\n', on: date('2024-05-01')})-[:T {type: 'own'}]->({labels: 'own'})`, "run", "--db", first)
	assert.Contains(t, ebb(t, "", "export", "--db", first, "--format", "graphml", "-o", exported).stderr, "is called labelV_")
	require.Zero(t, ebb(t, "", "import", "--db", second, exported).status)
	ebb(t, "MATCH (a:A) SET a.labelV_ = a.labelV REMOVE a.labelV", "run", "--db", first)
	assert.ElementsMatch(t, graphLines(t, first), graphLines(t, second))
}

func TestWhatUnpacksTooFarIsRefused(t *testing.T) {
	var gz, workbook bytes.Buffer
	packer, archive := gzip.NewWriter(&gz), zip.NewWriter(&workbook)
	part, err := archive.Create("xl/workbook.xml")
	require.NoError(t, err)
	_, err = io.MultiWriter(packer, part).Write(make([]byte, 66<<20))
	require.NoError(t, err)
	require.NoError(t, packer.Close())
	require.NoError(t, archive.Close())
	for name, content := range map[string]string{"a.csv.gz": gz.String(), "a.xlsx": workbook.String()} {
		assert.Contains(t, ebb(t, "", "import", writeFile(t, name, content)).stderr, "it unpacks to more than 64 MB", name)
	}
}

func TestOnlyAnAllowedHostIsFetched(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a host that was not allowed was asked") }))
	defer other.Close()
	routes := http.NewServeMux()
	routes.HandleFunc("/a.csv", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "n\n7\n") })
	routes.Handle("/moved", http.RedirectHandler("/a.csv", http.StatusFound))
	routes.Handle("/away", http.RedirectHandler(other.URL, http.StatusFound))
	allowed := httptest.NewServer(routes)
	defer allowed.Close()
	load := func(url string) outcome {
		return ebb(t, "", "run", "--format", "agtype", "--fetch", allowed.Listener.Addr().String(), "-c", "LOAD CSV WITH HEADERS FROM '"+url+"' AS row RETURN row.n")
	}
	assert.Equal(t, outcome{stdout: "\"7\"\n"}, load(allowed.URL+"/moved"))
	assert.Contains(t, load(allowed.URL+"/none").stderr, "404 Not Found")
	assert.Contains(t, load(allowed.URL+"/away").stderr, "it redirects to another host")
	assert.Contains(t, load(other.URL).stderr, "unless you allow the host with --fetch "+other.Listener.Addr().String())
}
