package servers

import (
	"net"
	"net/url"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/config"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core"
	"github.com/ebbgraph/ebb/host/server"
	"github.com/ebbgraph/ebb/tests/harness"
)

// patience ends a wait that would otherwise hang the suite. No test passes by being quick.
const patience = 2 * time.Minute

// endless is a query that only a cancel ends, and many has more rows than any buffer on their way.
const (
	endless = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b WITH a, b WHERE a + b < 0 RETURN a"
	many    = "UNWIND range(1, 50000) AS i RETURN i"
)

// fixture is a server, and the owner's own connection to its database.
type fixture struct {
	*server.Server
	t  *testing.T
	db *harness.DB
}

func serve(t *testing.T, options server.Options, open ...harness.Option) *fixture {
	db := harness.Open(t, open...)
	options.DB = (*core.DB)(db.Conn)
	s, err := server.Start(options)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	return &fixture{s, t, db}
}

func (f *fixture) driverAs(user, password string, configure ...func(*config.Config)) neo4j.DriverWithContext {
	driver, err := neo4j.NewDriverWithContext(f.BoltURL, neo4j.BasicAuth(user, password, ""), configure...)
	require.NoError(f.t, err)
	f.t.Cleanup(func() { _ = driver.Close(f.t.Context()) })
	return driver
}

func (f *fixture) driver() neo4j.DriverWithContext { return f.driverAs("neo4j", f.Password) }

func (f *fixture) session(config neo4j.SessionConfig) neo4j.SessionWithContext {
	return f.driver().NewSession(f.t.Context(), config)
}

// run gives all the rows of an auto-commit query.
func run(t *testing.T, session neo4j.SessionWithContext, query string, params map[string]any) (rows [][]any, _ neo4j.ResultSummary, _ error) {
	result, err := session.Run(t.Context(), query, params)
	if err != nil {
		return nil, nil, err
	}
	for result.Next(t.Context()) {
		rows = append(rows, result.Record().Values)
	}
	summary, err := result.Consume(t.Context())
	return rows, summary, err
}

func mustRun(t *testing.T, session neo4j.SessionWithContext, query string, params ...map[string]any) [][]any {
	t.Helper()
	rows, _, err := run(t, session, query, append(params, nil)[0])
	require.NoError(t, err, query)
	return rows
}

func statusOf(t *testing.T, err error) string {
	t.Helper()
	var failure *neo4j.Neo4jError
	require.ErrorAs(t, err, &failure)
	return failure.Code
}

func (f *fixture) config() *pgx.ConnConfig {
	config, err := pgx.ParseConfig(f.PostgresDSN())
	require.NoError(f.t, err)
	return config
}

func (f *fixture) connectWith(config *pgx.ConnConfig) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(f.t.Context(), config)
	if err == nil {
		f.t.Cleanup(func() { _ = conn.Close(f.t.Context()) })
	}
	return conn, err
}

func (f *fixture) connectAs(user, password string) (*pgx.Conn, error) {
	config := f.config()
	config.User, config.Password = user, password
	return f.connectWith(config)
}

func (f *fixture) connect() *pgx.Conn {
	conn, err := f.connectWith(f.config())
	require.NoError(f.t, err)
	return conn
}

func exec(t *testing.T, conn *pgx.Conn, text string, args ...any) string {
	t.Helper()
	tag, err := conn.Exec(t.Context(), text, args...)
	require.NoError(t, err, text)
	return tag.String()
}

func value[T any](t *testing.T, conn *pgx.Conn, text string, args ...any) (v T) {
	t.Helper()
	require.NoError(t, conn.QueryRow(t.Context(), text, args...).Scan(&v), text)
	return v
}

func stateOf(t *testing.T, err error) string {
	t.Helper()
	var failure *pgconn.PgError
	require.ErrorAs(t, err, &failure)
	return failure.Code
}

// refused gives the SQLSTATE of a statement that must fail.
func refused(t *testing.T, conn *pgx.Conn, text string, args ...any) string {
	t.Helper()
	_, err := conn.Exec(t.Context(), text, args...)
	require.Error(t, err, text)
	return stateOf(t, err)
}

func dial(t *testing.T, address string) net.Conn {
	parsed, err := url.Parse(address)
	require.NoError(t, err)
	conn, err := net.Dial("tcp", parsed.Host)
	require.NoError(t, err)
	require.NoError(t, conn.SetDeadline(time.Now().Add(patience)))
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}
