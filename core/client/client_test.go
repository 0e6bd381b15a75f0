package client

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// The tests here are of what a sound engine never does. Package host tests the rest
// on both engines.

// scripted gives its answers in turn, each a wire.Reply, raw bytes or an error.
type scripted struct {
	answers []any
	asked   []string
	closed  bool
}

func (s *scripted) Call(message []byte) ([]byte, error) {
	var request wire.Request
	if _, err := request.UnmarshalMsg(message); err != nil {
		return nil, err
	}
	s.asked = append(s.asked, string(request.Op))
	answer := s.answers[0]
	s.answers = s.answers[1:]
	switch answer := answer.(type) {
	case wire.Reply:
		return answer.MarshalMsg(nil)
	case []byte:
		return answer, nil
	}
	return nil, answer.(error)
}

func (s *scripted) Close() error {
	s.closed = true
	return nil
}

func (s *scripted) start(hostio.Host) (Transport, error) { return s, nil }

func open(t *testing.T, answers ...any) (*Conn, *scripted) {
	transport := &scripted{answers: append([]any{wire.Reply{Done: true}}, answers...)}
	conn, err := Open(transport.start, Options{})
	require.NoError(t, err)
	return conn, transport
}

func TestLostInstanceIsNeverCalledAgain(t *testing.T) {
	for name, answer := range map[string]any{"trap": errors.New("unreachable"), "garbage": []byte{0xc1}} {
		t.Run(name, func(t *testing.T) {
			conn, transport := open(t, wire.Reply{Started: true}, answer)
			cursor, err := conn.Start(t.Context(), Statement{})
			require.NoError(t, err)
			assert.False(t, cursor.Next())
			assert.ErrorIs(t, cursor.Err(), ErrLost)

			_, err = conn.Start(t.Context(), Statement{})
			assert.Equal(t, "Trap", Describe(err).Code)
			require.NoError(t, conn.Close())
			assert.Equal(t, []string{"open", "start", "step"}, transport.asked)
			assert.True(t, transport.closed)
		})
	}
}

func TestRequestTooLargeLosesNothing(t *testing.T) {
	conn, _ := open(t, ErrTooLarge, wire.Reply{Done: true})
	_, err := conn.Start(t.Context(), Statement{})
	assert.Equal(t, "RequestTooLarge", Describe(err).Code)
	cursor, err := conn.Start(t.Context(), Statement{})
	require.NoError(t, err)
	assert.True(t, cursor.Ended())
}

func TestMalformedRowCancelsItsStatement(t *testing.T) {
	for _, rows := range [][]byte{nil, {0x92, 1, 2}, {0x91, 0xa5, 'x'}} {
		conn, transport := open(t, wire.Reply{Started: true, Columns: []string{"a"}, Rows: rows, RowCount: 1}, wire.Reply{Error: &wire.Error{Class: "Cancelled"}})
		cursor, err := conn.Start(t.Context(), Statement{})
		require.NoError(t, err)
		assert.False(t, cursor.Next())
		assert.Equal(t, "MalformedReply", Describe(cursor.Err()).Code)
		assert.Equal(t, []string{"open", "start", "cancel"}, transport.asked)
	}
}

func TestRefusedOpenFreesTheInstance(t *testing.T) {
	transport := &scripted{answers: []any{wire.Reply{Error: &wire.Error{Class: "ArgumentError", Message: "no"}}}}
	_, err := Open(transport.start, Options{})
	assert.EqualError(t, err, "ArgumentError: no")
	assert.True(t, transport.closed)
}
