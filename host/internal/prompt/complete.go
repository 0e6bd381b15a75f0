package prompt

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/host/internal/render"
	"github.com/ebbgraph/ebb/lexer"
)

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// complete takes the line up to the cursor, and returns what stays of it and the
// words that may follow that.
func complete(typed string, names func() []wire.Name) (head string, words []string) {
	head = strings.TrimRightFunc(typed, inWord)
	word := typed[len(head):]
	qualifier := head[len(strings.TrimRightFunc(head, func(r rune) bool { return inWord(r) || r == '.' })):]
	afterColon := strings.HasSuffix(head, ":")
	if endsOpen(typed) || word == "" && qualifier == "" && !afterColon {
		// Most likely a pasted tab. The editor cannot show one, so it becomes a space.
		return typed, []string{" "}
	}
	for _, name := range names() {
		var fits bool
		text := name.Name
		switch name.Kind {
		case "label", "type":
			text, fits = quoteName(text), afterColon
		case "property":
			text, fits = quoteName(text), qualifier != "" || !afterColon && inMap(head)
		default:
			text, fits = cutPrefixFold(text, qualifier)
			fits = fits && !afterColon
		}
		if _, matches := cutPrefixFold(strings.TrimPrefix(text, "`"), word); fits && matches && render.Printable(text) == text {
			words = append(words, text)
		}
	}
	slices.Sort(words)
	return head, keepTyped(slices.Compact(words), word)
}

// keepTyped guards against the editor, which replaces the typed word with what the
// choices have in common, and so would erase "co" for COUNT and collect.
func keepTyped(words []string, typed string) []string {
	if len(words) < 2 {
		return words
	}
	exact := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.HasPrefix(word, typed) })
	if len(exact) > 0 {
		return exact
	}
	for i, word := range words {
		if rest, ok := cutPrefixFold(word, typed); ok {
			words[i] = typed + rest
		}
	}
	return words
}

// endsOpen reports whether what follows on the line would be inside a comment or quotes.
func endsOpen(line string) bool {
	statements := lexer.Split(line + ";x")
	return len(statements) == 0 || statements[len(statements)-1].Offset != len(line)+1
}

func inMap(head string) bool {
	return strings.LastIndexByte(head, '{') > strings.LastIndexByte(head, '}')
}

func cutPrefixFold(text, prefix string) (rest string, ok bool) {
	if len(text) < len(prefix) || !strings.EqualFold(text[:len(prefix)], prefix) {
		return text, false
	}
	return text[len(prefix):], true
}

// quoteName makes a user's name one token, whatever it holds.
func quoteName(name string) string {
	if name != "" && strings.TrimFunc(name, inWord) == "" && strings.IndexFunc(name, unicode.IsDigit) != 0 {
		return name
	}
	return lexer.QuoteName(name)
}
