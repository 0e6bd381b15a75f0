// Package bolt serves Neo4j's drivers, in versions 4.4 and 5 of their protocol.
package bolt

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/host/internal/service"
)

// agent starts as drivers require, with the version of Neo4j whose Cypher Ebb follows.
const agent = "Neo4j/5.26.0"

// Server is what the clients of one listener share.
type Server struct{ commits atomic.Int64 }

// connection is one client.
type connection struct {
	server *Server
	socket *service.Socket
	in     *bufio.Reader
	out    *bufio.Writer
	packer packer

	version version
	// session is nil while the client is not logged on. interruptible is the same, for the goroutine that reads.
	session       *service.Session
	interruptible atomic.Pointer[service.Session]
	// resets counts those that have arrived and are yet to be answered. Until then, other requests are ignored.
	resets atomic.Int64
	// failed is set from a FAILURE to the next RESET. timeout is one that the client has yet to be told of.
	failed  bool
	timeout error
	// graph is the one in use, or empty if a statement may have changed it.
	graph string
	transaction
}

// Serve talks to a client until it leaves.
func (s *Server) Serve(socket *service.Socket) {
	if socket.NeedsTLS() && socket.StartTLS() != nil {
		return
	}
	c := &connection{server: s, socket: socket, in: bufio.NewReader(socket), out: bufio.NewWriterSize(socket, 32<<10)}
	defer c.logOff()
	err := c.shakeHands()
	if err == nil {
		err = c.greet()
	}
	if err == nil {
		err = c.converse()
	}
	// A driver takes a socket that just closes for a server that has gone, and tries again.
	if _, isRefusal := errors.AsType[*client.Error](err); isRefusal && socket.Ended() == nil {
		c.sendFailure(err)
	}
	_ = c.out.Flush() // the client may have gone
}

// greet reads a message at a time, since nothing large may be read before the client has logged on.
func (c *connection) greet() error {
	hello, err := c.expect(helloTag)
	if err != nil {
		return err
	}
	if c.version < version51 {
		if err := c.logOn(hello); err != nil {
			return err
		}
	}
	metadata := dictionary{"server": agent, "connection_id": fmt.Sprintf("bolt-%d", c.socket.Number), "hints": dictionary{}}
	c.packer.legacyDateTimes = c.version < version50 && !hello.patchesUTC
	if c.version < version50 && hello.patchesUTC {
		metadata["patch_bolt"] = []any{"utc"}
	}
	c.succeed(metadata)
	if c.session != nil {
		return nil
	}
	logon, err := c.expect(logonTag)
	if err != nil {
		return err
	}
	return c.answer(logon)
}

func (c *connection) expect(tag byte) (*request, error) {
	if err := c.out.Flush(); err != nil {
		return nil, err
	}
	message, err := readMessage(c.in, service.MaxLoginMessage)
	if err != nil {
		return nil, err
	}
	r, err := parseRequest(message)
	switch {
	case err != nil:
		return nil, err
	case r.tag == goodbyeTag:
		return nil, io.EOF
	case r.tag != tag:
		return nil, violation("%s must come before %s", requests[tag].name, r.name())
	}
	return r, nil
}

func (c *connection) logOn(r *request) error {
	account, err := c.socket.Account(r.principal)
	if err != nil {
		return err
	}
	if !account.Accepts(r.credentials) || account.Credentials != nil && r.scheme != "basic" {
		return errUnauthorized
	}
	c.session, err = c.socket.Open(account, "", nil)
	c.interruptible.Store(c.session)
	c.graph = mainGraph
	return err
}

func (c *connection) logOff() {
	if c.session != nil {
		c.session.Close()
		c.session = nil
	}
}

