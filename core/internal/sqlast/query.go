// Package sqlast is SQL's syntax tree. Names are as they will be looked up: folded
// to lower case unless they were quoted. Literals, parameters and names are package ast's.
package sqlast

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// Query is anything that gives rows, with its ORDER BY and LIMIT.
type Query struct {
	ast.SQL
	ast.At
	With        []CommonTable
	Body        Body
	OrderBy     []SortKey
	Limit, Skip ast.Expr
	// WithTies keeps the peers of the last row too.
	WithTies bool
}

// Body is a *Select, a *Values, a *SetOperation, or a *Query that was in parentheses.
type Body interface{ Offset() int }

// SortKey is one key of an ORDER BY.
type SortKey struct {
	Value                  ast.Expr
	Descending, NullsFirst bool
}

// Select is SELECT up to its ORDER BY.
type Select struct {
	ast.At
	Distinct      bool
	DistinctOn    []ast.Expr
	Items         []Item
	From          []FromItem
	Where, Having ast.Expr
	GroupBy       []ast.Expr
	// GroupingSets has positions in GroupBy for each set. It is nil for a plain GROUP BY.
	GroupingSets [][]int
	Windows      []*Window
}

// Item is one item of a SELECT or a RETURNING. Its Value may be a *Star.
type Item struct {
	Value ast.Expr
	Alias string
}

// Values is VALUES (...), (...).
type Values struct {
	ast.At
	Rows [][]ast.Expr
}

// SetOperation joins two bodies, or for a UNION, any number.
type SetOperation struct {
	ast.At
	Keyword  string // UNION, INTERSECT or EXCEPT
	All      bool
	Operands []Body
}

// FromItem is a *Table, a *Join, or an *Aliased.
type FromItem interface{ Offset() int }

// Alias renames a FROM item, and perhaps its first columns. Any part may be empty.
type Alias struct {
	Name    ast.Name
	Columns []ast.Name
	// Types has one for each of Columns if they are declared, as a function's may be.
	Types []sqltype.Type
}

// Table is the name of a table or a common table.
type Table struct {
	ast.At
	// Schema is empty unless it is written.
	Schema string
	Name   string
	Alias  Alias
	// Start and End are the offsets around the name in a FROM, or with IsQuery, around TABLE name.
	Start, End int
	IsQuery    bool
	// Common is the common table that the name stands for, or nil.
	Common *CommonTable
}

// Aliased is any other source of rows: a *Query, a *Call, a *Join in parentheses, or a graph's.
type Aliased struct {
	ast.At
	Source  FromItem
	Lateral bool
	Alias   Alias
	// WithOrdinality numbers the rows of a *Call.
	WithOrdinality bool
}

// Join is two FROM items joined. A cross join is an inner one with no condition.
type Join struct {
	ast.At
	Kind        JoinKind
	Left, Right FromItem
	On          ast.Expr
	Using       []ast.Name
	Natural     bool
}

// JoinKind says which side's rows stay when they have no partner.
type JoinKind uint8

// The kinds of join.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	RightJoin
	FullJoin
)

// Write is what INSERT, UPDATE and DELETE have in common.
type Write struct {
	ast.SQL
	ast.At
	With      []CommonTable
	Table     *Table
	Returning []Item
}

// Insert is INSERT. Source is nil for DEFAULT VALUES.
type Insert struct {
	Write
	Columns    []ast.Name
	Overriding bool // the system's value of an identity column
	Source     *Query
	OnConflict *OnConflict
}

// OnConflict is ON CONFLICT DO UPDATE, or without Set, DO NOTHING.
type OnConflict struct {
	ast.At
	Columns    []ast.Name
	Constraint ast.Name
	Set        []Assignment
	Where      ast.Expr
}

// Assignment is column = value.
type Assignment struct {
	Column ast.Name
	Value  ast.Expr
}

// Update is UPDATE.
type Update struct {
	Write
	Set   []Assignment
	From  []FromItem
	Where ast.Expr
}

// Delete is DELETE.
type Delete struct {
	Write
	Using []FromItem
	Where ast.Expr
}
