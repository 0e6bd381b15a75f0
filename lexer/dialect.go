package lexer

import "strings"

// IsSQL reports whether the statement that text starts with is SQL. It goes by the
// first words, since where a statement ends depends on its language. What the two
// languages share, such as BEGIN, SET and EXECUTE, counts as Cypher.
func IsSQL(text string) bool {
	o := opening{scanner: NewSQLScanner(text)}
	o.advance()
	return o.isSQL()
}

// opening reads the first words of a statement.
type opening struct {
	scanner SQLScanner
	Token
}

func (o *opening) advance() { o.Token = o.scanner.Next() }

// accept skips the current word if it is in a list separated by spaces.
func (o *opening) accept(words string) bool {
	for word := range strings.SplitSeq(words, " ") {
		if o.Kind == Word && strings.EqualFold(o.scanner.s.text[o.Offset:o.End], word) {
			o.advance()
			return true
		}
	}
	return false
}

func (o *opening) acceptName() bool {
	isName := o.Kind == Word || o.Kind == QuotedName
	if isName {
		o.advance()
	}
	return isName
}

// acceptBracket skips a pair of parentheses with all that is between them.
func (o *opening) acceptBracket() bool {
	if o.Kind != LeftParen {
		return false
	}
	for depth := 1; depth > 0 && o.Kind != EOF && o.Kind != Semicolon; {
		o.advance()
		switch o.Kind {
		case LeftParen:
			depth++
		case RightParen:
			depth--
		}
	}
	o.advance()
	return true
}

func (o *opening) isSQL() bool {
	if o.accept("explain") {
		if o.Kind == LeftParen {
			return true
		}
		o.accept("analyze analyse")
		o.accept("verbose")
	} else if o.accept("prepare") && o.acceptName() && (o.Kind == LeftParen || !o.accept("as")) {
		return o.Kind == LeftParen
	}
	for o.Kind == LeftParen {
		o.advance()
	}
	switch {
	case o.accept("match return"):
		return false
	case o.accept("select values table update truncate copy grant revoke alter comment vacuum analyze do declare fetch lock refresh reindex listen notify unlisten discard close analyse"):
		return true
	case o.accept("insert merge"):
		return o.accept("into") && o.Kind != Equal
	case o.accept("delete"):
		return o.accept("from")
	case o.accept("with"):
		return o.isCommonTable()
	case o.accept("load"):
		return o.Kind == String
	case o.accept("set"):
		// These take lists, SQL's strings or more words. Cypher reads the plain SET name = value.
		return o.accept("search_path constraints session local transaction time timezone names schema datestyle application_name") ||
			o.accept("role") && (o.Kind == QuotedName || o.Kind == String || o.Kind == Equal || o.accept("to") && o.Kind != Semicolon && o.Kind != EOF)
	case o.accept("show reset"):
		return o.Kind == QuotedName || o.accept("time session transaction") && o.accept("zone authorization isolation")
	case o.accept("deallocate"):
		o.accept("prepare")
		return o.Kind == QuotedName
	case o.accept("begin start"):
		o.accept("transaction work")
		return o.accept("isolation read")
	case o.accept("create"):
		return o.makesSQLObject()
	case o.accept("drop"):
		return o.accept(sqlObjects) || o.accept("index") && o.dropsSQLIndex()
	}
	return startsPsqlCommand(o.scanner.s.text[o.Offset:])
}

const sqlObjects = "table property extension view materialized schema sequence type domain function procedure aggregate rule"

func (o *opening) isCommonTable() bool {
	if o.accept("recursive") && o.Kind != Word && o.Kind != QuotedName {
		return false
	}
	o.acceptName()
	o.acceptBracket()
	return o.accept("as") && (o.Kind == LeftParen || o.accept("not materialized") && (o.Kind == LeftParen || o.accept("materialized")))
}

func (o *opening) makesSQLObject() bool {
	if o.accept("or") {
		o.accept("replace")
	}
	o.accept("global local")
	o.accept("temp temporary unlogged unique recursive")
	switch {
	case o.accept(sqlObjects):
		return o.Kind != Equal // which would make the word a path's name
	case o.accept("role user"):
		return o.makesSQLRole()
	case o.accept("index policy trigger"):
		// Cypher says FOR before ON, or in its old form, ON :Label.
		for !o.accept("for") {
			if o.accept("on") {
				return o.acceptName()
			} else if !o.acceptName() {
				break
			}
		}
	}
	return false
}

// makesSQLRole follows CREATE ROLE or CREATE USER. With a name alone, the statement is Cypher's.
func (o *opening) makesSQLRole() bool {
	if o.accept("if") {
		o.accept("not")
		o.accept("exists")
	}
	if o.Kind == QuotedName {
		return true
	}
	if o.acceptName() && o.accept("if") {
		o.accept("not")
		o.accept("exists")
	}
	return o.accept("with login encrypted password")
}

// dropsSQLIndex leaves a plain DROP INDEX name, which may mean either language's, to Cypher.
func (o *opening) dropsSQLIndex() bool {
	for o.Kind == Word {
		if o.accept("cascade restrict") {
			return true
		}
		o.advance()
	}
	return o.Kind == QuotedName || o.Kind == Comma || o.Kind == Dot
}
