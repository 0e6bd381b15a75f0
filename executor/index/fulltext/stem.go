package fulltext

import "strings"

// This is the algorithm of M. F. Porter, "An algorithm for suffix stripping" (1980), with his later rules for -bli and -logi.

// A step's rules each have a suffix and what replaces it. Only the first that fits is tried.
var (
	doubleSuffixes = []string{
		"ational", "ate", "tional", "tion", "enci", "ence", "anci", "ance", "izer", "ize", "bli", "ble", "alli", "al", "entli", "ent",
		"eli", "e", "ousli", "ous", "ization", "ize", "ation", "ate", "ator", "ate", "alism", "al", "iveness", "ive", "fulness", "ful",
		"ousness", "ous", "aliti", "al", "iviti", "ive", "biliti", "ble", "logi", "log",
	}
	derivations = []string{"icate", "ic", "ative", "", "alize", "al", "iciti", "ic", "ical", "ic", "ful", "", "ness", ""}
	endings     = []string{
		"al", "", "ance", "", "ence", "", "er", "", "ic", "", "able", "", "ible", "", "ant", "", "ement", "", "ment", "", "ent", "",
		"ou", "", "ism", "", "ate", "", "iti", "", "ous", "", "ive", "", "ize", "",
	}
)

// stem cuts a word in lower case, in place.
func stem(word []byte) []byte {
	if len(word) < 3 {
		return word
	}
	word = withoutInflection(word)
	if n := len(word) - 1; word[n] == 'y' && hasVowel(word[:n]) {
		word[n] = 'i'
	}
	word = replaceSuffix(replaceSuffix(word, doubleSuffixes, 1), derivations, 1)
	if !endsIn(word, "sion") && !endsIn(word, "tion") {
		word = replaceSuffix(word, endings, 2)
	} else if root := word[:len(word)-3]; measure(root) > 1 {
		word = root
	}
	if root := word[:len(word)-1]; endsIn(word, "e") && (measure(root) > 1 || measure(root) == 1 && !endsShort(root)) {
		word = root
	}
	if endsIn(word, "ll") && measure(word) > 1 {
		word = word[:len(word)-1]
	}
	return word
}

func withoutInflection(word []byte) []byte {
	switch {
	case endsIn(word, "sses"), endsIn(word, "ies"):
		word = word[:len(word)-2]
	case endsIn(word, "s") && !endsIn(word, "ss"):
		word = word[:len(word)-1]
	}
	var root []byte
	switch {
	case endsIn(word, "eed"):
		return replaceSuffix(word, []string{"eed", "ee"}, 1)
	case endsIn(word, "ed"):
		root = word[:len(word)-2]
	case endsIn(word, "ing"):
		root = word[:len(word)-3]
	}
	switch last := len(root) - 1; {
	case !hasVowel(root):
		return word
	case endsIn(root, "at"), endsIn(root, "bl"), endsIn(root, "iz"), measure(root) == 1 && endsShort(root):
		return append(root, 'e')
	case last > 0 && root[last] == root[last-1] && strings.IndexByte("bcdfghjkmnpqrtvwx", root[last]) >= 0:
		return root[:last]
	default:
		return root
	}
}

func replaceSuffix(word []byte, rules []string, leastMeasure int) []byte {
	for i := 0; i < len(rules); i += 2 {
		if !endsIn(word, rules[i]) {
			continue
		}
		if root := word[:len(word)-len(rules[i])]; measure(root) >= leastMeasure {
			return append(root, rules[i+1]...)
		}
		break
	}
	return word
}

func endsIn(word []byte, suffix string) bool {
	at := len(word) - len(suffix)
	return at >= 0 && word[at] == suffix[0] && string(word[at:]) == suffix
}

func isVowel(word []byte, i int) bool {
	switch word[i] {
	case 'a', 'e', 'i', 'o', 'u':
		return true
	case 'y':
		return i > 0 && !isVowel(word, i-1)
	default:
		return false
	}
}

func hasVowel(word []byte) bool {
	return len(word) > 0 && (measure(word) > 0 || isVowel(word, len(word)-1))
}

// measure counts the places where a consonant follows a vowel.
func measure(word []byte) (count int) {
	wasVowel := false
	for i, c := range word {
		// isVowel would go back through a whole run of y for each of them.
		vowel := c == 'y' && i > 0 && !wasVowel || c != 'y' && isVowel(word, i)
		if wasVowel && !vowel {
			count++
		}
		wasVowel = vowel
	}
	return count
}

// endsShort reports whether a word ends as hop does, and not as snow, box or tray.
func endsShort(word []byte) bool {
	n := len(word)
	return n >= 3 && !isVowel(word, n-3) && isVowel(word, n-2) && !isVowel(word, n-1) && word[n-1]-'w' > 2
}
