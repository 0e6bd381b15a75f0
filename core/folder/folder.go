// Package folder lets statements read the regular files inside one folder, and
// nothing else.
package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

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
	return folder(path), nil
}

type nothing struct{}

func (nothing) Open(string) (hostio.File, error) {
	return nil, errors.New("the database was opened with no folder to read from")
}

type folder string

// Open's errors give the cause alone: the engine names the file.
func (f folder) Open(name string) (hostio.File, error) {
	name = filepath.FromSlash(name)
	if name == "" {
		return nil, errors.New("the name is empty")
	}
	if !filepath.IsLocal(name) {
		return nil, fmt.Errorf("it is outside %s, the one folder that statements may read", f)
	}
	root, err := os.OpenRoot(string(f))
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
	return file, nil
}

func (f folder) explain(err error) error {
	err = cause(err)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no such file in %s", f)
	case err.Error() == "path escapes from parent": // os does not export this error
		return fmt.Errorf("it is behind a link that is absolute or leads outside %s, the one folder that statements may read", f)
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
