package ast

// Clause is a pointer to one of the types that embed Head.
type Clause interface{ Heading() Head }

// Head is how a clause starts.
type Head struct {
	Keyword string // such as "OPTIONAL MATCH"
	Offset  int
}

// Heading implements Clause.
func (h Head) Heading() Head { return h }

// Name is a variable where it is declared. Its Text is empty if none was written.
type Name struct {
	Offset int
	Text   string
}

// Match is [OPTIONAL] MATCH.
type Match struct {
	Head
	Optional bool
	Pattern  []Path
	Where    Expr // or nil, as is every part that may be left out
	// Hinted has the variables that its planner hints name.
	Hinted []Name
}

// Let is LET name = value, ....
type Let struct {
	Head
	Names  []Name
	Values []Expr
}

// Filter is FILTER [WHERE] condition.
type Filter struct {
	Head
	Condition Expr
}

// Unwind is UNWIND list AS item.
type Unwind struct {
	Head
	List Expr
	Item Name
}

// LoadCSV is LOAD CSV.
type LoadCSV struct {
	Head
	Headers   bool
	URL       Expr
	Record    Name
	Separator rune
}

// Projection is WITH or RETURN. An ORDER BY, SKIP or LIMIT that stands as a clause
// of its own is that of a WITH *.
type Projection struct {
	Head
	IsReturn    bool
	Distinct    bool
	Star        bool
	Items       []Item
	OrderBy     []SortKey
	Skip, Limit Expr
	Where       Expr
}

// Item is one expression of a Projection.
type Item struct {
	Offset int
	Text   string // as written
	Value  Expr
	Alias  Name
}

// SortKey is one key of an ORDER BY.
type SortKey struct {
	Value      Expr
	Descending bool
}

// Finish is FINISH, which ends a query without a result.
type Finish struct{ Head }

// Create is CREATE or INSERT.
type Create struct {
	Head
	Pattern []Path
}

// Merge is MERGE. Each of OnCreate and OnMatch has the items of all its like, or is nil.
type Merge struct {
	Head
	Path              Path
	OnCreate, OnMatch *Set
}

// Set is SET or REMOVE.
type Set struct {
	Head
	Items []SetItem
}

// SetItem is one change to the entity that Target gives.
type SetItem struct {
	Action Action
	Target Expr
	Key    Expr // SetProperty
	Value  Expr // all but the label actions; null for REMOVE n.k
	Labels *Labels
}

// Action is what a SetItem does.
type Action uint8

// The actions.
const (
	SetProperty Action = iota
	ReplaceProperties
	MergeProperties
	AddLabels
	RemoveLabels
)

// Delete is [DETACH] DELETE.
type Delete struct {
	Head
	Detach  bool
	Targets []Expr
}

// Foreach is FOREACH (item IN list | body).
type Foreach struct {
	Head
	Item Name
	List Expr
	Body []Clause
}

// CallProcedure is [OPTIONAL] CALL name(arguments) [YIELD ...].
type CallProcedure struct {
	Head
	Optional bool
	Name     Name
	Args     []Expr
	Implicit bool // there were no parentheses
	YieldAll bool
	Yields   []Yield
	Where    Expr
}

// Yield gives a procedure's column a name, which is its own unless AS gave another.
type Yield struct{ Column, As Name }

// CallSubquery is [OPTIONAL] CALL [(imports)] { query }.
type CallSubquery struct {
	Head
	Optional  bool
	Scoped    bool // it has the parentheses
	ImportAll bool
	Imports   []Name
	Query     *Query
	Batching  *Batching
}

// Batching is IN TRANSACTIONS, with what follows it.
type Batching struct {
	Offset            int
	Concurrency, Rows Expr
	OnError           OnError
	Status            Name
}

// OnError is the word after ON ERROR.
type OnError uint8

// The words.
const (
	OnErrorFail OnError = iota
	OnErrorContinue
	OnErrorBreak
)
