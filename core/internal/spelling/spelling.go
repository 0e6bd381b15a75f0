// Package spelling guesses what a mistyped word was meant to be.
package spelling

import "strings"

// longestWord bounds the work, which grows with the square of a word's length.
const longestWord = 128

// Closest returns the candidate that word most likely misspells, the first among
// equals, if any is near enough. Letter case does not count.
func Closest(word string, candidates []string) (string, bool) {
	if len(word) > longestWord {
		return "", false
	}
	typed := []rune(strings.ToLower(word))
	// One slip for each three letters: any two short words are near each other.
	allowed := min(len(typed)/3, 2)
	best, found := "", false
	for _, candidate := range candidates {
		if len(candidate) > longestWord {
			continue
		}
		meant := []rune(strings.ToLower(candidate))
		if max(len(typed)-len(meant), len(meant)-len(typed)) > allowed {
			continue
		}
		if d := distance(typed, meant); d <= allowed {
			best, found, allowed = candidate, true, d-1
		}
	}
	return best, found
}

// Hint returns "; did you mean X?" to end an error's message, or nothing.
func Hint(word string, candidates []string) string {
	if meant, ok := Closest(word, candidates); ok {
		return "; did you mean " + meant + "?"
	}
	return ""
}

// distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b.
func distance(a, b []rune) int {
	width := len(b) + 1
	rows := make([]int, 3*width)
	older, previous, current := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range previous {
		previous[j] = j
	}
	for i := range a {
		current[0] = i + 1
		for j := range b {
			replace := previous[j]
			if a[i] != b[j] {
				replace++
			}
			current[j+1] = min(replace, previous[j+1]+1, current[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				current[j+1] = min(current[j+1], older[j-1]+1)
			}
		}
		older, previous, current = previous, current, older
	}
	return previous[len(b)]
}
