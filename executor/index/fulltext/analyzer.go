package fulltext

import (
	"unicode"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/ctx"
)

// Analyzer says how a text becomes terms.
type Analyzer uint8

// The analyzers.
const (
	standardNoStopWords Analyzer = iota
	standard
	standardFolding
	english
	cjk
	whitespace
	keyword
)

// Analyzers has the name and a description of each Analyzer, the default first. The names are Neo4j's.
var Analyzers = [...]struct{ Name, Description string }{
	{"standard-no-stop-words", "Words, with their case folded."},
	{"standard", "Words, with their case folded, but for English stop words."},
	{"standard-folding", "As standard, and Latin letters lose their accents."},
	{"english", "As standard, and words are cut to their English stems."},
	{"cjk", "As standard, but Chinese, Japanese and Korean go by overlapping pairs of characters."},
	{"whitespace", "Whatever is between spaces, as it is."},
	{"keyword", "The whole text, as it is."},
}

// StopWords are those that Lucene's English analyzers leave out.
var StopWords = [...]string{
	"a", "an", "and", "are", "as", "at", "be", "but", "by", "for", "if", "in", "into", "is", "it", "no", "not",
	"of", "on", "or", "such", "that", "the", "their", "then", "there", "these", "they", "this", "to", "was", "will", "with",
}

// HasStopWords reports whether the analyzer leaves them out.
func (a Analyzer) HasStopWords() bool { return a >= standard && a <= cjk }

func isStopWord(word []byte) bool {
	for i := 0; len(word) <= len("their") && i < len(StopWords) && StopWords[i][0] <= word[0]; i++ {
		if StopWords[i] == string(word) {
			return true
		}
	}
	return false
}

// class is a character's part in the word breaks of Unicode's Annex 29.
type class uint8

const (
	breaking class = iota
	letter
	digit
	connector // as _ is
	katakana
	hangul
	alone // an ideograph or a hiragana, each of which is a word
	emoji
	mark
	invisible
)

func classOf(r rune) class {
	switch {
	case uint32(r|0x20)-'a' < 26:
		return letter
	case uint32(r)-'0' < 10:
		return digit
	case r == '_':
		return connector
	case r < utf8.RuneSelf:
		return breaking
	case r == 0xAD, r >= 0x200C && r <= 0x200F, r == 0x2060, r == 0xFEFF, r >= 0xFE00 && r <= 0xFE0F, r >= 0x1F3FB && r <= 0x1F3FF:
		return invisible
	case r >= 0x2600 && r <= 0x27BF, r >= 0x1F300 && r <= 0x1FAFF:
		return emoji
	case unicode.IsDigit(r):
		return digit
	case unicode.IsMark(r):
		return mark
	case !unicode.IsLetter(r) && !unicode.Is(unicode.Nl, r):
		return breaking
	case r >= 0x30A1 && r <= 0x30FF, r >= 0x31F0 && r <= 0x31FF, r >= 0xFF66 && r <= 0xFF9F:
		return katakana
	case r >= 0xAC00 && r <= 0xD7FF, r >= 0x1100 && r <= 0x11FF:
		return hangul
	case r >= 0x3005 && r <= 0x309F, r >= 0x3400 && r <= 0x9FFF, r >= 0xF900 && r <= 0xFAFF, r >= 0x20000:
		return alone
	default:
		return letter
	}
}

func (c class) isCJK() bool { return c >= katakana && c <= alone }

// continues reports whether a word goes on from one class of character to another.
func (c class) continues(next class) bool {
	if c == katakana || c == hangul {
		return next == c
	}
	return c <= connector && next >= letter && next <= connector
}

// joins reports whether a punctuation mark keeps a word whole between two characters of one class, as in don't and 1,000.5.
func joins(r rune, around class) bool {
	return (around == letter || around == digit) && (r == '.' || r == '\'' || r == '’') || around == digit && r == ',' || around == letter && r == '·'
}

// unaccented has a plain letter, or a dot, for each character from à to ſ.
const unaccented = "aaaaaa.ceeeeiiiidnooooo.ouuuuy.y" +
	"aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiii..jjkkklllllll" + "lllnnnnnnnnnoooooo..rrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs"

