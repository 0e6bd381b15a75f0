// Package server lets Neo4j's drivers and PostgreSQL's clients reach a database. It is what `ebb listen` runs.
//
// [ForTest] gives a test a server of its own in one call.
package server

import (
	"cmp"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"time"

	"github.com/ebbgraph/ebb/core"
	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/host/internal/bolt"
	"github.com/ebbgraph/ebb/host/internal/pgwire"
	"github.com/ebbgraph/ebb/host/internal/service"
)

// The defaults of Options.
const (
	DefaultMaxConnections = 500
	DefaultIdleTimeout    = 30 * time.Second
)

// The reasons for which an address beyond loopback is refused.
var (
	ErrNeedsPassword = errors.New("an address beyond loopback needs a password")
	ErrNeedsTLS      = errors.New("an address beyond loopback needs TLS")
)

// Options says what to serve, and to whom. The zero value serves an empty database on two free ports of loopback.
type Options struct {
	// DB is the owner's connection to the database, whose settings each client starts with. Its
	// caller closes it, after the server. If it is nil, the server has its own database, in memory.
	DB *core.DB
	// Bolt and Postgres are addresses, as host:port. If just one is given, the other protocol is not served.
	Bolt, Postgres string
	// Password is the owner's, which opens any user who is no role. If it is empty, a random one is made.
	Password string
	// NoAuth asks a password only of a role that has one. It is for loopback alone.
	NoAuth bool
	// TLS, if it is set, is required of every client. An address beyond loopback needs it, or else NoTLS.
	TLS   *tls.Config
	NoTLS bool
	// MaxConnections counts the clients of both protocols that have logged in.
	MaxConnections int
	// IdleTimeout is how long a client may leave a transaction or a result waiting before it is rolled back.
	IdleTimeout time.Duration
}

// Server is a running one.
type Server struct {
	// DB is the database that it serves.
	DB *core.DB
	// BoltURL and PostgresURL are empty for a protocol that is not served. Neither holds the password.
	BoltURL, PostgresURL string
	// Password is the owner's, or empty with NoAuth.
	Password string

	service *service.Service
	ownsDB  bool
}

// Check reports what Start would refuse in the options, without listening.
func (o Options) Check() error {
	switch {
	case o.NoAuth && o.Password != "":
		return errors.New("a server cannot both have a password and ask for none")
	case o.NoTLS && o.TLS != nil:
		return errors.New("a server cannot both have TLS and go without")
	case o.MaxConnections < 0 || o.IdleTimeout < 0:
		return errors.New("a limit cannot be negative")
	}
	for _, address := range [...]string{o.Bolt, o.Postgres} {
		if address == "" {
			continue
		}
		if _, err := o.resolve(address); err != nil {
			return err
		}
	}
	return nil
}

// resolve judges an address by its number, and not by its name.
func (o Options) resolve(address string) (*net.TCPAddr, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w; write it as host:port", err)
	case resolved.IP.IsLoopback():
		return resolved, nil
	case o.NoAuth:
		return nil, fmt.Errorf("%s: %w", address, ErrNeedsPassword)
	case o.TLS == nil && !o.NoTLS:
		return nil, fmt.Errorf("%s: %w", address, ErrNeedsTLS)
	default:
		return resolved, nil
	}
}

// Start returns once clients can connect.
func Start(options Options) (*Server, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	if options.Bolt == "" && options.Postgres == "" {
		options.Bolt, options.Postgres = "127.0.0.1:0", "127.0.0.1:0"
	}
	s := &Server{DB: options.DB, Password: options.Password, ownsDB: options.DB == nil}
	if s.Password == "" && !options.NoAuth {
		s.Password = rand.Text()
	}
	if s.ownsDB {
		var err error
		s.DB, err = core.Open(core.Options{})
		if err != nil {
			return nil, err
		}
	}
	if err := s.serve(options); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Server) serve(options Options) (err error) {
	s.service, err = service.New(service.Config{
		DB: (*client.Conn)(s.DB), Password: s.Password, TLS: options.TLS,
		MaxSessions: cmp.Or(options.MaxConnections, DefaultMaxConnections), IdleTimeout: cmp.Or(options.IdleTimeout, DefaultIdleTimeout),
	})
	if err != nil {
		return err
	}
	boltURL := url.URL{Scheme: "bolt"}
	postgresURL := url.URL{Scheme: "postgres", User: url.User("postgres"), Path: "/main", RawQuery: "sslmode=disable"}
	if options.TLS != nil {
		boltURL.Scheme, postgresURL.RawQuery = "bolt+s", "sslmode=verify-full"
	}
	s.BoltURL, err = s.listen(options, options.Bolt, boltURL, new(bolt.Server).Serve)
	if err == nil {
		s.PostgresURL, err = s.listen(options, options.Postgres, postgresURL, new(pgwire.Server).Serve)
	}
	return err
}

// listen returns the URL with its host filled in, or nothing if there is no address.
func (s *Server) listen(options Options, address string, at url.URL, handle func(*service.Socket)) (string, error) {
	if address == "" {
		return "", nil
	}
	resolved, err := options.resolve(address)
	if err != nil {
		return "", err
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return "", err
	}
	s.service.Serve(listener, handle)
	// A certificate is for a name, so one that was given stays.
	host, _, _ := net.SplitHostPort(address)
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	if resolved.IP == nil || resolved.IP.IsUnspecified() {
		host = "localhost"
	}
	at.Host = net.JoinHostPort(host, port)
	return at.String(), nil
}

// PostgresDSN is PostgresURL with the password in it, as drivers take one.
func (s *Server) PostgresDSN() string {
	dsn, err := url.Parse(s.PostgresURL)
	if err != nil || dsn.User == nil || s.Password == "" {
		return s.PostgresURL
	}
	dsn.User = url.UserPassword(dsn.User.Username(), s.Password)
	return dsn.String()
}

// Close rolls back what the clients have under way, and drops them. It closes the database if Start opened that.
func (s *Server) Close() error {
	if s.service != nil {
		s.service.Close()
	}
	if s.ownsDB {
		return s.DB.Close()
	}
	return nil
}

// TB is the part of [testing.TB] that ForTest needs.
type TB interface {
	Helper()
	Cleanup(func())
	Fatal(args ...any)
}

// ForTest serves an empty database on free ports of loopback, until the test ends.
func ForTest(t TB) *Server {
	t.Helper()
	s, err := Start(Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Fatal(err)
		}
	})
	return s
}
