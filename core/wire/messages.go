// Package wire holds the MessagePack messages between a host and the engine. The
// same bytes drive the module and the engine compiled natively. Messages are maps,
// and unknown keys are skipped, so that either side may be the newer.
//
// The messages are the module's ABI.
package wire

import "time"

//go:generate go tool msgp -io=false -tests=false

// The operations of a Request.
const (
	// OpOpen opens the instance's one database.
	OpOpen = "open"
	// OpConnect makes another Connection, with a Role, a Graph and Settings of its own.
	OpConnect = "connect"
	// OpReset makes a Connection as it was when it connected.
	OpReset = "reset"
	// OpDisconnect rolls back what a Connection has under way, and frees it.
	OpDisconnect = "disconnect"
	// OpPrepare checks the statement in Text, and gives it a Handle.
	OpPrepare = "prepare"
	// OpDeallocate forgets a Handle.
	OpDeallocate = "deallocate"
	// OpStart begins the statement in Text, or the one with a Handle, and takes its first step.
	OpStart = "start"
	// OpStep continues a Statement.
	OpStep = "step"
	// OpCancel stops a Statement, if it is running, and rolls it back.
	OpCancel = "cancel"
	// OpSplit cuts the script in Text into statements.
	OpSplit = "split"
	// OpNames lists what an editor can complete.
	OpNames = "names"
	// OpDefine adds or replaces a Procedure.
	OpDefine = "define"
	// OpSave writes a copy of the database to a file of the host's.
	OpSave = "save"
	// OpClose gives the database's memory back.
	OpClose = "close"
)

// PollInterval is the longest that a host leaves a waiting statement without a step. Those
// steps apply the timeouts, of the statement and of whatever it waits for.
const PollInterval = 100 * time.Millisecond

// The states of a transaction that BEGIN has opened.
const (
	TransactionOpen = "open"
	// TransactionFailed accepts only ROLLBACK, ROLLBACK TO and COMMIT, which rolls back and fails.
	TransactionFailed = "failed"
)

// The forms in which cells travel.
const (
	// CellsValues is MessagePack, with the extension types of agtype's binary form.
	CellsValues = ""
	// CellsAgtype is a string in AGE's text form.
	CellsAgtype = "agtype"
	// CellsJSON is a string of plain JSON.
	CellsJSON = "json"
	// CellsRawJSON is CellsValues, except that the value of a jsonb column is a bin with its text.
	CellsRawJSON = "raw_json"
)

// Request is what a host asks of the engine. Once decoded, Params views the message.
type Request struct {
	Op Op `msg:"op"`

	// Connection is zero for the first, which OpOpen makes.
	Connection int64 `msg:"connection,omitempty"`
	// Statement is the host's number for a statement, an open, a save or a prepare, until its last reply.
	Statement int64 `msg:"statement,omitempty"`
	// Transaction is the host's number for one. Statements of the connection with another wait until it ends.
	Transaction int64 `msg:"transaction,omitempty"`

	// MemoryCeiling, for OpOpen, is the most that memory_limit can be set to.
	// Zero means the default.
	MemoryCeiling int64 `msg:"memory_ceiling,omitempty"`
	// Role, for OpOpen and OpConnect, is a role that the connection takes and cannot leave.
	Role string `msg:"role,omitempty"`
	// Graph and Settings, for OpConnect, are what the connection starts with.
	Graph    string            `msg:"graph,omitempty"`
	Settings map[string]string `msg:"settings,omitempty"`

	// Remote, for OpConnect, makes one for a server's client. It starts from the settings of the connection
	// that asks. With a Role, it cannot go beyond that one's memory_limit and statement_timeout, or read files.
	Remote bool `msg:"remote,omitempty"`
	// Terms are for OpStart and OpDescribe.
	Terms *Terms `msg:"terms,omitempty"`

	// Salvage, for OpOpen, takes the whole commits of a damaged file to load from. The Warning says what is missing.
	Salvage bool `msg:"salvage,omitempty"`

	Text   string `msg:"text,omitempty"`
	Handle int64  `msg:"handle,omitempty"`
	// Params holds a map from names to values, in agtype's binary form.
	Params []byte `msg:"params,omitempty,zerocopy"`
	Cells  string `msg:"cells,omitempty"`

	// HasInput, for OpStart, offers data for a COPY FROM STDIN. The step after a reply
	// that NeedsInput brings the next piece as Input, or InputEnded, or both.
	HasInput   bool   `msg:"has_input,omitempty"`
	Input      []byte `msg:"input,omitempty,zerocopy"`
	InputEnded bool   `msg:"input_ended,omitempty"`

	Procedure *Procedure `msg:"procedure,omitempty"`

	// Budget is the work that this step may do, in units of about one row through
	// one operator. Zero means the default, or for OpOpen, OpSave, OpPrepare and OpCancel, no end.
	Budget int64 `msg:"budget,omitempty"`
	// Sample asks for a memory sample with the reply.
	Sample bool `msg:"sample,omitempty"`
	// InspectFrom, for OpStart, adds an Inspection to the first sample in which undo,
	// statement and scratch come to that many bytes, and to each that is an eighth higher again.
	InspectFrom int64 `msg:"inspect_from,omitempty"`
	// Trace, for OpStart, adds a Trace to each sample, and an Inspection to the last.
	Trace bool `msg:"trace,omitempty"`
	// ByBatch ends a traced statement's step early: at its next batch, or before its commit.
	ByBatch bool `msg:"by_batch,omitempty"`
	// NameGraphs, for OpStart, asks which graphs a query reads.
	NameGraphs bool `msg:"name_graphs,omitempty"`
	// Check, for OpSplit, asks for the error that each statement is sure to fail with.
	Check bool `msg:"check,omitempty"`
	// RefuseBlock, for OpStart, refuses the statement's nth request for a block of
	// memory and all after it. It is for testing that every failure is survived.
	RefuseBlock int `msg:"refuse_block,omitempty"`
}

