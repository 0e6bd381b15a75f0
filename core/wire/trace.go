package wire

//go:generate go tool msgp -io=false -tests=false

// The stages of a traced statement.
const (
	StageRunning = "running"
	// StageFinished is a stop before the commit, at which a cancel still rolls back.
	StageFinished   = "finished"
	StageCommitting = "committing"
	// StageEnded is that of the last sample, which later replies repeat.
	StageEnded = "ended"
)

// Trace says what a statement was doing when a Sample was taken.
type Trace struct {
	Stage string `msg:"stage"`
	// Operators comes once, when a query's operators have been built.
	Operators []TracedOperator `msg:"operators,omitempty"`
	// Operator is the position of the one at work, or -1.
	Operator int `msg:"operator"`
	// Gave or Took is set if the step ended at a batch: the rows that the operator is
	// handing on, or those that it has taken without giving any.
	Gave int `msg:"gave,omitempty"`
	Took int `msg:"took,omitempty"`
	// Batches counts such moments so far, whether or not a step ended there.
	Batches int64 `msg:"batches"`
	// Rows and Spilled have, for each operator, the rows that it has given and the bytes that it has spilled.
	Rows    []int64 `msg:"rows"`
	Spilled []int64 `msg:"spilled"`
	// KeepsScratch is whether scratch_lifetime is statement.
	KeepsScratch bool `msg:"keeps_scratch"`
}

// TracedOperator is a step of the plan, and where it comes from.
type TracedOperator struct {
	Step PlanStep `msg:"step"`
	// Clause is its clause's keyword, and Offset counts the bytes of the query's text before that.
	Clause string `msg:"clause"`
	Offset int    `msg:"offset"`
	// Writes is whether it changes the graph itself, and Buffers whether it keeps rows under work_mem.
	Writes  bool `msg:"writes"`
	Buffers bool `msg:"buffers"`
}
