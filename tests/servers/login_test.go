package servers

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/config"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core"
	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/password"
	"github.com/ebbgraph/ebb/host/server"
	"github.com/ebbgraph/ebb/tests/harness"
)

// roleOf logs in by both protocols, which must agree. It gives "owner", a role's name, or "refused".
func (f *fixture) roleOf(user, password string) string {
	const query = "RETURN coalesce(current_role(), 'owner')"
	session := f.driverAs(user, password).NewSession(f.t.Context(), neo4j.SessionConfig{})
	rows, _, boltErr := run(f.t, session, query, nil)
	conn, err := f.connectAs(user, password)
	if err != nil {
		assert.Equal(f.t, "28P01", stateOf(f.t, err))
		assert.Equal(f.t, "Neo.ClientError.Security.Unauthorized", statusOf(f.t, boltErr))
		return "refused"
	}
	require.NoError(f.t, boltErr)
	role := strings.Trim(value[string](f.t, conn, query), `"`)
	assert.Equal(f.t, [][]any{{role}}, rows)
	return role
}

func TestOnlyItsOwnPasswordOpensARole(t *testing.T) {
	f := serve(t, server.Options{Password: "owner's"})
	f.db.Query(`CREATE ROLE Red PASSWORD 'it''s \ é'`)
	f.db.Query("CREATE ROLE locked")
	for login, want := range map[[2]string]string{
		{"anyone", "owner's"}: "owner", {"anyone", "owner"}: "refused", {"anyone", `it's \ é`}: "refused",
		{"Red", `it's \ é`}: "Red", {"Red", "owner's"}: "refused", {"locked", "owner's"}: "refused",
	} {
		assert.Equal(t, want, f.roleOf(login[0], login[1]), login)
	}
	driver, err := neo4j.NewDriverWithContext(f.BoltURL, neo4j.NoAuth())
	require.NoError(t, err)
	assert.Equal(t, "Neo.ClientError.Security.Unauthorized", statusOf(t, driver.VerifyConnectivity(t.Context())))

	verifier, err := password.Hash("hashed by the client")
	require.NoError(t, err)
	f.db.Query("ALTER USER locked WITH LOGIN PASSWORD $p", harness.Params{"p": verifier})
	assert.Equal(t, "locked", f.roleOf("locked", "hashed by the client"))
	for _, statement := range []string{"BEGIN", "ALTER ROLE Red PASSWORD 'other'", "ROLLBACK", "ALTER ROLE locked PASSWORD NULL"} {
		f.db.Query(statement)
	}
	assert.Equal(t, "Red refused", f.roleOf("Red", `it's \ é`)+" "+f.roleOf("locked", "hashed by the client"))
	f.db.Query("DROP ROLE Red")
	f.db.Query("CREATE ROLE Red")
	assert.Equal(t, "refused", f.roleOf("Red", `it's \ é`))

	open := serve(t, server.Options{NoAuth: true})
	open.db.Query("CREATE ROLE plain")
	open.db.Query("CREATE ROLE guarded PASSWORD 'secret'")
	assert.Equal(t, "owner plain refused guarded", strings.Join([]string{
		open.roleOf("anyone", "x"), open.roleOf("plain", "x"), open.roleOf("guarded", "x"), open.roleOf("guarded", "secret"),
	}, " "))
}

