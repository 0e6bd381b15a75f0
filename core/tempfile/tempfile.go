// Package tempfile makes private temporary files that outlive neither their
// closing nor a crash.
package tempfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ebbgraph/ebb/executor/hostio"
)

// System is the system's temporary folder.
type System struct{}

// Create makes an empty file. Its errors, and the file's, name the folder.
func (System) Create() (hostio.TempFile, error) {
	dir := os.TempDir()
	created, err := createDoomed(filepath.Join(dir, "ebb-"+rand.Text()))
	if err != nil {
		return nil, explain(dir, err)
	}
	return file{created, dir}, nil
}

const createFlags, ownerOnly = os.O_RDWR | os.O_CREATE | os.O_EXCL, 0o600

type file struct {
	*os.File
	dir string
}

func (f file) ReadAt(buffer []byte, offset int64) (int, error) {
	count, err := f.File.ReadAt(buffer, offset)
	return count, explain(f.dir, err)
}

func (f file) WriteAt(data []byte, offset int64) (int, error) {
	count, err := f.File.WriteAt(data, offset)
	return count, explain(f.dir, err)
}

// explain names the folder in place of the file, which a user would never find.
func explain(dir string, err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("%w, in the folder %s (%s chooses another)", err, dir, folderVariable)
}

// Write makes a temporary file of what fill writes.
func Write(fill func(io.Writer) error) (hostio.File, error) {
	file, err := System{}.Create()
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewWriterSize(io.NewOffsetWriter(file, 0), 64<<10)
	err = fill(buffered)
	if err == nil {
		err = buffered.Flush()
	}
	if err != nil {
		_ = file.Close() // the first error says more
		return nil, err
	}
	return file, nil
}
