// Package lexer cuts text into tokens and scripts into statements, and turns a
// byte offset into a place that a person can find.
package lexer

// Token is a stretch of the scanned text. It holds no pointer, so that a long
// statement's tokens cost the collector nothing.
type Token struct {
	Offset, End int // in bytes
	Kind        Kind
	Keyword     Keyword // which one a Word spells, if any
	Flaw        Flaw    // why a token is Invalid
}

// Kind is the class of a token.
type Kind uint8

// The kinds. There are no arrows: whether "<", "-" and ">" draw an edge or
// compute something is for the parser to say.
const (
	EOF Kind = iota
	Invalid
	Word       // a name or a keyword
	QuotedName // `a name`
	Parameter
	Integer
	Float
	String
	Tilde // only in SQL

	Comma
	Colon
	Semicolon
	Dot
	DotDot
	LeftParen
	LeftBracket
	LeftBrace
	RightParen
	RightBracket
	RightBrace
	Plus
	Minus
	Star
	Slash
	Percent
	Caret
	Equal
	NotEqual
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	PlusEqual
	EqualTilde
	Bar
	Ampersand
	Bang
	ColonColon
	BarBar
	Question
	QuestionBar
	QuestionAmpersand
	AtGreater
	LessAt
	HashGreater
	HashGreaterGreater

	KindCount
)

var kindNames = [KindCount]string{
	EOF: "the end of the statement", Invalid: "invalid text", Word: "a name", QuotedName: "a quoted name",
	Parameter: "a parameter", Integer: "an integer", Float: "a float", String: "a string", Tilde: "~",

	Comma: ",", Colon: ":", Semicolon: ";", Dot: ".", DotDot: "..",
	LeftParen: "(", LeftBracket: "[", LeftBrace: "{", RightParen: ")", RightBracket: "]", RightBrace: "}",
	Plus: "+", Minus: "-", Star: "*", Slash: "/", Percent: "%", Caret: "^",
	Equal: "=", NotEqual: "<>", Less: "<", LessOrEqual: "<=", Greater: ">", GreaterOrEqual: ">=",
	PlusEqual: "+=", EqualTilde: "=~", Bar: "|", Ampersand: "&", Bang: "!", ColonColon: "::", BarBar: "||",
	Question: "?", QuestionBar: "?|", QuestionAmpersand: "?&", AtGreater: "@>", LessAt: "<@",
	HashGreater: "#>", HashGreaterGreater: "#>>",
}

// String returns a symbol's text, or describes any other kind in words.
func (k Kind) String() string { return kindNames[k] }

// IsSymbol reports whether k is punctuation or an operator.
func (k Kind) IsSymbol() bool { return k >= Comma }

// Flaw says what is wrong with a token.
type Flaw uint8

// The flaws.
const (
	NoFlaw Flaw = iota
	StrayCharacter
	InvalidUTF8
	MalformedNumber
	UnclosedString
	UnclosedName
	UnclosedComment
	UnknownEscape
	LoneSurrogate
	MalformedUnicodeEscape
)
