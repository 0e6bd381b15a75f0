package ast

// Show is SHOW INDEXES, or another of Neo4j's commands that give a table. It stands as
// a clause, which only more of its kind and a RETURN may follow.
type Show struct {
	Head
	Listing Listing
	// Entity is NODE or RELATIONSHIP, and Kind a word such as RANGE or KEY. They choose rows, unless they are empty.
	Entity, Kind string
	// Names gives a string or a list of them, which are the only settings or transactions wanted. It may be nil.
	Names Expr

	YieldAll bool
	Yields   []Yield
	// Rest is a WITH * that has what follows the YIELD.
	Rest *Projection
}

// Listing is what a Show lists.
type Listing uint8

// The listings.
const (
	Indexes Listing = iota
	Constraints
	Functions
	Procedures
	Settings
	Transactions
	// Terminations is TERMINATE TRANSACTIONS.
	Terminations
)

// Show returns the first clause of a query if that is one, and otherwise nil.
func (q *Query) Show() *Show {
	if len(q.Branches) == 0 {
		return nil
	}
	show, _ := q.Branches[0].Clauses[0].(*Show)
	return show
}
