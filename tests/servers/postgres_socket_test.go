package servers

import (
	"fmt"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/host/server"
)

type postgresSocket struct {
	net.Conn
	*pgproto3.Frontend
	t *testing.T
}

func startedUp(f *fixture) postgresSocket {
	conn := dial(f.t, f.PostgresURL)
	s := postgresSocket{conn, pgproto3.NewFrontend(conn, conn), f.t}
	s.exchange(&pgproto3.StartupMessage{ProtocolVersion: pgproto3.ProtocolVersion30, Parameters: map[string]string{"user": "anyone"}})
	return s
}

// exchange sends some messages, and sums up the answers as far as the next ReadyForQuery or fatal error.
func (s postgresSocket) exchange(messages ...pgproto3.FrontendMessage) string {
	for _, message := range messages {
		s.Send(message)
	}
	require.NoError(s.t, s.Flush())
	var answers []string
	for {
		message, err := s.Receive()
		require.NoError(s.t, err, answers)
		switch m := message.(type) {
		case *pgproto3.DataRow:
			answers = append(answers, string(m.Values[0]))
		case *pgproto3.CommandComplete:
			answers = append(answers, string(m.CommandTag))
		case *pgproto3.PortalSuspended:
			answers = append(answers, "...")
		case *pgproto3.NegotiateProtocolVersion:
			answers = append(answers, fmt.Sprintf("%x %s", m.NewestMinorProtocol, m.UnrecognizedOptions))
		case *pgproto3.ErrorResponse:
			answers = append(answers, m.Code)
			if m.Severity == "FATAL" {
				return strings.Join(answers, ", ")
			}
		case *pgproto3.ReadyForQuery:
			return strings.Join(append(answers, string(m.TxStatus)), ", ")
		}
	}
}

func simple(text string) *pgproto3.Query { return &pgproto3.Query{String: text} }

func TestPortals(t *testing.T) {
	f := serve(t, server.Options{NoAuth: true})
	s, sync := startedUp(f), &pgproto3.Sync{}
	fetch := func(portal string, rows uint32) *pgproto3.Execute {
		return &pgproto3.Execute{Portal: portal, MaxRows: rows}
	}
	s.exchange(simple("CREATE TABLE t (i int)"))

	assert.Equal(t, "1, 2, ..., I", s.exchange(
		&pgproto3.Parse{Query: "INSERT INTO t SELECT generate_series(1, 50000) RETURNING i"}, &pgproto3.Bind{}, fetch("", 2), sync))
	assert.Equal(t, int64(50000), f.db.Value("SELECT count(*) FROM t"), "a write that is left unread is kept")
	assert.Equal(t, "34000, I", s.exchange(fetch("", 2), fetch("", 2), sync), "a portal ends with its transaction")

	s.exchange(simple("BEGIN"))
	assert.Equal(t, "1, ..., 1, 2, ..., 2, ..., T", s.exchange(
		&pgproto3.Parse{Name: "s", Query: "SELECT i FROM t"},
		&pgproto3.Bind{DestinationPortal: "a", PreparedStatement: "s"}, &pgproto3.Bind{DestinationPortal: "b", PreparedStatement: "s"},
		fetch("a", 1), fetch("b", 2), fetch("a", 1), sync))
	assert.Equal(t, "DELETE 50000, T", s.exchange(simple("DELETE FROM t")))
	assert.True(t, strings.HasSuffix(s.exchange(fetch("a", 0), fetch("a", 0), sync), "49999, 50000, SELECT 49998, SELECT 0, T"))
	assert.Equal(t, "3, ..., T", s.exchange(fetch("b", 1), sync))
	assert.Equal(t, "COMMIT, I", s.exchange(simple("COMMIT")))

	assert.Equal(t, "42P05, I", s.exchange(&pgproto3.Parse{Name: "s", Query: "SELECT 1"}, sync))
	assert.Equal(t, "DEALLOCATE, I", s.exchange(simple("DEALLOCATE s")))
	assert.Equal(t, "26000, I", s.exchange(&pgproto3.Bind{PreparedStatement: "s"}, sync))
	assert.Equal(t, "42601, I", s.exchange(&pgproto3.Parse{Query: "SELECT 1; SELECT 2"}, sync))
	assert.Equal(t, "08P01, I", s.exchange(&pgproto3.Parse{Query: "SELECT $1"}, &pgproto3.Bind{}, fetch("", 0), sync))
	assert.Equal(t, "0A000, I", s.exchange(&pgproto3.Parse{Query: "SELECT $1", ParameterOIDs: []uint32{17}}, sync))
}

func TestPostgresBadInput(t *testing.T) {
	f := serve(t, server.Options{NoAuth: true})
	for bytes, want := range map[string]string{
		"POST / HTTP/1.1\r\n\r\n":                                          "08P01",
		"\x00\x00\x00\x08\x00\x02\x00\x00":                                 "0A000",
		"\x00\x00\x00\x0c\x00\x03\x00\x00user":                             "08P01",
		"\x00\x00\x00\x19\x00\x03\x00\x09user\x00a\x00_pq_.x\x001\x00\x00": "30002 [_pq_.x], I",
		"\x00\x00\x00\x14\x00\x03\x00\x00nothing\x00on\x00\x00":            "42704",
	} {
		conn := dial(t, f.PostgresURL)
		_, err := io.WriteString(conn, bytes)
		require.NoError(t, err)
		assert.Equal(t, want, postgresSocket{conn, pgproto3.NewFrontend(conn, conn), t}.exchange(), "%q", bytes)
	}
	for _, bytes := range []string{"Q\x7f\xff\xff\xff", "Q\x00\x00\x00\x00", "?\x00\x00\x00\x04", "B\x00\x00\x00\x05x"} {
		s := startedUp(f)
		s.exchange(simple("BEGIN; CREATE ()"))
		_, err := io.WriteString(s.Conn, bytes)
		require.NoError(t, err)
		assert.Equal(t, "08P01", s.exchange(), "%q", bytes)
		assert.Equal(t, int64(0), f.db.Value("MATCH (n) RETURN count(n)"))
	}
}

func TestShutdownRollsBack(t *testing.T) {
	f := serve(t, server.Options{NoAuth: true})
	s, waiting := startedUp(f), loggedOn(f)
	s.exchange(simple("BEGIN; CREATE ()"))
	waiting.send(runMessage(endless, "\xa0"), pullAll)
	dial(t, f.BoltURL) // which never says anything
	require.NoError(t, f.Close())
	assert.Equal(t, "57P01", s.exchange())
	assert.Equal(t, int64(0), f.db.Value("MATCH (n) RETURN count(n)"))
}
