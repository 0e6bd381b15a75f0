//go:build !unix && !windows

package diskfile

import (
	"errors"
	"os"
)

func lock(*os.File) error {
	return errors.New("this system cannot lock a file")
}

func openFailure(err error) error { return err }

func syncFolderOf(string) {}
