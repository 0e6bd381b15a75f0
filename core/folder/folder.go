// Package folder lets statements read the regular files inside one folder, and
// nothing else.
package folder

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/ebbgraph/ebb/core/charset"
	"github.com/ebbgraph/ebb/core/tempfile"
	"github.com/ebbgraph/ebb/core/unpack"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// Offer gives access to the files under dir. An empty dir offers none.
func Offer(dir string) (hostio.Files, error) {
	if dir == "" {
		return nothing{}, nil
	}
	// An absolute path stays right if the program changes its working directory.
	path, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot use the folder %s: %w", dir, err)
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot use the folder %s: %w", dir, cause(err))
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	return folder{path: path}, nil
}

// decoder is the part of hostio.Files that needs no folder.
type decoder struct{}

func (decoder) Decode(file hostio.File, encoding string) (hostio.File, error) {
	text, err := charset.NewReader(io.NewSectionReader(file, 0, math.MaxInt64), encoding)
	if err != nil {
		return nil, err
	}
	return tempfile.Write(func(w io.Writer) error {
		_, err := io.Copy(w, text)
		return err
	})
}

type nothing struct{ decoder }

func (nothing) Open(string) (hostio.File, error) {
	return nil, errors.New("the database was opened with no folder to read from")
}

type folder struct {
	decoder
	path string
}

// Open's errors give the cause alone: the engine names the file.
func (f folder) Open(name string) (hostio.File, error) {
	if strings.Contains(name, "://") {
		return nil, errors.New("statements read only files, as in 'file:///name.csv'")
	}
	name = filepath.FromSlash(name)
	if name == "" {
		return nil, errors.New("the name is empty")
	}
	if !filepath.IsLocal(name) {
		return nil, fmt.Errorf("it is outside %s, the one folder that statements may read", f.path)
	}
	root, err := os.OpenRoot(f.path)
	if err != nil {
		return nil, f.explain(err)
	}
	defer root.Close()

	// Look first, because opening a named pipe would block.
	info, err := root.Stat(name)
	switch {
	case err != nil:
		return nil, f.explain(err)
	case info.IsDir():
		return nil, errors.New("it is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, f.explain(err)
	}
	return unpacked(file, info)
}

// unpacked gives a temporary copy of what a .gz or .zip file holds, and any other file as it is.
func unpacked(file *os.File, info fs.FileInfo) (hostio.File, error) {
	extension := strings.ToLower(filepath.Ext(info.Name()))
	if extension != ".gz" && extension != ".zip" {
		return file, nil
	}
	defer file.Close()
	return tempfile.Write(func(w io.Writer) error {
		if extension == ".zip" {
			return unpack.Zip(w, file, info.Size())
		}
		return unpack.Gzip(w, file)
	})
}

func (f folder) explain(err error) error {
	err = cause(err)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no such file in %s", f.path)
	case err.Error() == "path escapes from parent": // os does not export this error
		return fmt.Errorf("it is behind a link that is absolute or leads outside %s, the one folder that statements may read", f.path)
	}
	return err
}

// cause drops the system call and path from an error.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
