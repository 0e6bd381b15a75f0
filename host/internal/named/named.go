// Package named gets the files that a user has named for an import ready for the engine,
// wherever they are, and in a format that it reads.
package named

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/ebbgraph/ebb/core/tempfile"
	"github.com/ebbgraph/ebb/core/unpack"
	"github.com/ebbgraph/ebb/host/internal/formats"
)

// Files is a set of open files. The zero value is empty.
type Files struct {
	// Stdin, if set, is what the path - stands for.
	Stdin io.Reader

	byPath    map[string]*io.SectionReader
	byRequest map[request]string
	byName    map[string]io.ReaderAt
	open      []io.Closer
}

// request is some content, with the options that say how to read it.
type request struct {
	content                 *io.SectionReader
	format, encoding, sheet string
}

// Unreadable is the error for a path that cannot be opened.
type Unreadable struct{ error }

// Code gives the engine's code for an error of Add.
func Code(err error) string {
	if _, isUnreadable := errors.AsType[Unreadable](err); isUnreadable {
		return "FileNotFound"
	}
	return "UnusableFile"
}

// Add opens the file that one entry of IMPORT's argument names, unless its content is given, and
// converts it if the engine does not read its format. It then changes the entry to name it as
// ByName does. shared has the options of the whole import.
func (f *Files) Add(entry, shared map[string]any, given io.Reader) error {
	if f.byPath == nil {
		f.byPath, f.byRequest, f.byName = map[string]*io.SectionReader{}, map[request]string{}, map[string]io.ReaderAt{}
	}
	option := func(name string) string {
		own, _ := entry[name].(string)
		common, _ := shared[name].(string)
		return cmp.Or(own, common)
	}
	path := option("file")
	content, err := f.content(path, given)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return Unreadable{fmt.Errorf("cannot read %s: %w", path, failure.Err)}
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, err)
	}
	shown := cmp.Or(strings.TrimSuffix(path, ".gz"), "data")
	if path == "-" {
		shown = "stdin"
	}
	r := request{content, option("format"), option("encoding"), option("sheet")}
	if f.byRequest[r] == "" {
		file := formats.File{SectionReader: content, Name: shown, Format: r.format, Encoding: r.encoding, Sheet: r.sheet}
		if kind := file.Kind(); kind != "" {
			content, err = f.spool(func(w io.Writer) error { return file.Convert(kind, w) })
		}
		if err != nil {
			return fmt.Errorf("cannot import %q: %w", shown, err)
		}
		name := "/" + rand.Text() // no file in a folder can have it, and no other connection can guess it
		f.byRequest[r], f.byName[name] = name, content
	}
	entry["file"], entry["name"] = f.byRequest[r], shown
	return nil
}

// ByName gives the files, to lend to a connection.
func (f *Files) ByName() map[string]io.ReaderAt { return f.byName }

// content copies a pipe or a compressed file to a temporary one, since an import reads twice.
func (f *Files) content(path string, given io.Reader) (content *io.SectionReader, err error) {
	switch {
	case given != nil:
		return f.spoolUnpacked(given)
	case f.byPath[path] != nil:
		return f.byPath[path], nil
	}
	defer func() { f.byPath[path] = content }()
	if path == "-" && f.Stdin != nil {
		return f.spoolUnpacked(f.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f.open = append(f.open, file)
	info, err := file.Stat()
	if err == nil && info.Mode().IsRegular() && !strings.HasSuffix(path, ".gz") {
		return io.NewSectionReader(file, 0, info.Size()), nil
	}
	return f.spoolUnpacked(file)
}

func (f *Files) spoolUnpacked(file io.Reader) (*io.SectionReader, error) {
	return f.spool(func(w io.Writer) error { return unpack.Gzip(w, file) })
}

func (f *Files) spool(fill func(io.Writer) error) (*io.SectionReader, error) {
	var size unpack.Counter
	file, err := tempfile.Write(func(w io.Writer) error { return fill(io.MultiWriter(w, &size)) })
	if err != nil {
		return nil, err
	}
	f.open = append(f.open, file)
	return io.NewSectionReader(file, 0, int64(size)), nil
}

// Close closes the files, which were only read.
func (f *Files) Close() {
	for _, file := range f.open {
		_ = file.Close()
	}
}
