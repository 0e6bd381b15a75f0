package bolt

import (
	"bufio"
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tinylib/msgp/msgp"
)

// Any bytes are refused, or give requests whose parameters are one whole map in MessagePack.
func FuzzRequests(f *testing.F) {
	for _, message := range []string{
		"\xb1\x01\xa2\x86scheme\x85basic\x8apatch_bolt\x91\x83utc",
		"\xb3\x10\x81q\xa2\x81a\x94\xc0\xc3\xc9\x01\x00\xc1\x3f\xf0\x00\x00\x00\x00\x00\x00\x81b\xa0\xa1\x8atx_timeout\x05",
		"\xb3\x10\x81q\xa1\x81a\x96\xb1D\x01\xb2T\x01\x02\xb4E\x01\x02\x03\x04\xb3i\x00\x00\x83UTC\xb3F\x01\x02\x03\xb3f\x00\x00\x83UTC\xa0",
		"\xb3\x10\x81q\xa1\x81a\xb3X\x01\xc1\x3f\xf0\x00\x00\x00\x00\x00\x00\xc1\x3f\xf0\x00\x00\x00\x00\x00\x00\xa0",
		"\xb3\x66\xa1\x87address\x81x\x90\xa0",
		"\xb1\x3f\xa2\x81n\xff\x83qid\x00",
	} {
		r, err := parseRequest([]byte(message))
		require.NoError(f, err, "%q", message)
		require.NoError(f, r.refusal, "%q", message)
		var framed bytes.Buffer
		out := bufio.NewWriter(&framed)
		writeMessage(out, []byte(message))
		require.NoError(f, out.Flush())
		f.Add(framed.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		const limit = 1000
		for in := bytes.NewReader(data); ; {
			message, err := readMessage(in, limit)
			if err != nil {
				return
			}
			require.LessOrEqual(t, len(message), limit)
			r, err := parseRequest(message)
			if err != nil || r.refusal != nil || r.parameters == nil {
				continue
			}
			require.Equal(t, msgp.MapType, msgp.NextType(r.parameters))
			rest, err := msgp.Skip(r.parameters)
			require.NoError(t, err)
			require.Empty(t, rest)
		}
	})
}
