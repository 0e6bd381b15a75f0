// Package sqldriver is Ebb's driver for database/sql, under the name "ebb". It runs
// Cypher and SQL alike.
//
//	db, err := sql.Open("ebb", "")                      // in memory
//	db, err := sql.Open("ebb", "graph.ebb?files=data")  // kept in a file
//
// The name is a path, then after a question mark any of files, role and
// memory_ceiling, as in [core.Options].
//
// A sql.DB is one database. Its connections share it, with its settings and the graph
// in use, and take turns: a transaction keeps all others waiting until it ends.
package sqldriver

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"log/slog"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/ebbgraph/ebb/core"
)

func init() { sql.Register("ebb", ebbDriver{}) }

// OpenDB puts database/sql in front of a database from core.Open or host.Open.
// Closing the result leaves db open.
func OpenDB(db *core.DB) *sql.DB { return sql.OpenDB(&connector{db: db, borrowed: true}) }

type ebbDriver struct{}

// Open is for drivers that wrap this one. The connection has a database to itself.
func (ebbDriver) Open(name string) (driver.Conn, error) {
	options, err := parseName(name)
	if err != nil {
		return nil, err
	}
	db, err := open(options)
	if err != nil {
		return nil, err
	}
	return &conn{db: db, outside: new(readers), ownsDB: true}, nil
}

func (ebbDriver) OpenConnector(name string) (driver.Connector, error) {
	options, err := parseName(name)
	if err != nil {
		return nil, err
	}
	return &connector{options: options}, nil
}

// open logs the database's warning, because database/sql has no way to return one.
func open(options core.Options) (*core.DB, error) {
	db, err := core.Open(options)
	if err == nil && db.Warning != "" {
		slog.Warn("ebb: "+db.Warning, "path", options.Path)
	}
	return db, err
}

func parseName(name string) (options core.Options, err error) {
	path, query, _ := strings.Cut(name, "?")
	if path != ":memory:" {
		options.Path = path
	}
	values, err := url.ParseQuery(query)
	if err != nil {
		return options, fmt.Errorf("cannot read the options in %q: %w", name, err)
	}
	for key, given := range values {
		// An unset variable must not give the owner's rights.
		if len(given) > 1 || given[0] == "" {
			return options, fmt.Errorf("the option %q needs exactly one value", key)
		}
		switch key {
		case "files":
			options.Files = given[0]
		case "role":
			options.Role = given[0]
		case "memory_ceiling":
			if options.MemoryCeiling, err = strconv.ParseInt(given[0], 10, 64); err != nil {
				return options, fmt.Errorf("memory_ceiling must be a number of bytes, not %q", given[0])
			}
		default:
			return options, fmt.Errorf("there is no option %q: choose from files, role and memory_ceiling", key)
		}
	}
	return options, nil
}

// connector holds the database of a pool, which so outlives idle connections.
type connector struct {
	options  core.Options
	borrowed bool
	outside  readers

	mu     sync.Mutex
	db     *core.DB // opened for the first connection
	closed bool
}

func (c *connector) Connect(context.Context) (_ driver.Conn, err error) {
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
	return &conn{db: c.db, outside: &c.outside}, nil
}

func (*connector) Driver() driver.Driver { return ebbDriver{} }

// Close is called by sql.DB's.
func (c *connector) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed = true; c.db == nil || c.borrowed {
		return nil
	}
	return c.db.Close()
}
