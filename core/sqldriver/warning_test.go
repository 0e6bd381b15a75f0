package sqldriver_test

import (
	"bytes"
	"database/sql"
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheWarningOfOpeningIsLogged(t *testing.T) {
	var logged bytes.Buffer
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	path := filepath.Join(t.TempDir(), "torn.ebb")
	write := func() {
		db, err := sql.Open("ebb", path)
		require.NoError(t, err)
		_, err = db.Exec("CREATE ()")
		require.NoError(t, err)
		require.NoError(t, db.Close())
	}
	write()
	assert.Empty(t, logged.String())

	content, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, append(content, "half a frame"...), 0o644))
	write()
	assert.Contains(t, logged.String(), "unfinished write")
	assert.Contains(t, logged.String(), path)
}
