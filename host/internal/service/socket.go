package service

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"slices"
	"time"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/client"
)

const (
	// farewell is how long a socket that is ending has for its last message.
	farewell = 250 * time.Millisecond
	// writeBytes is how much a client that holds the database must take within each IdleTimeout.
	writeBytes = 64 << 10
)

var errShutdown = client.Refuse(fault.Cancelled, "Shutdown", errors.New("the server is shutting down"))

// Socket is one client's. One goroutine may read it while another writes.
type Socket struct {
	// Number differs from that of every other socket.
	Number uint32

	service *Service
	session *Session // or nil
	// conn is raw, or TLS over that.
	raw, conn net.Conn
	// ctx ends when the client has gone, or the service is closing.
	ctx       context.Context
	drop      context.CancelFunc
	arrivedAt time.Time // guarded by service.mu
}

func newSocket(s *Service, conn net.Conn) *Socket {
	k := &Socket{Number: s.lastSocket.Add(1), service: s, raw: conn, conn: conn}
	k.ctx, k.drop = context.WithCancel(s.ctx)
	context.AfterFunc(k.ctx, func() { time.AfterFunc(farewell, func() { _ = conn.Close() }) })
	k.AwaitLogin()
	return k
}

// AwaitLogin gives the client a short time in which to open a session.
func (k *Socket) AwaitLogin() {
	s := k.service
	s.mu.Lock()
	defer s.mu.Unlock()
	k.arrivedAt, s.arriving = time.Now(), append(s.arriving, k)
	_ = k.raw.SetDeadline(k.arrivedAt.Add(loginTimeout)) // if it is closed, the next read says so
}

// stopAwaiting is called with service.mu held.
func (k *Socket) stopAwaiting() {
	k.service.arriving = slices.DeleteFunc(k.service.arriving, func(other *Socket) bool { return other == k })
}

// NeedsTLS reports whether the service requires TLS, and the socket does not have it yet.
func (k *Socket) NeedsTLS() bool { return k.service.tls != nil && k.conn == k.raw }

// StartTLS shakes hands. Nothing may have been read ahead, since that would then pass for encrypted.
func (k *Socket) StartTLS() error {
	secured := tls.Server(k.raw, k.service.tls)
	k.conn = secured
	return secured.HandshakeContext(k.ctx)
}

// Address is the one that the client has reached.
func (k *Socket) Address() string { return k.raw.LocalAddr().String() }

func (k *Socket) Read(p []byte) (int, error) { return k.conn.Read(p) }

// Write drops a client that holds the database and has stopped reading. The current row of a result is stale afterwards.
func (k *Socket) Write(p []byte) (written int, err error) {
	for err == nil && written < len(p) {
		var n int
		n, err = k.writePiece(p[written:min(len(p), written+writeBytes)])
		written += n
	}
	if err != nil {
		k.drop()
	}
	return written, err
}

func (k *Socket) writePiece(p []byte) (int, error) {
	if k.session != nil && k.session.holdsDatabase() {
		stop := k.session.watchWrite()
		defer stop()
	}
	return k.conn.Write(p)
}

// Ended returns the error with which the socket's session is to end, or nil if it may go on.
func (k *Socket) Ended() error {
	if k.service.ctx.Err() != nil {
		return errShutdown
	}
	return k.ctx.Err()
}

// close first takes what the client is still sending. That would otherwise reset the socket, and lose the last reply.
func (k *Socket) close() {
	k.drop()
	if half, canClose := k.conn.(interface{ CloseWrite() error }); canClose && half.CloseWrite() == nil && k.service.ctx.Err() == nil {
		_, _ = io.Copy(io.Discard, k.raw) // until the farewell is over
	}
	_ = k.raw.Close()
	k.service.mu.Lock()
	defer k.service.mu.Unlock()
	k.stopAwaiting()
}
