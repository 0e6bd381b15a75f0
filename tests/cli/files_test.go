package cli

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARoleGetsNoFolderUnlessOneIsNamed(t *testing.T) {
	dir := filepath.Dir(writeFile(t, ".env", "TOKEN=secret\n"))
	read := func(flags ...string) outcome {
		command := full.command(t, append([]string{"run", "-c", "LOAD CSV FROM 'file:///.env' AS row RETURN row"}, flags...)...)
		command.Dir = dir
		return finish(t, command)
	}
	assert.Contains(t, read().stdout, "secret")
	assert.Contains(t, read("--role", "clerk", "--files", ".").stdout, "secret")
	refused := read("--role", "clerk")
	assert.Empty(t, refused.stdout)
	assert.Contains(t, refused.stderr, "no folder to read from")
}

func TestNoStatementReadsADatabaseFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "the.ebb")
	require.Zero(t, ebb(t, "CREATE (:Hidden {pin: 'secret'}); CREATE TABLE t (line text)", "run", "--db", path).status)
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "copy.csv"), content, 0o644))

	refuses := func(arguments ...string) {
		got := ebb(t, "", append(arguments, "--db", path, "--files", dir, "--engine", "native")...)
		assert.Contains(t, got.stderr, "it is an Ebb database", arguments)
		assert.Empty(t, got.stdout, arguments)
	}
	for _, statement := range []string{
		"IMPORT {nodes: $file, preview: true, encoding: 'windows-1252', skipBadRows: true}",
		"IMPORT {nodes: $file, preview: true, encoding: 'utf-16le', skipBadRows: true}",
		"IMPORT {tables: $file, format: 'jsonl', skipBadRows: true}",
		"LOAD CSV FROM $file AS row RETURN row",
	} {
		refuses("run", "-c", statement, "--param", "file=the.ebb")
		refuses("run", "-c", statement, "--param", "file=file:///copy%2Ecsv")
	}
	refuses("run", "-c", "COPY t FROM 'the.ebb' (FORMAT csv)")
	refuses("run", "-c", "SELECT load_labels_from_file('main', 'Hidden', 'the.ebb')")

	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err = packer.Write(content)
	require.NoError(t, err)
	require.NoError(t, packer.Close())
	refuses("import", "--preview", "--encoding", "windows-1252", writeFile(t, "backup.gz", packed.String()))
}
