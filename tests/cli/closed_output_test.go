//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// unread runs a command whose standard output has lost its reader, as after `| head -1`.
func unread(t *testing.T, arguments ...string) outcome {
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	defer writer.Close()
	var stderr strings.Builder
	command := full.command(t, append(arguments, "--engine", "native")...)
	command.Stdout, command.Stderr = writer, &stderr
	_ = command.Run() // the status tells
	return outcome{stderr: stderr.String(), status: command.ProcessState.ExitCode()}
}

func countVertices(t *testing.T, path string) string {
	return ebb(t, "MATCH (n) RETURN count(n)", "run", "--engine", "native", "--format", "agtype", "--db", path).stdout
}

func TestImportCommitsWithoutAReader(t *testing.T) {
	path := filepath.Join(t.TempDir(), "g.ebb")
	rows := writeFile(t, "rows.csv", "name,age\n"+strings.Repeat("Ann,30\n", 50_000))
	assert.Zero(t, unread(t, "import", "--db", path, "--nodes", rows).status)
	assert.Equal(t, "50000\n", countVertices(t, path))
}

func TestRunWithoutAReaderTellsOfLostWork(t *testing.T) {
	const many = "UNWIND range(1, 1000000) AS i "
	for _, c := range []struct {
		script, kept string
		loses        bool
	}{
		{many + "CREATE () RETURN i", "0\n", true},
		{"RETURN 1; CREATE ()", "0\n", true},
		{"CREATE () RETURN 1", "1\n", false},
		{many + "RETURN i", "0\n", false},
	} {
		path := filepath.Join(t.TempDir(), "g.ebb")
		got := unread(t, "run", "--db", path, "-c", c.script)
		if c.loses {
			assert.Contains(t, got.stderr, "<command>:1: cannot write the result", c.script)
			assert.Contains(t, got.stderr, "rolled back", c.script)
			assert.Equal(t, 1, got.status, c.script)
		} else {
			assert.Equal(t, outcome{status: 141}, got, c.script)
		}
		assert.Equal(t, c.kept, countVertices(t, path), c.script)
	}
}
