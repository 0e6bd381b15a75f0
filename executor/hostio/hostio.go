// Package hostio is what the engine asks of its host's storage.
package hostio

import "io"

// Files gives statements the files that the host lets them read.
type Files interface {
	// Open takes a slash-separated name, relative to whatever the host offers.
	Open(name string) (File, error)
}

// File is an open file.
type File interface {
	io.ReaderAt
	io.Closer
}

// Temp is where a statement spills what does not fit in work_mem.
type Temp interface {
	// Create makes an empty file, which goes away when it is closed or the host dies.
	Create() (TempFile, error)
}

// TempFile is an open temporary file.
type TempFile interface {
	File
	io.WriterAt
}
