package charset

import (
	"errors"
	"io"
)

// NewReader always fails. The Worker reads no files, so it does without the encodings' tables.
func NewReader(io.Reader, string) (io.Reader, error) {
	return nil, errors.New("this host reads only UTF-8")
}