// converse answers requests until there is an error that ends the connection.
func (c *connection) converse() error {
	inbox := c.socket.NewInbox(c.readAhead)
	for {
		if inbox.IsEmpty() {
			if err := c.out.Flush(); err != nil {
				return err
			}
		}
		message, err := inbox.Receive(c.session)
		if errors.Is(err, service.ErrTimedOut) {
			c.rollBack()
			c.timeout = err
			continue
		} else if err != nil {
			return err
		}
		r, err := parseRequest(message)
		if err == nil {
			err = c.answer(r)
		}
		if err != nil {
			return err
		}
	}
}

// readAhead lets a RESET jump the queue.
func (c *connection) readAhead() ([]byte, error) {
	message, err := readMessage(c.in, service.MaxMessage)
	if slices.Equal(message, []byte{tinyStructure, resetTag}) {
		c.resets.Add(1)
		if session := c.interruptible.Load(); session != nil {
			session.Interrupt()
		}
	}
	return message, err
}

// answer returns only an error that ends the connection.
func (c *connection) answer(r *request) error {
	switch {
	case r.tag == goodbyeTag:
		return io.EOF
	case c.session == nil && r.tag == logonTag:
		err := c.logOn(r)
		if err == nil {
			c.succeed(nil)
		}
		return err
	case c.session == nil:
		return violation("LOGON must come before %s", r.name())
	case r.tag == resetTag:
		c.rollBack()
		c.failed, c.timeout = false, nil
		c.session.Resume()
		c.resets.Add(-1)
		c.succeed(nil)
		return nil
	case c.failed || c.resets.Load() > 0:
		c.failed = true
		c.send(ignoredTag)
		return nil
	}
	metadata, err := c.carryOut(r)
	switch {
	case err == nil:
		c.succeed(metadata)
	case errors.Is(err, errViolation), c.socket.Ended() != nil:
		return err
	default:
		c.rollBack() // now, and not when the driver gets round to RESET, since others are waiting
		c.failed = true
		c.sendFailure(err)
	}
	return nil
}

func (c *connection) carryOut(r *request) (metadata dictionary, err error) {
	timeout := c.timeout
	c.timeout = nil
	isIdle := !c.isExplicit && len(c.streams) == 0
	switch {
	case r.tag == rollbackTag:
		c.rollBack()
		return nil, nil
	case timeout != nil || r.refusal != nil:
		return nil, cmp.Or(timeout, r.refusal)
	case r.tag == runTag && (isIdle || c.isExplicit):
		return c.run(r)
	case r.tag == pullTag, r.tag == discardTag:
		return c.pull(r)
	case r.tag == beginTag && isIdle:
		return c.begin(r)
	case r.tag == commitTag && c.isExplicit:
		return c.commit()
	case r.tag == routeTag && isIdle:
		return c.route(r)
	case r.tag == telemetryTag && isIdle:
		return nil, nil
	case r.tag == logoffTag && isIdle && c.version >= version51:
		c.logOff()
		c.socket.AwaitLogin()
		return nil, nil
	default:
		return nil, violation("%s is out of place", r.name())
	}
}

// route names this server for every role, at the address by which the driver knows it.
func (c *connection) route(r *request) (dictionary, error) {
	const secondsToLive = 300
	database := cmp.Or(r.database, homeDatabase)
	if !c.socket.HasGraph(graphOf(database)) {
		return nil, databaseNotFound(database)
	}
	var servers []any
	for _, role := range []string{"ROUTE", "READ", "WRITE"} {
		servers = append(servers, dictionary{"role": role, "addresses": []any{cmp.Or(r.address, c.socket.Address())}})
	}
	return dictionary{"rt": dictionary{"ttl": int64(secondsToLive), "db": database, "servers": servers}}, nil
}

func (c *connection) succeed(metadata dictionary) { c.send(successTag, metadata) }

// send leaves a failure to write for the next flush.
func (c *connection) send(tag byte, fields ...any) {
	c.packer.start(tag, len(fields))
	for _, field := range fields {
		c.packer.any(field)
	}
	writeMessage(c.out, c.packer.out)
}
