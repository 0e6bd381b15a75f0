package pgwire

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/host/internal/service"
)

// The binary format of COPY starts with a signature, flags and the length of an extension, and ends with a count of -1.
const (
	copySignature = "PGCOPY\n\xff\r\n\x00"
	copyHeader    = copySignature + "\x00\x00\x00\x00\x00\x00\x00\x00"
	copyTrailer   = "\xff\xff"
)

func copyFormats(described *wire.Copy) (overall byte, columns []uint16) {
	if described.Binary {
		overall = pgproto3.BinaryFormat
	}
	return overall, slices.Repeat([]uint16{uint16(overall)}, len(described.Columns))
}

// copyOut returns how many rows it has sent.
func (c *connection) copyOut(r *service.Result) (count int64, err error) {
	described := r.Copy()
	overall, columns := copyFormats(described)
	c.send(&pgproto3.CopyOutResponse{OverallFormat: overall, ColumnFormatCodes: columns})
	header := copyHeader // clients expect it in one message with what follows
	var line pgproto3.CopyData
	formats := slices.Repeat([]int16{pgproto3.BinaryFormat}, len(columns))
	for ; err == nil && r.Next(); count++ {
		if described.Binary {
			err = c.sendTuple('d', header, r.Row(), r.Kind.Types, formats)
			header = ""
			continue
		}
		text, _ := cutCell(r.Row())
		line.Data = append(append(line.Data[:0], text...), '\n')
		c.send(&line)
	}
	if err != nil || r.Err() != nil {
		return 0, errors.Join(err, r.Err())
	}
	if described.Binary {
		c.send(&pgproto3.CopyData{Data: []byte(header + copyTrailer)})
	} else if described.Header {
		count--
	}
	c.send(&pgproto3.CopyDone{})
	return count, nil
}

// copyIn lets a statement read the client's data as it comes.
func (c *connection) copyIn(r *service.Result, input *copyInput) error {
	described := r.Copy()
	overall, columns := copyFormats(described)
	c.send(&pgproto3.CopyInResponse{OverallFormat: overall, ColumnFormatCodes: columns})
	if err := c.out.Flush(); err != nil {
		return fatal{err}
	}
	if c.peeked != nil && c.peeked.kind() == 'S' { // the client sent it before it knew that this is a COPY
		c.peeked = nil
	}
	data := &copyData{connection: c}
	input.source = data
	if described.Binary {
		input.source = &binaryRows{in: bufio.NewReader(data), codec: &c.codec, types: described.Types}
	}
	for r.Next() {
	}
	if r.Err() == nil { // the data may have had its own mark for its end
		_, input.err = io.Copy(io.Discard, data)
	}
	if input.err != nil && !errors.Is(input.err, io.EOF) {
		return input.err
	}
	return r.Err()
}

// copyInput is the Input of every statement. Only a COPY FROM STDIN reads it, once copyIn has given it a source.
type copyInput struct {
	source io.Reader
	err    error
}

func (in *copyInput) Read(p []byte) (n int, _ error) {
	if in.source == nil {
		return 0, errors.New("the client has not been asked for any")
	}
	n, in.err = in.source.Read(p)
	return n, in.err
}

// copyData joins a client's CopyData messages.
type copyData struct {
	*connection
	unread []byte
	err    error
}

// Read takes as many messages as have come, since a client may send one for each row.
func (d *copyData) Read(p []byte) (n int, _ error) {
	for n < len(p) && d.err == nil && (n == 0 || len(d.unread) > 0 || !d.inbox.IsEmpty()) {
		if len(d.unread) == 0 {
			d.err = d.next()
		}
		copied := copy(p[n:], d.unread)
		n, d.unread = n+copied, d.unread[copied:]
	}
	if n > 0 {
		return n, nil
	}
	return 0, d.err
}

func (d *copyData) next() (err error) {
	m := d.peeked
	d.peeked = nil
	if m == nil {
		m, err = d.inbox.ReceiveInput(d.session)
	}
	if err != nil {
		return fatal{err}
	}
	switch m.kind() {
	case 'd':
		d.unread = m[1:]
	case 'c':
		return io.EOF
	case 'f':
		return refuse("CopyFailed", "COPY from stdin failed: %.200s", bytes.TrimRight(m[1:], "\x00"))
	case 'H', 'S':
	default:
		return violation("unexpected message type %d during COPY from stdin", m.kind())
	}
	return nil
}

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
