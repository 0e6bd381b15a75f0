//go:build wasm && goexperiment.simd

package kernel

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// eachText gives texts of every length around a few vectors, from alphabets small enough for near misses.
func eachText(yield func(text string, random *rand.Rand) bool) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{"a", "ab", "aaaaaaab", "@AZ[`az{ \x00\x7f", "aaaaaaaaaaaaaaaaaaaaaZé𝄞"} {
		letters := strings.Split(alphabet, "")
		for length := range 100 {
			for range 20 {
				var text strings.Builder
				for range length {
					text.WriteString(letters[random.IntN(len(letters))])
				}
				if !yield(text.String(), random) {
					return
				}
			}
		}
	}
}

func TestSearchesAgreeWithTheirTwins(t *testing.T) {
	for text, random := range eachText {
		from := random.IntN(len(text) + 1)
		part := text[from : from+random.IntN(len(text)-from+1)]
		for _, part := range []string{part, part + "b", "b" + part, part[:min(len(part), 1)], part[:min(len(part), 3)], part + "c" + part, text + "a"} {
			if got, want := Index(text, part), scalarIndex(text, part); got != want {
				t.Fatalf("Index(%q, %q) = %d, not %d", text, part, got, want)
			}
			if got, want := Count(text, part), scalarCount(text, part); got != want {
				t.Fatalf("Count(%q, %q) = %d, not %d", text, part, got, want)
			}
		}
	}
}

func TestIndexGoesOnAfterManyNearMisses(t *testing.T) {
	run := strings.Repeat("a", 5000)
	part := run[:300] + "b" + run[:300]
	if got := Index(run+part+run, part); got != len(run) {
		t.Fatalf("found at %d, not %d", got, len(run))
	}
	if got := Index(run, part); got != -1 {
		t.Fatalf("found at %d what is not there", got)
	}
}

func TestCharactersAndCaseAgreeWithTheirTwins(t *testing.T) {
	for text := range eachText {
		if got, want := Characters(text), scalarCharacters(text); got != want {
			t.Fatalf("Characters(%q) = %d, not %d", text, got, want)
		}
		for _, first := range []byte("aA") {
			got, want := make([]byte, len(text)+1), make([]byte, len(text)+1)
			isASCII := scalarSwapCase(want, text, first)
			if SwapCase(got, text, first) != isASCII || isASCII && string(got) != string(want) {
				t.Fatalf("SwapCase(%q, %c) = %q, not %q", text, first, got, want)
			}
		}
	}
}

// counted keeps a result from being optimised away.
var counted int

func BenchmarkText(b *testing.B) {
	const line = "Bolan tidy rivers run down past a bank of alders. "
	for size, text := range map[string]string{"12B": line[:12], "50B": line, "5kB": strings.Repeat(line, 100)} {
		out := make([]byte, len(text))
		for name, twins := range map[string][2]func(){
			"Index":      {func() { Index(text, "bade") }, func() { scalarIndex(text, "bade") }},
			"Count":      {func() { Count(text, " ") }, func() { scalarCount(text, " ") }},
			"Characters": {func() { counted = Characters(text) }, func() { counted = scalarCharacters(text) }},
			"SwapCase":   {func() { SwapCase(out, text, 'A') }, func() { scalarSwapCase(out, text, 'A') }},
		} {
			for i, twin := range []string{"SIMD", "scalar"} {
				b.Run(name+"/"+size+"/"+twin, func(b *testing.B) {
					for b.Loop() {
						twins[i]()
					}
				})
			}
		}
	}
}
