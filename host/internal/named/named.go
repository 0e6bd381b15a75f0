// Package named offers the engine the files that a user has named on the command
// line, wherever they are.
package named

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/ebbgraph/ebb/core/tempfile"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// Files is a set of open files. The zero value is empty.
type Files struct {
	names  map[string]string // by path
	byName map[string]hostio.File
}

// Add opens a path, or standard input for -. It returns the name by which a statement
// can read it, which no file in a folder can have, and a name for messages.
func (f *Files) Add(path string) (name, shown string, err error) {
	shown = strings.TrimSuffix(path, ".gz")
	if path == "-" {
		shown = "stdin"
	}
	name = f.names[path]
	if name != "" {
		return name, shown, nil
	}
	file, err := open(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return "", "", fmt.Errorf("cannot read %s: %w", path, err)
	}
	if f.names == nil {
		f.names, f.byName = map[string]string{}, map[string]hostio.File{}
	}
	name = fmt.Sprintf("/%d", len(f.names))
	f.names[path], f.byName[name] = name, file
	return name, shown, nil
}

// open copies a pipe or a compressed file to a temporary one, since an import reads twice.
func open(path string) (hostio.File, error) {
	if path == "-" {
		return spool(os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && !strings.HasSuffix(path, ".gz") {
		return file, nil
	}
	defer file.Close()
	return spool(file)
}

func spool(file io.Reader) (_ hostio.File, err error) {
	buffered := bufio.NewReader(file)
	var content io.Reader = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1F\x8B" {
		content, err = gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
	}
	copied, err := tempfile.System{}.Create()
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(io.NewOffsetWriter(copied, 0), content); err != nil {
		_ = copied.Close()
		return nil, err
	}
	return copied, nil
}

// Beside offers these files, and those of a folder.
func (f *Files) Beside(folder hostio.Files) hostio.Files { return offer{f, folder} }

// Close closes the files, which were only read.
func (f *Files) Close() {
	for _, file := range f.byName {
		_ = file.Close()
	}
}

type offer struct {
	named  *Files
	folder hostio.Files
}

func (o offer) Open(name string) (hostio.File, error) {
	if file := o.named.byName[name]; file != nil {
		return lent{file}, nil
	}
	return o.folder.Open(name)
}

// lent is a file that its borrower cannot close.
type lent struct{ io.ReaderAt }

func (lent) Close() error { return nil }
