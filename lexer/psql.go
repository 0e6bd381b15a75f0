package lexer

import "strings"

// A script that was written for psql, as pg_dump's are, has two things besides statements:
// commands that start with a backslash, and the lines of data after COPY ... FROM STDIN.

// startsPsqlCommand tells a command's backslash from that of an escape in Cypher's first word.
func startsPsqlCommand(text string) bool {
	escaped, _ := escapeAt(text)
	return strings.HasPrefix(text, `\`) && escaped < 0
}

// atDumpGuard reports whether a line of pg_dump's starts here that only forbids psql's other commands.
func (s *Scanner) atDumpGuard() bool {
	rest := s.text[s.pos:]
	return strings.HasPrefix(rest, `\restrict `) || strings.HasPrefix(rest, `\unrestrict `)
}

// Copy is a COPY ... FROM STDIN at the start of a script.
type Copy struct {
	// Statement runs up to its semicolon.
	Statement string
	// Data is the lines that follow, without the \. that ends them.
	Data string
	// End is the offset after that \., or 0 if the script has none.
	End int
}

// CutCopy parts a COPY ... FROM STDIN from its data. It reports false for any other statement,
// and for one with no semicolon at the end of its line.
func CutCopy(script string) (c Copy, found bool) {
	o := opening{scanner: NewSQLScanner(script)}
	o.advance()
	if !o.accept("copy") || o.Kind == LeftParen {
		return c, false
	}
	for o.Kind != Semicolon && o.Kind != EOF {
		if o.accept("from") {
			found = o.accept("stdin")
		} else {
			o.advance()
		}
	}
	rest := strings.TrimLeft(script[o.End:], " \t")
	if !found || o.Kind == EOF || !startsLine(rest) && !strings.HasPrefix(rest, "--") {
		return c, false
	}
	o.scanner.s.skipLine()
	data := strings.TrimPrefix(strings.TrimPrefix(script[o.scanner.s.pos:], "\r"), "\n")
	c = Copy{Statement: script[:o.Offset], Data: data}
	for at := 0; ; at++ {
		length := strings.Index(data[at:], `\.`)
		if length < 0 {
			return c, true
		}
		at += length
		if (at == 0 || startsLine(data[at-1:])) && startsLine(data[at+2:]) {
			c.Data, c.End = data[:at], len(script)-len(data)+at+2
			return c, true
		}
	}
}

// startsLine reports whether a text is empty, or starts with a line's end.
func startsLine(text string) bool { return text == "" || text[0] == '\n' || text[0] == '\r' }

// HasData is false if only blanks follow the statement, as when a client is to send the data.
func (c Copy) HasData() bool { return c.End > 0 || strings.TrimSpace(c.Data) != "" }

// skipPsql skips a command of psql's, or a COPY with its data, and returns where its text ends.
func (s *Scanner) skipPsql() (end int, terminated, found bool) {
	if startsPsqlCommand(s.text[s.pos:]) {
		s.skipLine()
		return s.pos, true, true
	}
	start := s.pos
	c, found := CutCopy(s.text[start:])
	switch {
	case !found:
		return 0, false, false
	case c.End > 0:
		s.pos += c.End
		return s.pos, true, true
	case c.HasData():
		s.pos = len(s.text)
		return s.pos, false, true
	}
	end, _ = (&SQLScanner{*s}).finishStatement(true)
	s.pos = len(s.text)
	return end, false, true
}
