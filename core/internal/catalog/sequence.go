package catalog

import (
	"fmt"
	"math"
	"slices"

	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
	"github.com/ebbgraph/ebb/executor/sqltype"
	"github.com/ebbgraph/ebb/lexer"
)

// Sequence gives numbers in turn. Alone of the catalog it changes in place, since as in PostgreSQL,
// a rollback does not take numbers back. It belongs to a column, and goes when that does. One that no
// table owns belongs to the only column of a Table that stands for it.
type Sequence = sqlfunction.Sequence

// FreeSequence returns the Table that stands for the sequence of a column, with its grants and comment.
func FreeSequence(owner *Column) *Table {
	column := Column{Name: "last_value", Sequence: owner.Sequence, SequenceACL: owner.SequenceACL, SequenceComment: owner.SequenceComment}
	return &Table{Name: owner.Sequence.Name, IsSequence: true, Columns: []Column{column}}
}

// WithoutViews has the sequences that no table owns, and then the tables. Opening a file makes them in this order.
func (c Catalog) WithoutViews() Catalog {
	return append(slices.DeleteFunc(slices.Clone(c), func(t *Table) bool { return !t.IsSequence }), c.BaseTables()...)
}

// Range returns the least and the greatest integer of a kind.
func Range(kind sqltype.Kind) (least, greatest int64) {
	greatest = [...]int64{math.MaxInt16, math.MaxInt32, math.MaxInt64}[kind-sqltype.Smallint]
	return -greatest - 1, greatest
}

// DefaultBounds returns those that a sequence has unless it is given others.
func DefaultBounds(s *Sequence) (least, greatest int64) {
	least, greatest = Range(s.Kind)
	if s.Step > 0 {
		return 1, greatest
	}
	return least, -1
}

// sequenceOptions leaves out the defaults, and has a space before each.
func sequenceOptions(s *Sequence) (text string) {
	least, greatest := DefaultBounds(s)
	isBounded := s.Min != least || s.Max != greatest
	if s.Start != 1 || s.Step != 1 || isBounded {
		text = fmt.Sprintf(" START %d INCREMENT %d", s.Start, s.Step)
	}
	if isBounded {
		text += fmt.Sprintf(" MINVALUE %d MAXVALUE %d", s.Min, s.Max)
	}
	if s.Cycles {
		text += " CYCLE"
	}
	return text
}

// SequenceStatements returns the SQL that makes the sequences, but for those of identity columns. It must come before that of any table.
func (c Catalog) SequenceStatements() (statements []string) {
	for _, t := range c {
		for _, column := range t.Columns {
			if s := column.Sequence; s != nil && column.Identity == sqlast.NoIdentity {
				statements = append(statements, fmt.Sprintf("CREATE SEQUENCE %s AS %s%s", lexer.QuoteSQLName(s.Name), s.Kind, sequenceOptions(s)))
			}
		}
	}
	return statements
}

// PositionStatement returns the SQL that moves a new sequence to where this one is, or "" if it is there already.
func PositionStatement(s *Sequence) string {
	last, isCalled := s.Last, s.Called == 1
	if last < s.Min { // as the first version of the file has a sequence that is yet to be called
		last, isCalled = last+s.Step, false
	}
	if last == s.Start && !isCalled {
		return ""
	}
	return fmt.Sprintf("SELECT setval(%s, %d, %t)", QuoteString(Quote(s.Name)), last, isCalled)
}
