// Package hostio is what the engine asks of its host's storage.
package hostio

import (
	"io"
	"strings"
)

// Files gives statements the files that the host lets them read.
type Files interface {
	// Open takes a slash-separated name, relative to whatever the host offers.
	Open(name string) (File, error)
	// Decode gives a copy in UTF-8 of an open file, whose encoding has one of the web's labels.
	// Where the file is not valid in that encoding, the copy is not valid UTF-8.
	Decode(file File, encoding string) (File, error)
}

// MarkedEncoding returns the encoding that a file's byte-order mark names, or "" if it starts with none.
func MarkedEncoding(start string) string {
	for _, marked := range [...][2]string{{"\xEF\xBB\xBF", "utf-8"}, {"\xFF\xFE", "utf-16le"}, {"\xFE\xFF", "utf-16be"}} {
		if strings.HasPrefix(start, marked[0]) {
			return marked[1]
		}
	}
	return ""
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

// ConvertedMark starts a file that a host has made for an import, of one in a format that the engine does not read.
func ConvertedMark(format string) string { return "\x00" + format + "\x00" }
