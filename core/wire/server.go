package wire

//go:generate go tool msgp -io=false -tests=false

// The operations that a host needs to serve clients over a network.
const (
	// OpDescribe gives the Description of the statement in Text, and changes nothing.
	OpDescribe = "describe"
	// OpLookUp says what is known of a Role and a Graph, as last committed. It waits for no turn.
	OpLookUp = "look_up"
	// OpAbort fails a Connection's open transaction, as an error in one of its statements would.
	OpAbort = "abort"
)

// CellsPostgres is a string in the text form of the column's SQL type, or nil for NULL.
const CellsPostgres = "postgres"

// Types go by PostgreSQL's object ids. AGE's have none that are fixed, so these are Ebb's choice.
const (
	AgtypeOID      = 16385
	AgtypeArrayOID = 16384
)

// Terms are what a client has asked of a statement. One that has them gets a Description.
type Terms struct {
	// ParameterTypes are those of $1, $2 and so on, whose values are then strings in the text form
	// of their types. OpDescribe infers any that is zero or left out.
	ParameterTypes []uint32 `msg:"parameter_types,omitempty"`
	// ResultTypes, if there are any, are those that a query's columns must still have.
	ResultTypes []uint32 `msg:"result_types,omitempty"`
	// ReadOnly refuses a statement that may write.
	ReadOnly bool `msg:"read_only,omitempty"`
	// Managed refuses BEGIN, COMMIT and ROLLBACK, because the host keeps track of the transaction.
	Managed bool `msg:"managed,omitempty"`
}

// Description says what kind of statement one is.
type Description struct {
	// Command is PostgreSQL's tag without its counts, such as INSERT or CREATE TABLE.
	Command string `msg:"command"`
	// Writes is whether it needs the database to itself, and Ends whether it is COMMIT or ROLLBACK.
	Writes bool `msg:"writes,omitempty"`
	Ends   bool `msg:"ends,omitempty"`
	// Types and Modifiers have an item for each column, as PostgreSQL's atttypid and atttypmod.
	Types     []uint32 `msg:"types,omitempty"`
	Modifiers []int32  `msg:"modifiers,omitempty"`
	// ParameterTypes answers OpDescribe.
	ParameterTypes []uint32 `msg:"parameter_types,omitempty"`
	// Indexes and Constraints come with Done, and say how many more of them the graphs have.
	Indexes     int64 `msg:"indexes,omitempty"`
	Constraints int64 `msg:"constraints,omitempty"`
}

// Found answers OpLookUp.
type Found struct {
	IsRole bool `msg:"is_role,omitempty"`
	// Verifier is the role's password as SCRAM-SHA-256 keeps it, or empty for none.
	Verifier string `msg:"verifier,omitempty"`
	IsGraph  bool   `msg:"is_graph,omitempty"`
}
