// Package sqldriver is Ebb's driver for database/sql, under the name "ebb". It runs
// Cypher and SQL alike.
//
//	db, err := sql.Open("ebb", "")                      // in memory
//	db, err := sql.Open("ebb", "graph.ebb?files=data")  // kept in a file
//
// The name is a path, then after a question mark any of files, role and
// memory_ceiling, as in [core.Options]; graph; and the name of any setting.
//
// A sql.DB is one database. Each of its connections has a role, settings and a graph in
// use of its own, which go back to those of the name when the pool reuses it.
package sqldriver

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/ebbgraph/ebb/core"
	"github.com/ebbgraph/ebb/core/internal/connection"
)

func init() { sql.Register("ebb", ebbDriver{}) }

// OpenDB puts database/sql in front of a database from core.Open or host.Open. Its
// connections start with the options, if any are given. Closing the result leaves db open.
func OpenDB(db *core.DB, options ...core.ConnectOptions) *sql.DB {
	pool := &connector{db: db, borrowed: true}
	if len(options) > 0 {
		pool.start = options[len(options)-1]
	}
	return sql.OpenDB(pool)
}

type ebbDriver struct{}

// Open is for drivers that wrap this one. The connection has a database to itself.
func (ebbDriver) Open(name string) (driver.Conn, error) {
	pool, err := parseName(name)
	if err != nil {
		return nil, err
	}
	c, err := pool.connect(context.Background())
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return soleConn{c, pool}, nil
}

// soleConn closes its database with it.
type soleConn struct {
	*conn
	pool *connector
}

func (c soleConn) Close() error { return errors.Join(c.conn.Close(), c.pool.Close()) }

func (ebbDriver) OpenConnector(name string) (driver.Connector, error) {
	pool, err := parseName(name)
	if err != nil {
		return nil, err
	}
	return pool, nil
}

// open logs the database's warning, because database/sql has no way to return one.
func open(options core.Options) (*core.DB, error) {
	db, err := core.Open(options)
	if err == nil && db.Warning != "" {
		slog.Warn("ebb: "+db.Warning, "path", options.Path)
	}
	return db, err
}

func parseName(name string) (*connector, error) {
	pool := &connector{start: core.ConnectOptions{Settings: map[string]string{}}}
	options := &pool.options
	path, query, _ := strings.Cut(name, "?")
	if path != ":memory:" {
		options.Path = path
	}
	values, err := url.ParseQuery(query)
	if err != nil {
		return nil, fmt.Errorf("cannot read the options in %q: %w", name, err)
	}
	for key, given := range values {
		// An unset variable must not give the owner's rights.
		if len(given) > 1 || given[0] == "" {
			return nil, fmt.Errorf("the option %q needs exactly one value", key)
		}
		switch key {
		case "files":
			options.Files = given[0]
		case "role":
			options.Role = given[0]
		case "memory_ceiling":
			if options.MemoryCeiling, err = strconv.ParseInt(given[0], 10, 64); err != nil {
				return nil, fmt.Errorf("memory_ceiling must be a number of bytes, not %q", given[0])
			}
		case "graph":
			pool.start.Graph = given[0]
		default:
			if !connection.IsSetting(key) {
				return nil, fmt.Errorf("there is no option %q: choose from files, role, memory_ceiling, graph and the settings", key)
			}
			pool.start.Settings[key] = given[0]
		}
	}
	return pool, nil
}

// connector holds the database of a pool, which so outlives idle connections.
type connector struct {
	options  core.Options
	start    core.ConnectOptions
	borrowed bool
	readers  readers

	mu     sync.Mutex
	db     *core.DB // opened for the first connection
	closed bool
}

func (c *connector) Connect(ctx context.Context) (driver.Conn, error) {
	made, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	return made, nil
}

func (c *connector) connect(ctx context.Context) (_ *conn, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, core.ErrClosed
	}
	if c.db == nil {
		if c.db, err = open(c.options); err != nil {
			return nil, err
		}
	}
	db, err := c.db.Connect(ctx, c.start)
	if err != nil {
		return nil, err
	}
	return newConn(db, &c.readers), nil
}

func (*connector) Driver() driver.Driver { return ebbDriver{} }

// Close is called by sql.DB's.
func (c *connector) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	if c.db == nil || c.borrowed {
		return nil
	}
	return c.db.Close()
}
