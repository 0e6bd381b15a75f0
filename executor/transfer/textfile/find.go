package textfile

import (
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// Find opens a file that the host offers, by its bare name or a file: URL, until mem is reset.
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
	return file, name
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
