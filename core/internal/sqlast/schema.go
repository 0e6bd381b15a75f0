package sqlast

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// CreateTable is CREATE TABLE, with its columns or AS a query.
type CreateTable struct {
	ast.SQL
	Name        ast.Name
	IfNotExists bool
	Columns     []ColumnDefinition // with As, only their names
	Constraints []Constraint       // those written beside a column too
	As          *Query
}

// Stored is an expression that the catalog keeps, with its text. The zero Stored is none.
type Stored struct {
	Expr ast.Expr
	Text string
}

// ColumnDefinition declares a column.
type ColumnDefinition struct {
	Name    ast.Name
	Type    sqltype.Type
	NotNull bool
	Default Stored
	// Generated is the expression that always gives the column its value.
	Generated Stored
	Identity  Identity
	// Sequence is set for an identity column, and for a serial one, which has no Identity.
	Sequence *SequenceOptions
}

// Identity says whether a sequence numbers a column's rows.
type Identity uint8

// The sorts of identity.
const (
	NoIdentity Identity = iota
	ByDefault
	Always
)

// Constraint declares a key, a foreign key or a check. Its name may be empty.
type Constraint struct {
	Name    ast.Name
	Kind    ConstraintKind
	Columns []ast.Name
	Check   Stored

	Parent             ast.Name
	ParentColumns      []ast.Name
	OnDelete, OnUpdate Action
	Deferred           bool
}

// ConstraintKind is which of those it is.
type ConstraintKind uint8

// The kinds of constraint.
const (
	PrimaryKey ConstraintKind = iota
	Unique
	Check
	ForeignKey
)

// Action is what becomes of the rows that refer to one which goes, or changes its key.
type Action uint8

// The actions.
const (
	NoAction Action = iota
	Restrict
	Cascade
	SetNull
	SetDefault
)

// ActionWords has each action as it is written.
var ActionWords = [...]string{"NO ACTION", "RESTRICT", "CASCADE", "SET NULL", "SET DEFAULT"}

// AlterTable is ALTER TABLE.
type AlterTable struct {
	ast.SQL
	Name     ast.Name
	IfExists bool
	Changes  []Change
}

// Change is one action of an ALTER TABLE.
type Change struct {
	Kind ChangeKind
	// Column has at least the name of the column or the constraint concerned.
	Column      ColumnDefinition
	Constraints []Constraint // to add
	Using       ast.Expr     // gives the values for a new type, or is nil
	// Guarded is IF EXISTS or IF NOT EXISTS.
	Guarded, Cascade bool
}

// ChangeKind is what a Change does.
type ChangeKind uint8

// The kinds of change.
const (
	AddColumn ChangeKind = iota
	DropColumn
	AddConstraint
	DropConstraint
	ChangeDefault
	ChangeNotNull
	ChangeType
	// ChangeIdentity adds the Column's Identity. With only a Sequence it alters the one that there is, and with neither it drops it.
	ChangeIdentity
)

// CreateIndex is CREATE [UNIQUE] INDEX. Its name may be empty.
type CreateIndex struct {
	ast.SQL
	Name, Table         ast.Name
	Columns             []ast.Name
	Unique, IfNotExists bool
}

// Drop is DROP TABLE, DROP INDEX or DROP VIEW.
type Drop struct {
	ast.SQL
	Sequence          bool
	Index, View       bool
	Names             []ast.Name
	IfExists, Cascade bool
}

// Vacuum is VACUUM.
type Vacuum struct{ ast.SQL }

// Truncate is TRUNCATE.
type Truncate struct {
	ast.SQL
	Names                    []ast.Name
	RestartIdentity, Cascade bool
}
