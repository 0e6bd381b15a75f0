package lexer

// Statement is one statement of a script.
type Statement struct {
	// Text runs from the first token to the last, without the semicolon. That of a
	// COPY FROM STDIN goes on over its data, and has the \. which ends that.
	Text string
	// Offset, Line and Column say where Text starts in the script, as Locate would.
	Offset, Line, Column int
	// Terminated reports whether it has its end. Only the last may lack one.
	Terminated bool
}

// Place turns a line and a column of the statement into those of its script. Line 0 stands for the statement's start.
func (s Statement) Place(line, column int) (scriptLine, scriptColumn int) {
	if line > 1 {
		return s.Line + line - 1, column
	}
	return s.Line, s.Column + max(column, 1) - 1
}

// Split cuts a script at the semicolons outside strings, comments and quoted names,
// by the rules of each statement's language, and drops empty statements. It never
// fails: an unclosed string, name or comment runs to the end, unterminated, so that
// a shell knows to read more.
func Split(script string) []Statement {
	var statements []Statement
	scanner, at := SQLScanner{Scanner{text: script}}, startOf(script)
	for scanner.s.skipPreamble(); scanner.s.pos < len(script); scanner.s.skipPreamble() {
		start := scanner.s.pos
		end, terminated, found := scanner.s.skipPsql()
		if !found {
			end, terminated = scanner.finishStatement(IsSQL(script[start:]))
		}
		if end > start {
			at.advance(script, start)
			statements = append(statements, Statement{
				Text: script[start:end], Offset: start, Line: at.line, Column: at.column, Terminated: terminated,
			})
		}
	}
	return statements
}

// finishStatement skips a statement and its semicolon, and returns the end of its last token.
func (q *SQLScanner) finishStatement(isSQL bool) (end int, terminated bool) {
	next := q.s.Next
	if isSQL {
		next = q.Next
	}
	for {
		end = q.s.pos
		if kind := next().Kind; kind == Semicolon || kind == EOF {
			return end, kind == Semicolon
		}
	}
}
