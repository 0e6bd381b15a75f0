package pgwire

import (
	"bufio"
	"bytes"
	"io"
	"testing"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/wire"
)

var fuzzedTypes = []uint32{
	pgtype.Int4OID, pgtype.TextArrayOID, pgtype.NumericOID, pgtype.BoolOID, pgtype.Float8OID, pgtype.DateOID, pgtype.TimestamptzOID,
	pgtype.TimeOID, pgtype.IntervalOID, pgtype.UUIDOID, pgtype.JSONBOID, pgtype.NumericArrayOID, pgtype.TextOID, wire.AgtypeArrayOID,
}

// Whatever the bytes of a binary COPY, each row that they give is one line with a field for each column.
func FuzzBinaryCopy(f *testing.F) {
	var c codec
	for at, text := range []string{"7", `{"a\"	",NULL}`, "-1.50", "t", "NaN", "2024-05-01", "2024-05-01 13:45:30+00", "13:45:30", "1 day"} {
		row, err := c.appendField([]byte(copyHeader+"\x00\x02\xff\xff\xff\xff"), fuzzedTypes[at], []byte(text), true)
		require.NoError(f, err, text)
		f.Add(uint8(at), append(row, copyTrailer...))
	}
	f.Fuzz(func(t *testing.T, at uint8, data []byte) {
		types := []uint32{pgtype.TextOID, fuzzedTypes[int(at)%len(fuzzedTypes)]}
		text, err := io.ReadAll(&binaryRows{in: bufio.NewReader(bytes.NewReader(data)), codec: &c, types: types})
		if err != nil {
			return
		}
		for line := range bytes.Lines(text) {
			require.Equal(t, 1, bytes.Count(line, []byte("\t")), "%q", line)
		}
	})
}

// A message is exactly the bytes that its header claims, and within the limit.
func FuzzReadMessage(f *testing.F) {
	f.Add([]byte("Q\x00\x00\x00\x0dSELECT 1\x00S\x00\x00\x00\x04"))
	f.Add([]byte("\x00\x00\x00\x08\x04\xd2\x16\x2f"))
	f.Fuzz(func(t *testing.T, data []byte) {
		const limit = 100
		if body, err := readFirstMessage(bytes.NewReader(data)); err == nil {
			require.Equal(t, data[4:4+len(body)], body)
		}
		for in := bytes.NewReader(data); ; {
			start := len(data) - in.Len()
			m, err := readMessage(in, limit)
			if err != nil {
				return
			}
			require.LessOrEqual(t, len(m), 1+limit)
			require.Equal(t, data[start+5:len(data)-in.Len()], []byte(m[1:]))
		}
	})
}
