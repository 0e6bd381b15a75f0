package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

func TestADatabaseMovesBetweenCommandsAndEngines(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a b é.ebb")
	assert.Equal(t, 1, ebb(t, "CREATE (:A {k: 1}); BEGIN; CREATE (:A {k: 100})", "--db", path).status)
	assert.Zero(t, ebb(t, "", "run", "--engine", "native", "--db", path, "-c", "CREATE (:A {k: 2})").status)
	assert.Contains(t, ebb(t, `{"query": "MATCH (a:A) RETURN sum(a.k)"}`, "pipe", "--db", path).stdout, "[[3]]")

	content, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, append(content, 9, 0, 0), 0o644))
	torn := ebb(t, "", "run", "--db", path, "--format", "csv", "-c", "MATCH (a:A) RETURN sum(a.k) AS k")
	assert.Regexp(t, `^k\s+3\s+$`, torn.stdout)
	assert.Contains(t, torn.stderr, "warning")
}

func TestRecoveringAFileThatWasCutShort(t *testing.T) {
	path, recovered := filepath.Join(t.TempDir(), "cut.ebb"), filepath.Join(t.TempDir(), "new.ebb")
	script := fmt.Sprintf("CREATE (:A)-[:R]->(); CREATE TABLE t AS SELECT 1 AS i; UNWIND range(1, %d) AS i CREATE (:Lost)", harness.Size(1000, 100_000))
	require.Zero(t, ebb(t, script, "--db", path).status)
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	content = content[:len(content)-1]
	require.NoError(t, os.WriteFile(path, content, 0o644))

	refused := ebb(t, "", "run", "--db", path, "-c", "CREATE ()")
	assert.Equal(t, 1, refused.status)
	assert.Regexp(t, "cut short.*ebb recover", refused.stderr)

	got := ebb(t, "", "recover", path, "-o", recovered)
	assert.Zero(t, got.status, got.stderr)
	assert.Regexp(t, `(?s)cut short.*is missing.*graph main: 2 vertices, 1 edges.*table t: 1 rows`, got.stdout)
	assert.Regexp(t, `^n\s+2\s+$`, ebb(t, "", "run", "--db", recovered, "--format", "csv", "-c", "MATCH (v) RETURN count(v) AS n").stdout)
	after, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, content, after)

	assert.Equal(t, 2, ebb(t, "", "recover", path, "-o", recovered).status, "it overwrites nothing")
	unwanted := filepath.Join(t.TempDir(), "unwanted.ebb")
	assert.Contains(t, ebb(t, "", "recover", writeFile(t, "letter.txt", "Dear"), "-o", unwanted).stderr, "not an Ebb database")
	assert.NoFileExists(t, unwanted)
}

func TestFilesThatAreNoDatabase(t *testing.T) {
	script := writeFile(t, "load.cypher", "CREATE (:A);\n")
	for path, cause := range map[string]string{
		script: "not an Ebb database", t.TempDir(): "not an ordinary file", filepath.Join(t.TempDir(), "no", "folder.ebb"): "cannot open",
	} {
		got := ebb(t, "", "run", "--db", path, "-c", "CREATE ()")
		assert.Equal(t, 1, got.status)
		assert.Contains(t, got.stderr, path)
		assert.Contains(t, got.stderr, cause)
	}
	content, err := os.ReadFile(script)
	require.NoError(t, err)
	assert.Equal(t, "CREATE (:A);\n", string(content))
	assert.Equal(t, 2, ebb(t, "", "run", "--db", "", "-c", "CREATE ()").status)
}

// writer is `ebb pipe` on a file.
type writer struct {
	*exec.Cmd
	requests io.Writer
	replies  *bufio.Reader
}

