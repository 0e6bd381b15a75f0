package diskfile

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// lock takes one byte far past the end, since a lock on Windows keeps out readers, such as a backup.
func lock(file *os.File) error {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, &windows.Overlapped{OffsetHigh: 1 << 30})
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return ErrLocked
	}
	return err
}

// openFailure knows the JavaScript package's lock, which is to open the file unshared.
func openFailure(err error) error {
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		return ErrLocked
	}
	return err
}

// syncFolderOf has nothing to do: flushing a file on Windows flushes its name.
func syncFolderOf(string) {}
