package servers

import (
	"encoding/binary"
	"io"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/host/server"
)

// These messages are written out in PackStream, so that nothing here shares a mistake with the server.
const (
	success, record, ignored, failure = "\xb1\x70", "\xb1\x71", "\xb0\x7e", "\xb1\x7f"

	hello, logon, reset = "\xb1\x01\xa0", "\xb1\x6a\xa0", "\xb0\x0f"
	begin, pullAll      = "\xb1\x11\xa0", "\xb1\x3f\xa1\x81n\xff"
)

func runMessage(query, parameters string) string {
	return "\xb3\x10\xd0" + string([]byte{byte(len(query))}) + query + parameters + "\xa0"
}

type boltSocket struct {
	net.Conn
	t *testing.T
}

// shakeHands returns the version that the server chose.
func shakeHands(f *fixture, offers string) (boltSocket, string) {
	s := boltSocket{dial(f.t, f.BoltURL), f.t}
	_, err := io.WriteString(s, "\x60\x60\xb0\x17"+offers+strings.Repeat("\x00", 16-len(offers)))
	require.NoError(f.t, err)
	return s, s.read(4)
}

func loggedOn(f *fixture) boltSocket {
	s, _ := shakeHands(f, "\x00\x00\x04\x05")
	s.send(hello, logon)
	s.expect(success, success)
	return s
}

func (s boltSocket) read(n int) string {
	bytes := make([]byte, n)
	_, err := io.ReadFull(s, bytes)
	require.NoError(s.t, err)
	return string(bytes)
}

func (s boltSocket) send(messages ...string) {
	var out []byte
	for _, message := range messages {
		for chunk := range slices.Chunk([]byte(message), 60_000) {
			out = append(binary.BigEndian.AppendUint16(out, uint16(len(chunk))), chunk...)
		}
		out = append(out, 0, 0, 0, 0) // the end, and then a chunk that keeps the connection alive
	}
	_, err := s.Write(out)
	require.NoError(s.t, err)
}

func (s boltSocket) receive() (message string) {
	for {
		size := binary.BigEndian.Uint16([]byte(s.read(2)))
		if size == 0 {
			return message
		}
		message += s.read(int(size))
	}
}

// expect reads a message for each start, and returns the last.
func (s boltSocket) expect(starts ...string) (message string) {
	s.t.Helper()
	for _, start := range starts {
		message = s.receive()
		require.True(s.t, strings.HasPrefix(message, start), "want %q, got %q", start, message)
	}
	return message
}

func expectEnd(t *testing.T, conn net.Conn) {
	t.Helper()
	rest, err := io.ReadAll(conn)
	require.NoError(t, err)
	require.Empty(t, rest)
}

func TestBoltVersions(t *testing.T) {
	f := serve(t, server.Options{NoAuth: true})
	for offers, chosen := range map[string]string{
		"\x00\x00\x01\xff\x00\x09\x09\x05": "\x00\x00\x08\x05",
		"\x00\x05\x05\x05":                 "\x00\x00\x04\x05",
		"\x00\x00\x00\x06\x00\x02\x04\x04": "\x00\x00\x04\x04",
		"\x00\x00\x03\x04\x00\x00\x00\x03": "\x00\x00\x00\x00",
	} {
		_, got := shakeHands(f, offers)
		assert.Equal(t, chosen, got)
	}

	// 1970-01-01T00:01:40+00:01 is 100 seconds by its own clock, and 40 in UTC.
	const legacy, utc = "\xb3F\x64\x00\x3c", "\xb3I\x28\x00\x3c"
	for _, c := range []struct{ version, hello, datetime, node string }{
		{"\x04\x04", hello, legacy, "\xb3N"},
		{"\x04\x04", "\xb1\x01\xa1\x8apatch_bolt\x91\x83utc", utc, "\xb3N"},
		{"\x00\x05", hello, utc, "\xb4N"},
	} {
		s, _ := shakeHands(f, "\x00\x00"+c.version)
		s.send(c.hello, runMessage("CREATE (n) RETURN $t, $t.epochSeconds, n", "\xa1\x81t"+c.datetime), pullAll)
		s.expect(success, success, record+"\x93"+c.datetime+"\x28"+c.node, success)
	}
	s, _ := shakeHands(f, "\x00\x00\x04\x04")
	const zoned = "\xb3f\x64\x00\x8aAsia/Tokyo"
	s.send(hello, runMessage("RETURN $t, $t.minute", "\xa1\x81t"+zoned), pullAll)
	s.expect(success, success, record+"\x92"+zoned+"\x01", success)
}

