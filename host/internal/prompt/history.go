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

// historyLines joins an entry into one line, so that Up recalls it whole. Where a
// line ends inside a comment or string, that would change its meaning. An entry with a password gives none.
func historyLines(lines []string) []string {
	if holdsPassword(strings.Join(lines, "\n")) {
		return nil
	}
	lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.TrimSpace(line) == "" })
	for n := 1; n < len(lines); n++ {
		if endsOpen(strings.Join(lines[:n], "\n")) { // with the lines before, which tell the language
			return lines
		}
	}
	if len(lines) == 0 {
		return nil
	}
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return []string{strings.Join(lines, " ")}
}

// holdsPassword also looks at each statement alone, since SQL's rules misread the quotes in Cypher that comes before.
func holdsPassword(entry string) bool {
	return lexer.HoldsPassword(entry) || slices.ContainsFunc(lexer.Split(entry), func(s lexer.Statement) bool { return lexer.HoldsPassword(s.Text) })
}

// endsOpen reports whether what follows on the line would be inside a comment or quotes.
func endsOpen(line string) bool {
	statements := lexer.Split(line + ";x")
	return len(statements) == 0 || statements[len(statements)-1].Offset != len(line)+1
}
