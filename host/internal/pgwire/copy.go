package pgwire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/host/internal/service"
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
