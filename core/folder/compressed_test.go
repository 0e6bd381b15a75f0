package folder

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const table = "id,tree\n1,Oak\n"

func zipped(t *testing.T, headers ...zip.FileHeader) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, header := range headers {
		create := archive.CreateHeader
		if header.UncompressedSize64 != 0 {
			create = archive.CreateRaw
		}
		part, err := create(&header)
		require.NoError(t, err)
		if !header.FileInfo().IsDir() {
			_, err = io.WriteString(part, table)
			require.NoError(t, err)
		}
	}
	require.NoError(t, archive.Close())
	return packed.Bytes()
}

func TestCompressedFilesOpenUnpacked(t *testing.T) {
	var gz bytes.Buffer
	packer := gzip.NewWriter(&gz)
	_, err := io.WriteString(packer, table)
	require.NoError(t, err)
	require.NoError(t, packer.Close())
	part := func(name string) zip.FileHeader { return zip.FileHeader{Name: name, Method: zip.Deflate} }

	dir := t.TempDir()
	files, err := Offer(dir)
	require.NoError(t, err)
	for _, c := range []struct {
		name    string
		content []byte
		problem string
	}{
		{"trees.csv.gz", gz.Bytes(), ""},
		{"unpacked by a browser.gz", []byte(table), ""},
		{"TREES.ZIP", zipped(t, part("data/"), part("data/trees.csv"), part("__MACOSX/data/._trees.csv")), ""},
		{"cut.gz", gz.Bytes()[:gz.Len()-6], "unexpected EOF"},
		{"cut.zip", zipped(t, part("a.csv"))[:40], "not a valid zip file"},
		{"two.zip", zipped(t, part("a.csv"), part("b.csv")), "must hold one file, but has 2"},
		{"empty.zip", zipped(t), "but has 0"},
		{"locked.zip", zipped(t, zip.FileHeader{Name: "a.csv", Flags: 1}), "has a password"},
		{"huge.zip", zipped(t, zip.FileHeader{Name: "a.csv", UncompressedSize64: 1 << 30}), "200 times its size"},
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, c.name), c.content, 0o644))
		file, err := files.Open(c.name)
		if c.problem != "" {
			assert.ErrorContains(t, err, c.problem, c.name)
			continue
		}
		require.NoError(t, err, c.name)
		text, err := io.ReadAll(io.NewSectionReader(file, 0, math.MaxInt64))
		require.NoError(t, err)
		assert.Equal(t, table, string(text), c.name)
		require.NoError(t, file.Close())
	}
}
