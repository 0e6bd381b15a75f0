package sqlast

import "github.com/ebbgraph/ebb/core/internal/ast"

// Grant is GRANT or REVOKE.
type Grant struct {
	ast.SQL
	Revoke bool
	Items  []GrantItem
	// Names are those of tables or of sequences. None means all that there are.
	Names       []ast.Name
	OnSequences bool
	Grantees    []Grantee
}

// GrantItem is some privileges on an object or, if any are named, on its columns.
type GrantItem struct {
	Privileges Privileges
	Columns    []ast.Name
}

// Grantee is a role or, with no name, PUBLIC.
type Grantee struct {
	ast.Name
	// Spelling is the name before it was folded. CREATE ROLE keeps letter case.
	Spelling string
}

// Privileges is a set of things that a role may do.
type Privileges uint8

// The privileges, in the order of PrivilegeWords, and those that each kind of object has.
const (
	MaySelect Privileges = 1 << iota
	MayInsert
	MayUpdate
	MayDelete
	MayTruncate
	MayUse

	ColumnPrivileges   = MaySelect | MayInsert | MayUpdate
	TablePrivileges    = ColumnPrivileges | MayDelete | MayTruncate
	SequencePrivileges = MaySelect | MayUpdate | MayUse
)

// PrivilegeWords has each privilege as it is written.
var PrivilegeWords = [...]string{"SELECT", "INSERT", "UPDATE", "DELETE", "TRUNCATE", "USAGE"}

// Words lists the privileges of the set.
func (p Privileges) Words() (words []string) {
	for i, word := range PrivilegeWords {
		if p&(1<<i) != 0 {
			words = append(words, word)
		}
	}
	return words
}
