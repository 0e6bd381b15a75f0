// Package unpack reads compressed files, within a limit on how far they may grow.
package unpack

import (
	"archive/zip"
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

// Limit is what a compressed file of some size may unpack to. Real ones stay far below it.
func Limit(size int64) int64 { return max(64<<20, 200*size) }

// ErrTooLarge refuses a file that passes its Limit.
var ErrTooLarge = errors.New("it unpacks to more than 64 MB and 200 times its size, which is the limit; unpack it, or save it as CSV")

// Gzip writes what a gzip file holds, and any other file as it is.
func Gzip(w io.Writer, file io.Reader) error {
	var packed, unpacked Counter
	buffered := bufio.NewReader(io.TeeReader(file, &packed))
	if magic, _ := buffered.Peek(2); string(magic) != "\x1F\x8B" {
		_, err := io.Copy(w, buffered)
		return err
	}
	content, err := gzip.NewReader(buffered)
	for err == nil {
		_, err = io.CopyN(io.MultiWriter(w, &unpacked), content, 1<<20)
		if int64(unpacked) > Limit(int64(packed)) {
			return ErrTooLarge
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// Zip writes the one file of an archive. Hidden files, which macOS adds unasked, do not count.
func Zip(w io.Writer, file io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return err
	}
	var parts []*zip.File
	for _, part := range archive.File {
		if !part.FileInfo().IsDir() && !strings.HasPrefix(path.Base(part.Name), ".") {
			parts = append(parts, part)
		}
	}
	if len(parts) != 1 {
		return fmt.Errorf("the archive must hold one file, but has %d", len(parts))
	}
	const encrypted = 1
	if parts[0].Flags&encrypted != 0 {
		return errors.New("the archive has a password; unpack it first")
	}
	if parts[0].UncompressedSize64 > uint64(Limit(size)) { // the reader holds a part to the size that it declares
		return ErrTooLarge
	}
	content, err := parts[0].Open()
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(w, content)
	return err
}

// Counter counts the bytes that are written to it.
type Counter int64

func (c *Counter) Write(data []byte) (int, error) {
	*c += Counter(len(data))
	return len(data), nil
}
