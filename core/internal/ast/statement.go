// Package ast is the syntax tree: what a statement says, before any name in it
// is looked up. Every Offset is in bytes from the start of the statement's text.
package ast

// Statement is a pointer to one of the types in this file.
type Statement interface{ statement() }

// Query is clauses in order, or a union of several such branches.
type Query struct {
	Offset   int
	Branches []Branch
	// Next is the query after NEXT, whose variables are the columns of this one. It may be nil.
	Next  *Query
	Graph GraphRef
	// SQL, in place of Branches, is a SELECT, an INSERT or their like from package sqlast.
	SQL Statement
}

// GraphRef is what USE names at the start of a statement. Without a USE, its Text is empty.
type GraphRef struct {
	Name
	// NameFrom, if not nil, gives the name when the statement runs. Text is then that expression's.
	NameFrom Expr
}

// SQL is embedded in the statements of package sqlast.
type SQL struct{}

func (SQL) statement() {}

// Branch is one side of a union, or the whole of a query that has none.
type Branch struct {
	Offset  int  // of the UNION before it, if there is one
	All     bool // that is a UNION ALL
	Clauses []Clause
}

// Explain is EXPLAIN [ANALYZE] or PROFILE of a Query, or of an Execute.
type Explain struct {
	Offset  int
	Analyze bool
	// Profile, with Analyze, gives the query's own rows in place of the lines of its plan.
	Profile bool
	Query   *Query
	Execute *Execute
}

// SetSetting is SET name = value. A setting's name is always in lower case.
type SetSetting struct {
	Offset      int
	Name, Value string
	// Local is set if the change is to end with the transaction.
	Local bool
}

// ShowSetting is SHOW name, or SHOW ALL if Name is empty.
type ShowSetting struct {
	Offset int
	Name   string
}

// ResetSetting is RESET name, or RESET ALL if Name is empty.
type ResetSetting struct {
	Offset int
	Name   string
	Local  bool
}

// CreateGraph is CREATE GRAPH name [IF NOT EXISTS].
type CreateGraph struct {
	Offset      int
	Name        string
	IfNotExists bool
}

// DropGraph is DROP GRAPH name [IF EXISTS].
type DropGraph struct {
	Offset   int
	Name     string
	IfExists bool
}

// UseGraph is USE name.
type UseGraph struct {
	Offset int
	Name   string
}

// ShowGraphs is SHOW GRAPHS.
type ShowGraphs struct{ Offset int }

func (*Query) statement()        {}
func (*Explain) statement()      {}
func (*SetSetting) statement()   {}
func (*ShowSetting) statement()  {}
func (*ResetSetting) statement() {}
func (*CreateGraph) statement()  {}
func (*DropGraph) statement()    {}
func (*UseGraph) statement()     {}
func (*ShowGraphs) statement()   {}