func TestBoltResetCancels(t *testing.T) {
	f := serve(t, server.Options{NoAuth: true})
	s := loggedOn(f)
	s.send(begin, runMessage("CREATE ()", "\xa0"), pullAll, runMessage(endless, "\xa0"))
	s.expect(success, success, success, success)
	s.send(pullAll, runMessage("CREATE ()", "\xa0"), reset)
	assert.NotContains(t, s.receive(), success) // it fails or is ignored, as it has begun or not
	s.expect(ignored, success)
	s.send(runMessage("MATCH (n) RETURN count(n)", "\xa0"), pullAll)
	s.expect(success, record+"\x91\x00", success)

	s.send(runMessage("nonsense", "\xa0"), pullAll, begin)
	s.expect(failure, ignored, ignored)
	s.send(reset, begin)
	s.expect(success, success)
}

func TestADroppedSocketRollsBack(t *testing.T) {
	f := serve(t, server.Options{NoAuth: true, IdleTimeout: 2 * patience})
	for _, last := range []string{"RETURN 1", endless} {
		s := loggedOn(f)
		s.send(begin, runMessage("CREATE ()", "\xa0"), pullAll, runMessage(last, "\xa0"))
		s.expect(success, success, success, success)
		s.send(pullAll)
		require.NoError(t, s.Close())
		assert.Equal(t, int64(0), f.db.Value("MATCH (n) RETURN count(n)"))
	}
}

func TestBoltBadInput(t *testing.T) {
	f := serve(t, server.Options{NoAuth: true})
	for message, want := range map[string]string{
		runMessage("CREATE ()", "\xa0"):                    "HELLO must come before RUN",
		hello + strings.Repeat("x", 20_000):                "at most 16 kB",
		"\xb1\x01\xa1\x81k" + strings.Repeat("\x91", 1000): "nested at most 200 deep",
	} {
		s, _ := shakeHands(f, "\x00\x00\x04\x05")
		s.send(message)
		assert.Contains(t, s.expect(failure), want)
		expectEnd(t, s)
	}
	for message, want := range map[string]string{
		"\xb0\x12": "COMMIT is out of place",
		"\xb0\x99": "no request starts",
		pullAll:    "needs an open result",
		runMessage("RETURN 1", "\xa1\x81k\xd6\xff\xff\xff\xff"): "ends too soon",
	} {
		s := loggedOn(f)
		s.send(message)
		assert.Contains(t, s.expect(failure), want)
		expectEnd(t, s)
	}

	s := loggedOn(f)
	for parameter, want := range map[string]string{
		strings.Repeat("\x91", 100_000) + "\x01":    "nested at most 200 deep",
		"\xb1D\xcb\x7f\xff\xff\xff\xff\xff\xff\xff": "must be from",
		"\xb3i\x00\x00\x84Mars":                     "unknown time zone",
		"\x81\xff":                                  "not valid UTF-8",
	} {
		s.send(runMessage("RETURN $k", "\xa1\x81k"+parameter))
		assert.Contains(t, s.expect(failure), want)
		s.send(reset)
		s.expect(success)
	}
	chunk := append([]byte{0xff, 0xff}, make([]byte, 0xffff)...)
	for range 1025 {
		_, err := s.Write(chunk)
		require.NoError(t, err)
	}
	assert.Contains(t, s.expect(failure), "at most 64 MB")

	browser := dial(t, f.BoltURL)
	_, err := io.WriteString(browser, "GET / HTTP/1.1\r\n\r\n")
	require.NoError(t, err)
	expectEnd(t, browser)
}
