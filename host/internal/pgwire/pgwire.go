// Package pgwire serves PostgreSQL's clients, in version 3 of their protocol.
package pgwire

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/host/internal/service"
)

// Server is what the clients of one listener share.
type Server struct {
	// cancellable has a *connection for each process id.
	cancellable sync.Map
}

// connection is one client.
type connection struct {
	server  *Server
	socket  *service.Socket
	out     *bufio.Writer
	scratch []byte

	session *service.Session
	secret  []byte
	inbox   *service.Inbox
	// peeked is the next message, if it has been taken from the inbox already.
	peeked message
	// isImplicit is set while the server has opened a transaction, to make several statements succeed or fail as one.
	isImplicit bool
	// skipsToSync is set after an error in an extended query.
	skipsToSync bool
	kept
	codec
}

// message is its type, and then its body.
type message []byte

func (m message) kind() byte { return m[0] }

func (m message) decode(into pgproto3.FrontendMessage) error {
	if err := into.Decode(m[1:]); err != nil {
		return violation("invalid message of type %q: %v", m.kind(), err)
	}
	return nil
}

// readMessage takes memory only as the bytes come, whatever length the header claims.
func readMessage(in io.Reader, limit int) (message, error) {
	var header [5]byte
	if _, err := io.ReadFull(in, header[:]); err != nil {
		return nil, err
	}
	size := int64(binary.BigEndian.Uint32(header[1:])) - 4
	switch {
	case size < 0:
		return nil, violation("invalid message length")
	case size > int64(limit):
		return nil, fatal{service.MessageTooLarge(limit)}
	case size <= service.MaxLoginMessage:
		m := make(message, 1+size)
		m[0] = header[0]
		_, err := io.ReadFull(in, m[1:])
		return m, err
	}
	body := bytes.NewBuffer([]byte{header[0]})
	_, err := io.CopyN(body, in, size)
	return body.Bytes(), err
}

// Serve talks to a client until it leaves.
func (s *Server) Serve(socket *service.Socket) {
	c := &connection{server: s, socket: socket, out: bufio.NewWriterSize(socket, 32<<10), kept: newKept()}
	defer c.close()
	err := c.startUp()
	if err == nil {
		err = c.converse()
	}
	if ended := socket.Ended(); ended != nil {
		err = ended
	}
	if _, isRefusal := errors.AsType[*client.Error](err); isRefusal {
		c.sendError("FATAL", err)
	}
	_ = c.out.Flush() // the client may have gone
}

func (c *connection) close() {
	if c.session != nil {
		c.server.cancellable.Delete(c.socket.Number)
		c.session.Close()
	}
}

// converse answers messages until there is an error that ends the connection.
func (c *connection) converse() error {
	in := bufio.NewReader(c.socket)
	c.inbox = c.socket.NewInbox(func() ([]byte, error) { return readMessage(in, service.MaxMessage) })
	err := c.ready()
	for err == nil {
		var m message
		m, err = c.peek()
		if err == nil {
			c.peeked = nil
			err = c.answer(m)
		}
	}
	return err
}

// peek waits for the next message, and leaves it to be answered.
func (c *connection) peek() (_ message, err error) {
	if c.peeked != nil {
		return c.peeked, nil
	}
	wasIdle := c.inbox.IsEmpty()
	c.peeked, err = c.inbox.Receive(c.session)
	if err != nil {
		return nil, fatal{err}
	}
	if wasIdle { // a cancel request that finds nothing to cancel does nothing
		c.session.Resume()
	}
	return c.peeked, nil
}

// answer returns only an error that ends the connection.
func (c *connection) answer(m message) (err error) {
	if c.skipsToSync && m.kind() != 'S' && m.kind() != 'X' {
		return nil
	}
	endsBatch := false
	switch m.kind() {
	case 'Q':
		endsBatch, err = true, c.query(m)
	case 'P':
		err = c.parse(m)
	case 'B':
		err = c.bind(m)
	case 'D':
		err = c.describe(m)
	case 'E':
		err = c.execute(m)
	case 'C':
		err = c.closeObject(m)
	case 'S':
		endsBatch, err = true, c.commitImplicit()
	case 'F':
		endsBatch, err = true, refuse("UnsupportedFeature", "the function call message is not supported")
	case 'H':
		return c.out.Flush()
	case 'X':
		return io.EOF
	case 'd', 'c', 'f': // the rest of a COPY that has failed
	default:
		return violation("invalid frontend message type %d", m.kind())
	}
	if _, isFatal := errors.AsType[fatal](err); isFatal || err != nil && c.socket.Ended() != nil {
		return err
	}
	if err != nil {
		c.fail(err)
	}
	if endsBatch {
		return c.ready()
	} else if err != nil {
		c.skipsToSync = true
		return c.out.Flush()
	}
	return nil
}

// fail reports an error, which as in PostgreSQL fails the transaction whatever it was.
func (c *connection) fail(err error) {
	if c.isImplicit {
		c.isImplicit = false
		c.session.RollBack()
	}
	c.session.Abort()
	c.session.Resume()
	c.sendError("ERROR", err)
}

// ready ends a batch of messages.
func (c *connection) ready() error {
	status := byte('T')
	switch c.session.Transaction() {
	case "":
		status = 'I'
		c.closePortals()
	case wire.TransactionFailed:
		status = 'E'
	}
	c.skipsToSync = false
	c.session.Resume()
	c.send(&pgproto3.ReadyForQuery{TxStatus: status})
	return c.out.Flush()
}

// send leaves a failure to write for the next flush.
func (c *connection) send(m pgproto3.BackendMessage) {
	encoded, err := m.Encode(c.scratch[:0])
	if err != nil {
		panic(err) // the engine's limits are below the protocol's
	}
	c.out.Write(encoded)
	if cap(encoded) <= c.out.Size() {
		c.scratch = encoded
	}
}
