package sqlast

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// Decimal is a number that is no 64-bit integer, as written.
type Decimal struct {
	ast.At
	Text string
}

// Column is [table.]name.
type Column struct {
	ast.At
	Table, Name string
}

// Star is [table.]*.
type Star struct {
	ast.At
	Table string
}

// Default is the word DEFAULT, in place of a column's value.
type Default struct{ ast.At }

// Operation is an operator with its operands. Op is a symbol, or one of the words below.
// The forms with NOT, such as NOT LIKE, are a Not of the plain ones.
type Operation struct {
	ast.At
	Op   string
	Args []ast.Expr
}

// The operators that are words.
const (
	And          = "AND"
	Or           = "OR"
	Not          = "NOT"
	IsNull       = "IS NULL"
	IsNotNull    = "IS NOT NULL"
	IsTrue       = "IS TRUE"
	IsFalse      = "IS FALSE"
	DistinctFrom = "IS DISTINCT FROM"
	Between      = "BETWEEN"
	In           = "IN" // the value, then each item of the list
	Like         = "~~" // the text, the pattern, and perhaps the escape
	ILike        = "~~*"
	Row          = "ROW"
	Array        = "ARRAY"
	Subscript    = "[]" // the owner and a position, or the two bounds of a slice, either of which may be nil
)

// Call is a function or an aggregate. Forms such as EXTRACT(year FROM x) become plain calls.
type Call struct {
	ast.At
	Name           string
	Args           []ast.Expr
	Star, Distinct bool
	OrderBy        []SortKey
	Filter         ast.Expr
	Over           *Window // or nil
}

// Cast is CAST(operand AS type), operand::type, or type 'literal'.
type Cast struct {
	ast.At
	Operand ast.Expr
	Type    sqltype.Type
	// Declared is set if it is not written, but is the type that PREPARE gave a parameter.
	Declared bool
}

// Case is CASE. Subject and Else may be nil.
type Case struct {
	ast.At
	Subject, Else ast.Expr
	When, Then    []ast.Expr
}

// Subquery is a query where an expression belongs.
type Subquery struct {
	ast.At
	Kind  SubqueryKind
	Query *Query
}

// SubqueryKind says what a Subquery gives.
type SubqueryKind uint8

// The kinds of subquery.
const (
	Scalar SubqueryKind = iota
	Exists
	ArrayOf
)

// Quantified is left op ANY (right), or ALL. Right is an array, or a scalar *Subquery,
// which here may have many rows. IN with a subquery is = ANY.
type Quantified struct {
	ast.At
	Op          string
	All         bool
	Left, Right ast.Expr
}