// Procedure is one that a host defines by a table. A call gives the rows that
// start with its arguments.
type Procedure struct {
	Name    string  `msg:"name"`
	Params  []Field `msg:"params"`
	Columns []Field `msg:"columns"`
	// Rows is a list of lists, each the arguments and then the columns, in agtype's binary form.
	Rows []byte `msg:"rows"`
}

// Field is a parameter or a column.
type Field struct {
	Name string `msg:"name"`
	// Type is any, number, or the name of a kind of value, such as integer.
	Type string `msg:"type"`
}

// Reply answers one Request. A statement has ended once Done or Error is set; a
// ProtocolError leaves a running statement as it was.
type Reply struct {
	Error *Error `msg:"error,omitempty"`
	// Warning, for OpOpen, is something about the database's file that its user should know.
	Warning string `msg:"warning,omitempty"`

	// Connection answers OpConnect.
	Connection int64 `msg:"connection,omitempty"`
	// Waiting is set while a statement has not had its turn. Step it when it is Ready, or after PollInterval.
	Waiting bool `msg:"waiting,omitempty"`
	// Ready lists the waiting statements whose turn this request has brought.
	Ready []int64 `msg:"ready,omitempty"`
	// Started is set once a statement has its turn and has been parsed.
	Started bool `msg:"started,omitempty"`

	// Columns comes with the first reply that is Started.
	Columns []string `msg:"columns,omitempty"`
	// Graphs comes with Columns, if NameGraphs asked for it.
	Graphs []GraphName `msg:"graphs,omitempty"`
	// Copy comes with Columns, for a COPY whose data the host sends or takes.
	Copy       *Copy `msg:"copy,omitempty"`
	NeedsInput bool  `msg:"needs_input,omitempty"`
	// Rows holds RowCount arrays of cells, one after another.
	Rows     []byte `msg:"rows,omitempty"`
	RowCount int    `msg:"row_count,omitempty"`
	// Work and Changes are the statement's progress so far.
	Work    int64   `msg:"work,omitempty"`
	Changes Changes `msg:"changes"`
	Sample  *Sample `msg:"sample,omitempty"`

	Done bool `msg:"done,omitempty"`
	// Affected comes with Done. It counts the entities and rows that the statement itself created, updated or
	// deleted, without its triggers and cascades. If there are none, it counts the properties and labels.
	Affected int64 `msg:"affected,omitempty"`
	// Memory comes with Done.
	Memory *Memory `msg:"memory,omitempty"`
	// Plan comes with Done after EXPLAIN, whose rows give the same as text.
	Plan *Plan `msg:"plan,omitempty"`

	// Description comes with Started, for a statement that has Terms.
	Description *Description `msg:"description,omitempty"`
	// Found answers OpLookUp.
	Found *Found `msg:"found,omitempty"`

	// Inspection answers OpInspect.
	Inspection *Inspection `msg:"inspection,omitempty"`

	// Transaction comes with a statement's end: TransactionOpen, TransactionFailed or empty.
	Transaction string `msg:"transaction,omitempty"`
	// BlocksTaken comes with Done, and counts those that the statement's contexts took.
	BlocksTaken int64 `msg:"blocks_taken,omitempty"`

	// Handle and Parameters answer OpPrepare, with Columns.
	Handle     int64    `msg:"handle,omitempty"`
	Parameters []string `msg:"parameters,omitempty"`

	Statements []Statement `msg:"statements,omitempty"`
	Names      []Name      `msg:"names,omitempty"`
}

