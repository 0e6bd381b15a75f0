//go:build unix

package diskfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// lock takes the same lock as the JavaScript package does. Closing the file releases it.
func lock(file *os.File) error {
	err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	switch {
	case errors.Is(err, unix.EWOULDBLOCK):
		return ErrLocked
	case err != nil:
		return fmt.Errorf("its file system cannot lock it: %w", err)
	}
	// Another program may have deleted the file between our opening and our locking it.
	var status unix.Stat_t
	if unix.Fstat(int(file.Fd()), &status) == nil && status.Nlink == 0 {
		return errors.New("it was deleted while it was being opened")
	}
	return nil
}

func openFailure(err error) error { return err }

// syncFolderOf makes a new file's name durable. Some file systems refuse, and some need no such thing.
func syncFolderOf(path string) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
