package csv

import (
	standard "encoding/csv"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func newPeer(text string, separator rune) *standard.Reader {
	peer := standard.NewReader(strings.NewReader(text))
	peer.Comma, peer.FieldsPerRecord = separator, -1
	return peer
}

var lineOfSpaces = regexp.MustCompile(`\n[ \t]+(\r?\n|$)`)

// hasOneReading reports whether text is free of all that encoding/csv reads otherwise on purpose.
func hasOneReading(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsAny(strings.ReplaceAll(text, "\r\n", ""), "\r\x00\uFEFF") &&
		!strings.HasPrefix(strings.ToLower(strings.TrimPrefix(text, `"`)), "sep=") && !lineOfSpaces.MatchString(text)
}

func FuzzReader(f *testing.F) {
	for _, text := range []string{airport, "a;b\n\n\"c\r\n\"\"\";", "\xFF\xFEa\x00\x3D\xD8", "sep=→\r\"a\" →b"} {
		f.Add(text, ',', uint8(0))
		f.Add(text, ';', uint8(3))
	}
	mem := newMemory(f)
	f.Fuzz(func(t *testing.T, text string, separator rune, boundary uint8) {
		if boundary > 0 {
			text = strings.Repeat("x", chunkSize-int(boundary)-1) + "\n" + text
		}
		got, _, failure := readAll(mem, strings.NewReader(text), separator)
		want, err := newPeer(text, separator).ReadAll()
		if err != nil || !hasOneReading(text) {
			return
		}
		require.Nil(t, failure)
		for _, record := range got {
			for i := range record {
				record[i] = strings.ReplaceAll(record[i], "\r\n", "\n") // as the peer does
			}
		}
		require.Equal(t, want, got)
	})
}

func TestWhatThePeerWritesReadsBack(t *testing.T) {
	pieces := []string{"a", "some longer text", ",", ";", `"`, "\n", "\r\n", "\r", " ", "\t", "é", "→", "😀"}
	mem := newMemory(t)
	for seed, separator := range []rune{',', '\t', ' ', '→'} {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		want := make(records, 5000)
		for i := range want {
			for range 2 + random.IntN(5) {
				var field strings.Builder
				for range random.IntN(1 << random.IntN(6)) {
					field.WriteString(pieces[random.IntN(len(pieces))])
				}
				want[i] = append(want[i], field.String())
			}
		}
		var file strings.Builder
		writer := standard.NewWriter(&file)
		writer.Comma = separator
		require.NoError(t, writer.WriteAll(want))
		got, _, failure := readAll(mem, strings.NewReader(file.String()), separator)
		require.Nil(t, failure)
		require.Equal(t, want, got)
	}
}

func BenchmarkReader(b *testing.B) {
	text := strings.Repeat(airport, 10_000)
	b.Run("ebb", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		mem := newMemory(b)
		for b.Loop() {
			for r := openWith(mem, strings.NewReader(text), "data.csv", ','); r.Next(); {
				r.Field(0)
			}
			mem.Reset()
		}
	})
	b.Run("standard", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			peer := newPeer(text, ',')
			peer.ReuseRecord = true
			for err := error(nil); err == nil; {
				_, err = peer.Read()
			}
		}
	})
}
