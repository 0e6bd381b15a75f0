package servers

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/host/server"
)

func TestCopyBothWays(t *testing.T) {
	conn := serve(t, server.Options{}).connect()
	exec(t, conn, "CREATE TABLE t (i int, s text, at date, a int[]); CREATE TABLE u (i int, s text, at date, a int[])")
	const rows = 20_000
	day := time.Date(2024, 5, 1, 0, 0, 0, 0, time.UTC)
	count, err := conn.CopyFrom(t.Context(), pgx.Identifier{"t"}, []string{"i", "s", "at", "a"}, pgx.CopyFromSlice(rows, func(i int) ([]any, error) {
		return []any{i, []any{nil, "", `\N`, "a\t\"b\",\r\n\\."}[i%4], day, []int{i}}, nil
	}))
	require.NoError(t, err)
	assert.Equal(t, int64(rows), count)

	for _, options := range []string{"", "(FORMAT csv, HEADER)", "(FORMAT binary)"} {
		var data bytes.Buffer
		tag, err := conn.PgConn().CopyTo(t.Context(), &data, "COPY t TO STDOUT "+options)
		require.NoError(t, err, options)
		assert.Equal(t, "COPY 20000", tag.String(), options)
		if options == "" {
			assert.True(t, strings.HasPrefix(data.String(), "0\t\\N\t2024-05-01\t{0}\n1\t\t2024-05-01\t{1}\n2\t\\\\N\t"), data.String()[:100])
		}
		exec(t, conn, "TRUNCATE u")
		tag, err = conn.PgConn().CopyFrom(t.Context(), &data, "COPY u FROM STDIN "+options)
		require.NoError(t, err, options)
		assert.Equal(t, "COPY 20000", tag.String(), options)
		assert.Equal(t, 0, value[int](t, conn, "SELECT count(*) FROM (TABLE t EXCEPT TABLE u) AS lost"), options)
	}
}

func TestACopyThatFailsKeepsNothing(t *testing.T) {
	f := serve(t, server.Options{NoAuth: true})
	conn := f.connect()
	exec(t, conn, "CREATE TABLE t (i int)")
	good := strings.Repeat("1\n", 100_000)
	for _, c := range []struct {
		options string
		data    io.Reader
		state   string
	}{
		{"", strings.NewReader(good + "x\n" + good), "22P02"},
		{"", io.MultiReader(strings.NewReader(good+"\\.\n"), iotest.ErrReader(errors.New("the client gave up"))), "57014"},
		{"BINARY", strings.NewReader(good), "22P04"},
	} {
		_, err := conn.PgConn().CopyFrom(t.Context(), c.data, "COPY t FROM STDIN "+c.options)
		assert.Equal(t, c.state, stateOf(t, err))
	}

	s, sync := startedUp(f), &pgproto3.Sync{}
	assert.Equal(t, "COPY 2, I", s.exchange(&pgproto3.Parse{Query: "COPY t FROM STDIN"}, &pgproto3.Bind{}, &pgproto3.Execute{}, sync,
		&pgproto3.CopyData{Data: []byte("1\n2")}, &pgproto3.CopyData{Data: []byte("3\n\\.\n")}, &pgproto3.CopyDone{}, sync))
	s.Send(simple("COPY t FROM STDIN"))
	s.Send(&pgproto3.CopyData{Data: []byte(good)})
	require.NoError(t, s.Flush())
	_, err := s.Receive()
	require.NoError(t, err)
	require.NoError(t, s.Close())
	assert.Equal(t, 24, value[int](t, conn, "SELECT sum(i) FROM t"))
}
