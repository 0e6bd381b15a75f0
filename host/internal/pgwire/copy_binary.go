package pgwire

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/ebbgraph/ebb/host/internal/service"
)

// The binary format of COPY starts with a signature, flags and the length of an extension, and ends with a count of -1.
const (
	copySignature = "PGCOPY\n\xff\r\n\x00"
	copyHeader    = copySignature + "\x00\x00\x00\x00\x00\x00\x00\x00"
	copyTrailer   = "\xff\xff"
)

// binaryRows gives COPY's binary format as its text format.
type binaryRows struct {
	in      *bufio.Reader
	codec   *codec
	types   []uint32
	started bool
	lines   bytes.Buffer
	field   bytes.Buffer
	text    []byte
	err     error
}

func (b *binaryRows) Read(p []byte) (int, error) {
	for b.err == nil && b.lines.Len() < len(p) {
		b.err = b.convertRow()
	}
	if b.err != nil && (b.lines.Len() == 0 || !errors.Is(b.err, io.EOF)) {
		return 0, b.err
	}
	return b.lines.Read(p)
}

// take returns bytes that are good until the next call.
func (b *binaryRows) take(n int64) ([]byte, error) {
	b.field.Reset()
	if n < 0 || n+int64(b.lines.Len()) > service.MaxMessage {
		return nil, refuse("BadCopyFileFormat", "invalid field size")
	}
	_, err := io.CopyN(&b.field, b.in, n)
	if errors.Is(err, io.EOF) {
		err = refuse("BadCopyFileFormat", "unexpected EOF in COPY data")
	}
	return b.field.Bytes(), err
}

func (b *binaryRows) skipHeader() error {
	header, err := b.take(int64(len(copyHeader)))
	if err != nil {
		return err
	}
	const criticalFlags = len(copySignature) + 2
	if string(header[:criticalFlags]) != copyHeader[:criticalFlags] {
		return refuse("BadCopyFileFormat", "COPY file signature not recognized")
	}
	_, err = b.take(int64(binary.BigEndian.Uint32(header[len(header)-4:])))
	return err
}

// convertRow returns io.EOF at the end of the data, which as in PostgreSQL needs no trailer.
func (b *binaryRows) convertRow() error {
	if !b.started {
		b.started = true
		return b.skipHeader()
	}
	if _, err := b.in.Peek(1); err != nil {
		return err
	}
	count, err := b.take(2)
	switch {
	case err != nil:
		return err
	case string(count) == copyTrailer:
		if _, err := b.in.Peek(1); err != nil {
			return err
		}
		return refuse("BadCopyFileFormat", "received copy data after EOF marker")
	case int(binary.BigEndian.Uint16(count)) != len(b.types):
		return refuse("BadCopyFileFormat", "row field count is %d, expected %d", binary.BigEndian.Uint16(count), len(b.types))
	}
	for i := 0; i < len(b.types) && err == nil; i++ {
		if i > 0 {
			b.lines.WriteByte('\t')
		}
		err = b.convertField(i)
	}
	b.lines.WriteByte('\n')
	return err
}

var copyEscapes = [256]byte{'\\': '\\', '\t': 't', '\n': 'n', '\r': 'r'}

func (b *binaryRows) convertField(column int) error {
	field, err := b.take(4)
	if err != nil {
		return err
	}
	size := int32(binary.BigEndian.Uint32(field))
	if size == -1 {
		b.lines.WriteString(`\N`)
		return nil
	}
	field, err = b.take(int64(size))
	if err != nil {
		return err
	}
	b.text, err = b.codec.appendText(b.text[:0], b.types[column], field)
	if err != nil {
		return refuse("InvalidBinaryRepresentation", "incorrect binary data format in column %d: %v", column+1, err)
	}
	for _, c := range b.text {
		if escape := copyEscapes[c]; escape != 0 {
			b.lines.WriteByte('\\')
			c = escape
		}
		b.lines.WriteByte(c)
	}
	return nil
}