// fold appends a character in the form that is searched for.
func (a Analyzer) fold(term []byte, r rune) []byte {
	if a >= whitespace {
		return utf8.AppendRune(term, r)
	}
	switch {
	case r >= 0xFF01 && r <= 0xFF5E: // the full-width forms of ASCII
		r = unicode.ToLower(r - 0xFF01 + '!')
	case r == '’':
		r = '\''
	case r != 'ı':
		r = unicode.ToLower(unicode.ToUpper(r))
	}
	switch {
	case r == 'ß':
		return append(term, "ss"...)
	case a != standardFolding:
	case r >= 0x300 && r <= 0x36F:
		return term
	case r == 'æ':
		return append(term, "ae"...)
	case r == 'œ':
		return append(term, "oe"...)
	case r >= 'à' && r <= 'ſ' && unaccented[r-'à'] != '.':
		r = rune(unaccented[r-'à'])
	case r == 'ș', r == 'ț':
		r = rune("st"[(r-'ș')/2])
	}
	return utf8.AppendRune(term, r)
}

// maxTerm is the bytes after which a word is cut in two.
const maxTerm = 255

// tokenizer gives a text's terms.
type tokenizer struct {
	Analyzer
	rest   string
	buffer []byte
	// term is good until the next. Its position counts the stop words too.
	term     string
	position uint32
	// isPaired is whether the next character has been the second of a pair.
	isPaired bool
}

func newTokenizer(a Analyzer, mem *ctx.Context) tokenizer {
	return tokenizer{Analyzer: a, buffer: ctx.Make[byte](mem, maxTerm+2*utf8.UTFMax)[:0]}
}

func (t *tokenizer) next() bool {
	for t.rest != "" {
		if t.Analyzer >= whitespace {
			return t.nextVerbatim()
		}
		word := t.word()
		if len(word) == 0 {
			continue
		}
		t.position++
		if n := len(word) - 2; t.Analyzer == english && n > 0 && string(word[n:]) == "'s" {
			word = word[:n]
		}
		if t.HasStopWords() && isStopWord(word) {
			continue
		}
		if t.Analyzer == english {
			word = stem(word)
		}
		t.term = ctx.String(ctx.AddressOf(word), len(word))
		return true
	}
	return false
}

func (t *tokenizer) nextVerbatim() bool {
	start, end := 0, len(t.rest)
	for at, r := range t.rest {
		if t.Analyzer == keyword || !unicode.IsSpace(r) {
			continue
		}
		if at > start {
			end = at
			break
		}
		start = at + utf8.RuneLen(r)
	}
	t.term, t.rest = t.rest[start:end], t.rest[end:]
	t.position++
	return t.term != ""
}

// word takes at least a character, and returns the word that starts there, if one does.
func (t *tokenizer) word() []byte {
	word, text, last, at, hasSubstance := t.buffer, t.rest, breaking, 0, false
	for at < len(text) && len(word) < maxTerm {
		if c := text[at]; (c|0x20)-'a' < 26 && last <= connector {
			word, last, hasSubstance = append(word, c|0x20), letter, true
			at++
			continue
		} else if c == ' ' {
			at++
			break
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		class := classOf(r)
		switch {
		case last == breaking && (class == breaking || class >= mark):
			t.rest = text[size:]
			return nil
		case last == breaking && t.Analyzer == cjk && class.isCJK():
			return t.pair(r, size)
		case class >= mark:
		case last == breaking || last.continues(class):
			last, hasSubstance = class, hasSubstance || class != connector
		default:
			if following, _ := utf8.DecodeRuneInString(text[at+size:]); !joins(r, last) || classOf(following) != last {
				text = text[:at]
				continue
			}
		}
		if class != invisible {
			word = t.fold(word, r)
		}
		at += size
	}
	t.rest = t.rest[at:]
	if !hasSubstance {
		return nil
	}
	return word
}

// pair takes one character, and returns it with the next. The last of a run is a term only if it is the first too.
func (t *tokenizer) pair(first rune, size int) []byte {
	t.rest = t.rest[size:]
	word, wasPaired := utf8.AppendRune(t.buffer, first), t.isPaired
	second, _ := utf8.DecodeRuneInString(t.rest)
	t.isPaired = classOf(second).isCJK()
	switch {
	case t.isPaired:
		return utf8.AppendRune(word, second)
	case wasPaired:
		return nil
	default:
		return word
	}
}