func startWriter(t *testing.T, path, engine string) writer {
	command := full.command(t, "pipe", "--db", path, "--engine", engine)
	requests, err := command.StdinPipe()
	require.NoError(t, err)
	replies, err := command.StdoutPipe()
	require.NoError(t, err)
	command.Stderr = io.Discard
	require.NoError(t, command.Start())
	return writer{command, requests, bufio.NewReader(replies)}
}

// ask returns false if the process died before it answered.
func (w writer) ask(t *testing.T, query string) (rows [][]int, answered bool) {
	_, _ = fmt.Fprintf(w.requests, "{\"query\": %q}\n", query) // the read will tell
	line, err := w.replies.ReadBytes('\n')
	if err != nil {
		return nil, false
	}
	var reply struct {
		Rows  [][]int
		Error any
	}
	require.NoError(t, json.Unmarshal(line, &reply))
	require.Nil(t, reply.Error)
	return reply.Rows, true
}

func TestASecondProcessIsTurnedAway(t *testing.T) {
	path := filepath.Join(t.TempDir(), "busy.ebb")
	first := startWriter(t, path, "wasm")
	_, answered := first.ask(t, "CREATE (:A)")
	require.True(t, answered)
	second := ebb(t, "", "run", "--db", path, "-c", "CREATE (:B)")
	assert.Equal(t, 1, second.status)
	assert.Contains(t, second.stderr, "already open")
	require.NoError(t, first.Process.Kill())
	_ = first.Wait()
	assert.Regexp(t, `^n\s+1\s+$`, ebb(t, "", "run", "--db", path, "--format", "csv", "-c", "MATCH (n) RETURN count(n) AS n").stdout)
}

// Each commit adds a numbered link to a chain, and rewrites enough to need several frames,
// so that every few commits the file is compacted.
func TestTheWriterIsKilledAtRandomMoments(t *testing.T) {
	const (
		next = `MATCH (c:Counter)-[old:LAST]->(last) SET c.n = c.n + 1 DELETE old
			CREATE (last)-[:NEXT]->(:Link {n: c.n})<-[:LAST]-(c)
			WITH c MATCH (p:Padding) SET p.n = c.n, p.text = toString(c.n) + right(p.text, 300)`
		check = `MATCH (c:Counter)-[:LAST]->(last) MATCH (p:Padding) RETURN c.n, last.n, min(p.n), max(p.n),
			COUNT { (:Link) } - 1, COUNT { MATCH (a)-[:NEXT]->(b) WHERE b.n = a.n + 1 }`
	)
	path := filepath.Join(t.TempDir(), "killed.ebb")
	require.Zero(t, ebb(t, `CREATE (:Counter {n: 0})-[:LAST]->(:Link {n: 0});
		UNWIND range(1, 200) AS i CREATE (:Padding {n: 0, text: reduce(s = 'x', j IN range(1, 9) | s + s)})`, "--db", path).status)
	random, acked := rand.New(rand.NewPCG(1, 2)), 0
	for kill, kills := 0, harness.Size(20, 200); ; kill++ {
		engine := "wasm"
		if kill%4 > 0 {
			engine = "native" // which starts sooner
		}
		w := startWriter(t, path, engine)
		rows, answered := w.ask(t, check)
		require.True(t, answered, "the file does not open after kill %d", kill)
		require.Len(t, rows, 1)
		n := rows[0][0]
		require.Contains(t, []int{acked, acked + 1}, n, "the commit under way may be there")
		require.Equal(t, []int{n, n, n, n, n, n}, rows[0], "and if so, whole")

		// The kill falls within the next few commits, however slow the machine is.
		began := time.Now()
		_, answered = w.ask(t, next)
		require.True(t, answered)
		time.AfterFunc(time.Duration(random.Float64()*2*float64(time.Since(began))), func() { _ = w.Process.Kill() })
		for acked = n + 1; answered; {
			if _, answered = w.ask(t, next); answered {
				acked++
			}
		}
		if _ = w.Wait(); kill == kills {
			break
		}
	}
	t.Logf("%d commits", acked)
}
