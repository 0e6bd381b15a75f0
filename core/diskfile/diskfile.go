// Package diskfile opens the file that a database is kept in, and keeps other
// processes out of it. The system releases the locks when a process dies.
package diskfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
	"syscall"

	"github.com/ebbgraph/ebb/executor/hostio"
)

// ErrLocked is the answer for a file that is open already.
var ErrLocked = errors.New("it is already open, in this program or another; only one can use a database at a time")

// File is a locked file. Its errors do not repeat its name.
type File struct {
	file *os.File
	// readOnly is why the file could be opened only for reading, if that is so.
	readOnly error
	close    func() error
}

// Open makes an empty file if there is none. One that may not be written is opened for reading.
func Open(path string) (*File, error) {
	const anyone = 0o666 // less the umask
	f := &File{}
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not an ordinary file")
	}
	existed := err == nil
	f.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, anyone)
	if existed && (errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)) {
		f.readOnly = cause(err)
		f.file, err = os.Open(path)
	}
	if err != nil {
		return nil, openFailure(cause(err))
	}
	if err := lock(f.file); err != nil {
		return nil, errors.Join(err, f.file.Close())
	}
	f.close = sync.OnceValue(func() error { return cause(f.file.Close()) })
	if !existed {
		syncFolderOf(path)
	}
	return f, nil
}

// OpenDatabase implements hostio.Storage.
func (f *File) OpenDatabase(purpose hostio.Purpose) (hostio.DatabaseFile, error) {
	if purpose != hostio.Keep {
		return nil, nil
	}
	return f, nil
}

// ReadAt implements io.ReaderAt.
func (f *File) ReadAt(buffer []byte, offset int64) (int, error) {
	count, err := f.file.ReadAt(buffer, offset)
	return count, cause(err)
}

// WriteAt implements io.WriterAt.
func (f *File) WriteAt(data []byte, offset int64) (int, error) {
	if f.readOnly != nil {
		return 0, f.readOnly
	}
	count, err := f.file.WriteAt(data, offset)
	return count, cause(err)
}

// Size returns the file's length.
func (f *File) Size() (int64, error) {
	size, err := f.file.Seek(0, io.SeekEnd)
	return size, cause(err)
}

// Truncate cuts the file to a length.
func (f *File) Truncate(size int64) error {
	if now, err := f.Size(); err != nil || now == size { // as when a read-only file has refused a write
		return err
	}
	return cause(f.file.Truncate(size))
}

// Sync flushes the drive's cache too: on macOS, Go asks for F_FULLFSYNC.
func (f *File) Sync() error {
	var err error
	if f.readOnly == nil { // a read-only file has nothing to flush
		err = f.file.Sync()
	}
	return cause(err)
}

// Close releases the lock. Closing again does nothing.
func (f *File) Close() error { return f.close() }

func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
