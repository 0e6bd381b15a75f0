package datum

import (
	"encoding/json"
	"math/big"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/fault"
)

func TestJSONNumbersKeepTheirDigits(t *testing.T) {
	mem := newMem(t)
	for text, kind := range map[string]Kind{
		"7": KindInt, "-9223372036854775808": KindInt, "9223372036854775808": KindNumeric, "1.5": KindFloat, "1.0": KindFloat, "0.0001": KindFloat,
		"19.90": KindNumeric, "0.00001": KindNumeric, "0.1234567890123456789": KindNumeric, "1000000000000000.5": KindNumeric, "null": KindJSONNull,
	} {
		v, out := ParseJSON(mem, text), Buffer{Mem: mem}
		out.WriteJSON(v, nil, nil)
		assert.Equal(t, kind, v.Kind(), text)
		assert.Equal(t, text, string(out.Bytes()))
	}
}

// FuzzParseJSON checks that it takes only JSON, and reads it as encoding/json does.
func FuzzParseJSON(f *testing.F) {
	for _, seed := range []string{`{"a": [1.10, -0.0, 1e3, null, "\u00e9\n"], "a": true}`, "01", "1.", "-", "1e+", "NaN", "1::numeric", "\"\t\"", "[1 2]", "0.1e-7"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		mem := newMem(t)
		var v Value
		if raised := fault.Catch(func() { v = ParseJSON(mem, text) }); raised != nil {
			// These have limits, or surrogates that are not in pairs.
			mayBeRefused := !utf8.ValidString(text) || len(text) > MaxDepth || strings.ContainsAny(text, `eE\`)
			require.True(t, mayBeRefused || !json.Valid([]byte(text)), raised.Message)
			return
		}
		out := Buffer{Mem: mem}
		out.WriteJSON(v, nil, nil)
		assert.Equal(t, decodeExactly(t, text), decodeExactly(t, string(out.Bytes())))
	})
}

func decodeExactly(t *testing.T, text string) (v any) {
	require.True(t, json.Valid([]byte(text)), text)
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&v))
	return withFractions(v)
}

func withFractions(v any) any {
	switch v := v.(type) {
	case json.Number:
		if exact, isInRange := new(big.Rat).SetString(string(v)); isInRange {
			return json.Number(exact.String())
		}
		return json.Number("0/1") // only a zero may have so large an exponent
	case []any:
		for i, item := range v {
			v[i] = withFractions(item)
		}
	case map[string]any:
		for key, item := range v {
			v[key] = withFractions(item)
		}
	}
	return v
}
