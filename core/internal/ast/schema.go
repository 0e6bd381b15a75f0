package ast

import "github.com/ebbgraph/ebb/executor/schema"

// Transaction is a statement that starts, ends or marks one.
type Transaction struct {
	Offset    int
	Action    TransactionAction
	Savepoint string
	ReadOnly  bool // for Begin
}

// TransactionAction is which of those it is.
type TransactionAction uint8

// The actions.
const (
	Begin TransactionAction = iota
	Commit
	Rollback
	Savepoint
	Release
	RollbackTo
)

// Prepare is PREPARE name AS statement.
type Prepare struct {
	Name  Name
	Query *Query
	Text  string // which the offsets in a SQL query are of; else that of the query alone
}

// Execute is EXECUTE name[(arguments)].
type Execute struct {
	Name Name
	Args []Expr
	// IsSQL is whether Args are package sqlast's.
	IsSQL bool
}

// Deallocate is DEALLOCATE name, or DEALLOCATE ALL if the name is empty.
type Deallocate struct{ Name Name }

// CreateRule declares an index, a constraint, a generated property, a policy or a
// trigger. The name of an index or a constraint may be empty.
type CreateRule struct {
	schema.Declaration
	Graph       GraphRef
	Offset      int
	Text        string
	IfNotExists bool
	// Variable is what the expressions and the body call the entity.
	Variable     Name
	Value, Check Expr
	Body         *Query
	// These are for an index or a constraint, and may be nil. NameFrom is a parameter.
	NameFrom, Options Expr
	// WrittenType is that of a constraint, from which the binder makes the Declaration's.
	WrittenType Type
}

// DropRule is DROP INDEX name, and its like.
type DropRule struct {
	Graph    GraphRef
	Kind     schema.Kind
	Name     Name
	NameFrom Expr // a parameter in place of Name, or nil
	IfExists bool
}

// ShowRules is SHOW GENERATED, SHOW POLICIES or SHOW TRIGGERS.
type ShowRules struct {
	Graph GraphRef
	Kind  schema.Kind
}

// CreateRole is CREATE ROLE name.
type CreateRole struct {
	Name        Name
	IfNotExists bool
	Password    Expr // or nil
}

// AlterRole is ALTER ROLE name PASSWORD.
type AlterRole struct {
	Name     Name
	Password Expr
}

// DropRole is DROP ROLE name.
type DropRole struct {
	Name     Name
	IfExists bool
}

// SetRole is SET ROLE name, or RESET ROLE if the name is empty.
type SetRole struct {
	Name  Name
	Local bool
}

// ShowRoles is SHOW ROLES.
type ShowRoles struct{}

func (*Transaction) statement() {}
func (*Prepare) statement()     {}
func (*Execute) statement()     {}
func (*Deallocate) statement()  {}
func (*CreateRule) statement()  {}
func (*DropRule) statement()    {}
func (*ShowRules) statement()   {}
func (*CreateRole) statement()  {}
func (*AlterRole) statement()   {}
func (*DropRole) statement()    {}
func (*SetRole) statement()     {}
func (*ShowRoles) statement()   {}
