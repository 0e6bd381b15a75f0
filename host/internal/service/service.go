// Package service is what the servers of Bolt and of PostgreSQL's protocol share: sockets, logins,
// limits, and sessions over the database's connections. It knows nothing of either's messages.
package service

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"net"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/xdg-go/scram"

	"github.com/ebbgraph/ebb/core/client"
)

// The limits that no option changes. docs/limits.md states them.
const (
	// MaxLoginMessage bounds a message before its client has logged in, and MaxMessage one after.
	MaxLoginMessage = 16 << 10
	MaxMessage      = 64 << 20

	loginTimeout = 10 * time.Second
	// maxArriving bounds the sockets that have yet to log in. When there are that many, a
	// newcomer displaces the oldest, once that has had loginGrace.
	maxArriving = 256
	loginGrace  = time.Second
)

// Config says whom a Service lets in, and to what.
type Config struct {
	// DB is the owner's connection. Its settings are those that sessions start with.
	DB *client.Conn
	// Password is the owner's. If it is empty, only a role that has a password is asked for one.
	Password string
	// TLS, unless it is nil, is required of every session.
	TLS         *tls.Config
	MaxSessions int
	// IdleTimeout is how long a session may keep the database waiting for its client.
	IdleTimeout time.Duration
}

// Service serves one database on any number of listeners.
type Service struct {
	db          *client.Conn
	tls         *tls.Config
	maxSessions int
	idleTimeout time.Duration
	owner       *scram.StoredCredentials // or nil

	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
	// waits counts the times that a statement has had to wait for its turn.
	waits      atomic.Int64
	lastSocket atomic.Uint32

	mu       sync.Mutex
	arriving []*Socket // oldest first
	sessions int
}

// New makes a Service, which keeps only a hash of the password.
func New(config Config) (*Service, error) {
	s := &Service{db: config.DB, tls: config.TLS, maxSessions: config.MaxSessions, idleTimeout: config.IdleTimeout}
	if _, err := s.db.LookUp(context.Background(), "", ""); err != nil {
		return nil, fmt.Errorf("cannot serve this database: %w", err)
	}
	if config.Password != "" {
		owner, err := credentialsOf(config.Password)
		if err != nil {
			return nil, err
		}
		s.owner = &owner
	}
	s.ctx, s.stop = context.WithCancel(context.Background())
	return s, nil
}

// Serve gives each of a listener's clients to handle, on a goroutine of its own, until Close.
func (s *Service) Serve(listener net.Listener, handle func(*Socket)) {
	s.running.Go(func() {
		<-s.ctx.Done()
		_ = listener.Close()
	})
	s.running.Go(func() {
		for {
			conn, err := listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if err != nil { // as when the process is out of files
				time.Sleep(50 * time.Millisecond)
				continue
			}
			s.makeRoom()
			socket := newSocket(s, conn)
			socket.Go(func() {
				defer socket.close()
				handle(socket)
			})
		}
	})
}

// makeRoom keeps sockets that never log in from shutting others out.
func (s *Service) makeRoom() {
	for s.ctx.Err() == nil {
		s.mu.Lock()
		if len(s.arriving) >= maxArriving && time.Since(s.arriving[0].arrivedAt) > loginGrace {
			_ = s.arriving[0].raw.Close()
			s.arriving = slices.Delete(s.arriving, 0, 1)
		}
		hasRoom := len(s.arriving) < maxArriving
		s.mu.Unlock()
		if hasRoom {
			return
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// Close stops listening, and returns when every session has rolled back and ended.
func (s *Service) Close() {
	s.stop()
	s.running.Wait()
}

// Go runs work for a socket, which Close waits for. A panic there costs that client its socket, and the others nothing.
func (k *Socket) Go(work func()) {
	k.service.running.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				log.Printf("ebb: this is a bug, please report it: %v\n%s", cause, debug.Stack())
				k.drop()
			}
		}()
		work()
	})
}
