// Package named offers the engine the files that a user has named on the command
// line, wherever they are, and in a format that it reads.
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
	"github.com/ebbgraph/ebb/host/internal/formats"
)

// Files is a set of open files. The zero value is empty.
type Files struct {
	byPath    map[string]*io.SectionReader
	byRequest map[Request]Offered
	byName    map[string]io.ReaderAt
	open      []io.Closer
}

// Request is a path, or - for standard input, with the options that say how to read it.
type Request struct{ Path, Format, Encoding, Sheet string }

// Offered is how a statement can read a file.
type Offered struct {
	// Name is one that no file in a folder can have. Shown is for messages.
	Name, Shown string
}

// Unreadable is the error for a path that cannot be opened.
type Unreadable struct{ error }

// Add opens a file, and converts it if the engine does not read its format.
func (f *Files) Add(r Request) (Offered, error) {
	if f.byPath == nil {
		f.byPath, f.byRequest, f.byName = map[string]*io.SectionReader{}, map[Request]Offered{}, map[string]io.ReaderAt{}
	}
	if offered, isKnown := f.byRequest[r]; isKnown {
		return offered, nil
	}
	content, err := f.content(r.Path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return Offered{}, Unreadable{fmt.Errorf("cannot read %s: %w", r.Path, failure.Err)}
	}
	if err != nil {
		return Offered{}, fmt.Errorf("cannot read %s: %w", r.Path, err)
	}
	offered := Offered{Name: fmt.Sprintf("/%d", len(f.byName)), Shown: strings.TrimSuffix(r.Path, ".gz")}
	if r.Path == "-" {
		offered.Shown = "stdin"
	}
	file := formats.File{SectionReader: content, Name: offered.Shown, Format: r.Format, Encoding: r.Encoding, Sheet: r.Sheet}
	if kind := file.Kind(); kind != "" {
		content, err = f.spool(func(w io.Writer) error { return file.Convert(kind, w) })
	}
	if err != nil {
		return Offered{}, fmt.Errorf("cannot import %q: %w", offered.Shown, err)
	}
	f.byRequest[r], f.byName[offered.Name] = offered, content
	return offered, nil
}

// content copies a pipe or a compressed file to a temporary one, since an import reads twice.
func (f *Files) content(path string) (content *io.SectionReader, err error) {
	if f.byPath[path] != nil {
		return f.byPath[path], nil
	}
	defer func() { f.byPath[path] = content }()
	file := os.Stdin
	if path != "-" {
		file, err = os.Open(path)
		if err != nil {
			return nil, err
		}
		f.open = append(f.open, file)
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && !strings.HasSuffix(path, ".gz") {
			return io.NewSectionReader(file, 0, info.Size()), nil
		}
	}
	return f.spool(func(w io.Writer) error { return unpack(w, file) })
}

func unpack(w io.Writer, file io.Reader) error {
	var packed, unpacked counter
	buffered := bufio.NewReader(io.TeeReader(file, &packed))
	if magic, _ := buffered.Peek(2); string(magic) != "\x1F\x8B" {
		_, err := io.Copy(w, buffered)
		return err
	}
	content, err := gzip.NewReader(buffered)
	for err == nil {
		_, err = io.CopyN(io.MultiWriter(w, &unpacked), content, 1<<20)
		if int64(unpacked) > formats.MostUnpacked(int64(packed)) {
			return formats.ErrTooLarge
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// counter counts the bytes that are written to it.
type counter int64

func (c *counter) Write(data []byte) (int, error) {
	*c += counter(len(data))
	return len(data), nil
}

func (f *Files) spool(fill func(io.Writer) error) (*io.SectionReader, error) {
	var size counter
	file, err := tempfile.Write(func(w io.Writer) error { return fill(io.MultiWriter(w, &size)) })
	if err != nil {
		return nil, err
	}
	f.open = append(f.open, file)
	return io.NewSectionReader(file, 0, int64(size)), nil
}

// Beside offers these files, and those of a folder.
func (f *Files) Beside(folder hostio.Files) hostio.Files { return offer{folder, f} }

// Close closes the files, which were only read.
func (f *Files) Close() {
	for _, file := range f.open {
		_ = file.Close()
	}
}

type offer struct {
	hostio.Files
	named *Files
}

func (o offer) Open(name string) (hostio.File, error) {
	if file := o.named.byName[name]; file != nil {
		return lent{file}, nil
	}
	return o.Files.Open(name)
}

// lent is a file that its borrower cannot close.
type lent struct{ io.ReaderAt }

func (lent) Close() error { return nil }
