package textfile

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// Find opens a file that the host offers, by its bare name or a file: URL, until mem is reset.
// Every statement that reads a file opens it here.
func Find(mem *ctx.Context, files hostio.Files, url string) (file hostio.File, name string) {
	name = fileName(url)
	if files == nil {
		panic(fault.New(fault.File, "FileNotFound", "cannot read %q: this database was opened without files", name))
	}
	file, err := files.Open(name)
	if err != nil {
		panic(fault.New(fault.File, "FileNotFound", "cannot read %q: %v", name, err))
	}
	mem.OnReset(func() { _ = file.Close() }) // it was only read
	refuseDatabase(file, name)
	return file, name
}

// refuseDatabase keeps a database's file from being read as text, which would show what
// policies hide. It tests the bytes, so it holds for copies and links, and in any encoding.
func refuseDatabase(file hostio.File, name string) {
	var start [len(hostio.DatabaseSignature)]byte
	_, err := file.ReadAt(start[:], 0)
	if err != nil && !errors.Is(err, io.EOF) {
		panic(fault.New(fault.File, "ReadFailed", "cannot read %q: %v", name, err))
	}
	if string(start[:]) == hostio.DatabaseSignature {
		panic(fault.New(fault.File, "FileIsDatabase", "cannot read %q: it is an Ebb database; open it, and export what you need", name))
	}
}

func fileName(url string) string {
	const scheme = "file:"
	if len(url) < len(scheme) || !strings.EqualFold(url[:len(scheme)], scheme) {
		if strings.Contains(url, "://") {
			panic(fault.New(fault.File, "UnsupportedURL", "cannot read %q: statements read only files, as in 'file:///name.csv'", url))
		}
		return url
	}
	var name strings.Builder
	for rest := strings.TrimLeft(url[len(scheme):], "/"); rest != ""; {
		char, width := rest[0], 1
		if char == '%' && len(rest) >= 3 {
			if code, err := strconv.ParseUint(rest[1:3], 16, 8); err == nil {
				char, width = byte(code), 3
			}
		}
		name.WriteByte(char)
		rest = rest[width:]
	}
	return name.String()
}