func TestAPasswordIsKeptOnlyAsItsHash(t *testing.T) {
	path := filepath.Join(t.TempDir(), "roles.ebb")
	db := harness.Open(t, harness.WithPath(path))
	db.Query(`CREATE ROLE "a 'b'" PASSWORD 'hunter2'`)
	for _, mistake := range []string{
		`CREATE ROLE "a 'b'" PASSWORD 'hunter2'`, "ALTER ROLE nobody PASSWORD 'hunter2'", "CREATE ROLE r PASSWORD hunter2", "CREATE ROLE r PASSWORD 'hunter2",
		"CREATE ROLE r PASWORD 'hunter2'", `CREATE ROLE r PASSWORD "hunter2"`, "CRATE ROLE r PASSWORD 'hunter2'", "CREATE ROLE r SUPERUSER PASSWORD 'hunter2'",
		"CREATE ROLE r PASSWORD 'hunter2" + strings.Repeat("x", 2000) + "'",
	} {
		failure := db.Fail(mistake)
		assert.NotContains(t, failure.Message+failure.Excerpt, "hunter2", mistake)
	}
	assert.Equal(t, "InvalidPassword", db.Fail("CREATE ROLE r PASSWORD ''").Code)
	for _, report := range []string{"SHOW ROLES", "EXPORT {format: 'cypher'}"} {
		for _, row := range db.Texts(report) {
			assert.NotContains(t, strings.Join(row, ""), "SCRAM", report)
		}
	}
	require.NoError(t, db.Conn.Close())
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.NotContains(t, string(file), "hunter2")
	assert.Equal(t, "a 'b'", serve(t, server.Options{}, harness.WithPath(path)).roleOf("a 'b'", "hunter2"))
}

func TestAWaitingStatementShowsNoPassword(t *testing.T) {
	db := harness.Open(t)
	other, err := db.Conn.Connect(t.Context(), client.ConnectOptions{})
	require.NoError(t, err)
	waiting, ended := make(chan struct{}), make(chan error)
	other.OnWait(sync.OnceFunc(func() { close(waiting) }))
	db.Query("BEGIN")
	go func() {
		_, err := other.Start(t.Context(), client.Statement{Text: "CREATE ROLE r PASSWORD 'hunter2'"})
		ended <- err
	}()
	<-waiting
	shown := db.Texts("SHOW TRANSACTIONS")
	assert.Len(t, shown, 2)
	assert.NotContains(t, fmt.Sprint(shown), "hunter2")
	db.Query("COMMIT")
	require.NoError(t, <-ended)
}

func TestARoleIsConfined(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "one.csv"), []byte("1\n"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "one.json"), []byte(`{"id": 1}`), 0o600))
	f := serve(t, server.Options{}, harness.WithFiles(folder))
	for _, statement := range []string{
		"CREATE ROLE red PASSWORD 'secret'", "CREATE ROLE blue", "CREATE (:Doc {owner: 'red'}), (:Doc {owner: 'blue'})",
		"CREATE POLICY own FOR (d:Doc) USING (d.owner = current_role())", "CREATE TABLE t (i int)", "CREATE TABLE open (i int)", "GRANT ALL ON open TO red",
		"SET memory_limit = '64MB'", "SET statement_timeout = '10min'",
	} {
		f.db.Query(statement)
	}
	red, err := f.connectAs("red", "secret")
	require.NoError(t, err)
	for _, statement := range []string{
		"RESET ROLE", "SET ROLE NONE", "SET ROLE blue", "ALTER ROLE blue PASSWORD 'x'", "ALTER ROLE red PASSWORD 'x'", "DROP POLICY own", "SELECT * FROM t",
		"SET memory_limit = '65MB'", "SET statement_timeout = 0", "SET statement_timeout = '11min'", "VACUUM",
		"SET SESSION AUTHORIZATION DEFAULT", "SET LOCAL ROLE blue", "SELECT set_config('memory_limit', '1GB', true)", "DISCARD ALL; RESET ROLE",
	} {
		assert.Equal(t, "42501", refused(t, red, statement), statement)
	}
	exec(t, red, "SET memory_limit = '32MB'; RESET ALL")
	assert.Equal(t, "64MB 1", value[string](t, red, "SHOW memory_limit")+" "+value[string](t, red, "MATCH (d:Doc) RETURN count(d)"))
	owner := f.connect()
	for _, statement := range []string{
		"LOAD CSV FROM 'file:///one.csv' AS r RETURN r", "COPY open FROM 'one.csv' (FORMAT csv)", "CALL apoc.load.json('one.json')",
		"IMPORT {files: [{file: 'one.json'}], preview: true}",
	} {
		_, err := red.Exec(t.Context(), statement)
		assert.ErrorContains(t, err, "only the owner reads a server's files")
		exec(t, owner, statement)
	}

	config := f.config()
	config.User, config.Password, config.RuntimeParams["options"] = "red", "secret", "-c memory_limit=1GB"
	_, err = f.connectWith(config)
	assert.Equal(t, "42501", stateOf(t, err))
	_, _, err = run(t, f.driverAs("red", "secret").NewSession(t.Context(), neo4j.SessionConfig{ImpersonatedUser: "neo4j"}), "RETURN 1", nil)
	assert.Equal(t, "Neo.ClientError.Security.Forbidden", statusOf(t, err))

	fixed, err := f.db.Conn.Connect(t.Context(), client.ConnectOptions{Role: "red"})
	require.NoError(t, err)
	_, err = server.Start(server.Options{DB: (*core.DB)(fixed)})
	assert.ErrorContains(t, err, "cannot look up other roles")
}

