package plan

// InTransactions is an Apply that takes its rows in batches, and commits after each. It stands only in a
// statement's own pipeline, where no other step reads or writes the graph until its last batch has ended.
type InTransactions struct {
	Apply
	// Rows gives the size of a batch. It reads no slot.
	Rows    *Expr
	OnError OnError
	// Status takes a map that says what became of each row's batch. It may be NoSlot.
	Status Slot
	// NeedsCommits refuses an explicit transaction. Without it, a batch is there a savepoint.
	NeedsCommits bool
}

// OnError says what follows a batch that has failed and been rolled back.
type OnError uint8

// The ways to go on. Under the last two, the rows of such a batch are given with null in Fresh.
const (
	Fail     OnError = iota // the statement fails
	Continue                // the next batch runs
	Break                   // no later batch runs
)

func (s *InTransactions) Reads() Input   { return Input{Exprs: []*Expr{s.Rows}, Slots: s.Fresh} }
func (*InTransactions) Writes() Changes  { return Changes{Commits: true} }
func (s *InTransactions) Yields() []Slot { return append(filled(s.Status), s.Fresh...) }

// Commits reports whether a step commits in batches.
func Commits(step Step) bool { return step.Writes().Commits }
