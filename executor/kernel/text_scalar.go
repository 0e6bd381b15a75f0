//go:build !(wasm && goexperiment.simd)

package kernel

// Index is strings.Index.
func Index(text, part string) int { return scalarIndex(text, part) }

// Count is strings.Count.
func Count(text, part string) int { return scalarCount(text, part) }

// Characters is utf8.RuneCountInString.
func Characters(text string) int { return scalarCharacters(text) }

// SwapCase copies a text to out, with the other case for the 26 letters from firstLetter, which is
// 'a' or 'A'. If the text is not all ASCII, it reports false and out is of no use.
func SwapCase(out []byte, text string, firstLetter byte) (isASCII bool) {
	return scalarSwapCase(out, text, firstLetter)
}