// Copy describes the data of a COPY FROM STDIN or TO STDOUT.
type Copy struct {
	In bool `msg:"in,omitempty"`
	// Binary leaves that format to the host, which sends the text format, or is given the rows' values.
	Binary bool `msg:"binary,omitempty"`
	// Header is whether the first line is one.
	Header  bool     `msg:"header,omitempty"`
	Columns []string `msg:"columns"`
	// Types are as in a Description.
	Types []uint32 `msg:"types"`
}

// Error is a failed request. The graph is as it was before the statement.
type Error struct {
	Class   string `msg:"class"`
	Code    string `msg:"code"`
	Message string `msg:"message"`
	// Line and Column count from one, in characters, within the statement. They
	// are zero for an error that has no place.
	Line   int `msg:"line,omitempty"`
	Column int `msg:"column,omitempty"`
	// Excerpt is that line of the statement, and under it a line with a caret.
	Excerpt string `msg:"excerpt,omitempty"`
	// Command is as in a Description, if the statement has Terms and has been parsed.
	Command string `msg:"command,omitempty"`
}

// Changes counts what a statement has written.
type Changes struct {
	VerticesCreated int64 `msg:"vertices_created,omitempty"`
	VerticesDeleted int64 `msg:"vertices_deleted,omitempty"`
	EdgesCreated    int64 `msg:"edges_created,omitempty"`
	EdgesDeleted    int64 `msg:"edges_deleted,omitempty"`
	PropertiesSet   int64 `msg:"properties_set,omitempty"`
	LabelsAdded     int64 `msg:"labels_added,omitempty"`
	LabelsRemoved   int64 `msg:"labels_removed,omitempty"`
	RowsInserted    int64 `msg:"rows_inserted,omitempty"`
	RowsUpdated     int64 `msg:"rows_updated,omitempty"`
	RowsDeleted     int64 `msg:"rows_deleted,omitempty"`
}

// Memory sums up a finished statement.
type Memory struct {
	PeakScratchBytes int64 `msg:"peak_scratch_bytes"`
	PeakWorkBytes    int64 `msg:"peak_work_bytes"`
	SpilledBytes     int64 `msg:"spilled_bytes"`
	GraphBytes       int64 `msg:"graph_bytes"`
	LinearBytes      int64 `msg:"linear_bytes"`
}

// Sample is the memory in use at the end of a step. That of a statement's last
// step is taken just before its contexts are deleted.
type Sample struct {
	// Contexts always lists "graph", "undo", "statement" and "scratch", in that order.
	Contexts    []ContextBytes `msg:"contexts"`
	GoHeapBytes int64          `msg:"go_heap_bytes"`
	// GoAllocations counts the objects ever allocated on the Go heap.
	GoAllocations int64 `msg:"go_allocations"`
	LinearBytes   int64 `msg:"linear_bytes"`
	// SpilledBytes is what the statement has written to temporary storage so far.
	SpilledBytes int64 `msg:"spilled_bytes"`
	// WorkMem and MemoryLimit are the settings in force, in bytes.
	WorkMem     int64       `msg:"work_mem"`
	MemoryLimit int64       `msg:"memory_limit"`
	Inspection  *Inspection `msg:"inspection,omitempty"`
	Trace       *Trace      `msg:"trace,omitempty"`
}

// ContextBytes is the size of one family of contexts.
type ContextBytes struct {
	Name  string `msg:"name"`
	Bytes int64  `msg:"bytes"`
}

// Statement is one statement of a script, with the place where it starts.
type Statement struct {
	Text   string `msg:"text"`
	Line   int    `msg:"line"`
	Column int    `msg:"column"`
	// Error has its place in Text, not in the script.
	Error *Error `msg:"error,omitempty"`
}

// GraphName names a graph. One that is dropped and made again has another Serial.
type GraphName struct {
	Name   string `msg:"name"`
	Serial int64  `msg:"serial"`
}

// Name is a word that an editor can offer.
type Name struct {
	// Kind is keyword, function, procedure, setting, label, type or property.
	Kind      string `msg:"kind"`
	Name      string `msg:"name"`
	Signature string `msg:"signature,omitempty"`
	Help      string `msg:"help,omitempty"`
}
