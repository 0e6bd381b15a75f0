package prompt

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/peterh/liner"

	"github.com/ebbgraph/ebb/lexer"
)

// history is the path of the history file, or empty for none. A shell works without
// one, so its errors are not reported.
type history string

func findHistory() history {
	if path, ok := os.LookupEnv("EBB_HISTORY"); ok {
		return history(path)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return history(filepath.Join(home, ".ebb_history"))
}

func (h history) load() []string {
	content, err := os.ReadFile(string(h))
	if err != nil {
		return nil
	}
	lines := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' || r == '\r' })
	if len(lines) > 2*liner.HistoryLimit {
		lines = lines[len(lines)-liner.HistoryLimit:]
		_ = os.WriteFile(string(h), []byte(strings.Join(lines, "\n")+"\n"), 0o600)
	}
	return slices.DeleteFunc(lines, func(line string) bool { return strings.ContainsFunc(line, unicode.IsControl) })
}

// add appends at once, so that shells side by side lose nothing of each other's.
func (h history) add(line string) {
	if file, err := os.OpenFile(string(h), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString(line + "\n")
		_ = file.Close()
	}
}

// historyLines joins an entry into one line, so that Up recalls it whole, unless that would change
// its meaning, as where a line ends with a comment or inside a string. An entry with a password gives none.
func historyLines(lines []string) []string {
	entry := strings.Join(lines, "\n")
	if holdsPassword(entry) {
		return nil
	}
	var filled, trimmed []string
	for _, line := range lines {
		if text := strings.TrimSpace(line); text != "" {
			filled, trimmed = append(filled, line), append(trimmed, text)
		}
	}
	if joined := strings.Join(trimmed, " "); joined != "" && slices.Equal(tokens(joined), tokens(entry)) {
		return []string{joined}
	}
	return filled
}

// tokens lists those of a script, by the rules of each statement's language, with a semicolon after each statement that has its end.
func tokens(script string) (texts []string) {
	for _, statement := range lexer.Split(script) {
		next := new(lexer.NewScanner(statement.Text)).Next
		if lexer.IsSQL(statement.Text) {
			next = new(lexer.NewSQLScanner(statement.Text)).Next
		}
		for token := next(); token.Kind != lexer.EOF; token = next() {
			texts = append(texts, statement.Text[token.Offset:token.End])
		}
		if statement.Terminated {
			texts = append(texts, ";")
		}
	}
	return texts
}

// holdsPassword also looks at each statement alone, since SQL's rules misread the quotes in Cypher that comes before.
func holdsPassword(entry string) bool {
	return lexer.HoldsPassword(entry) || slices.ContainsFunc(lexer.Split(entry), func(s lexer.Statement) bool { return lexer.HoldsPassword(s.Text) })
}