func TestOneSocketServesSeveralUsersInTurn(t *testing.T) {
	f := serve(t, server.Options{MaxConnections: 1})
	f.db.Query("CREATE ROLE red PASSWORD 'secret'")
	driver, red := f.driver(), neo4j.BasicAuth("red", "secret", "")
	for _, auth := range []*neo4j.AuthToken{nil, &red, nil} {
		session := driver.NewSession(t.Context(), neo4j.SessionConfig{Auth: auth})
		assert.Equal(t, [][]any{{auth == nil}}, mustRun(t, session, "RETURN current_role() IS NULL"))
		require.NoError(t, session.Close(t.Context()))
	}
	_, err := f.connectWith(f.config())
	assert.Equal(t, "53300", stateOf(t, err))
	assert.True(t, neo4j.IsRetryable(f.driver().VerifyConnectivity(t.Context())))
}

func TestSilentSocketsShutNobodyOut(t *testing.T) {
	f := serve(t, server.Options{})
	first := dial(t, f.PostgresURL)
	for range 300 {
		dial(t, f.PostgresURL)
	}
	assert.Equal(t, 1, value[int](t, f.connect(), "SELECT 1"))
	expectEnd(t, first)
}

// Check refuses these without listening.
func TestAnAddressBeyondLoopbackNeedsMore(t *testing.T) {
	for _, address := range []string{":7687", "0.0.0.0:7687", "[::]:7687", "192.0.2.1:7687"} {
		assert.ErrorIs(t, server.Options{Bolt: address}.Check(), server.ErrNeedsTLS)
		assert.ErrorIs(t, server.Options{Bolt: "127.0.0.1:0", Postgres: address, NoAuth: true, NoTLS: true}.Check(), server.ErrNeedsPassword)
		assert.NoError(t, server.Options{Bolt: address, NoTLS: true}.Check())
	}
}

func TestTLS(t *testing.T) {
	borrowed := httptest.NewTLSServer(nil) // for its certificate, which is good for 127.0.0.1
	borrowed.Close()
	roots := x509.NewCertPool()
	roots.AddCert(borrowed.Certificate())
	f := serve(t, server.Options{TLS: &tls.Config{Certificates: borrowed.TLS.Certificates}})

	driver := f.driverAs("neo4j", f.Password, func(c *config.Config) { c.TlsConfig = &tls.Config{RootCAs: roots} })
	assert.Equal(t, [][]any{{int64(1)}}, mustRun(t, driver.NewSession(t.Context(), neo4j.SessionConfig{}), "RETURN 1"))
	config := f.config()
	config.TLSConfig.RootCAs = roots
	conn, err := f.connectWith(config)
	require.NoError(t, err)
	assert.Equal(t, 1, value[int](t, conn, "SELECT 1"))

	config.TLSConfig = nil
	_, err = f.connectWith(config)
	assert.Equal(t, "28000", stateOf(t, err))
	f.BoltURL = strings.Replace(f.BoltURL, "+s", "", 1)
	assert.Error(t, f.driver().VerifyConnectivity(t.Context()))
}
