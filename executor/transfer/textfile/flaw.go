package textfile

// Flaw is what is wrong with a record that a reader could leave out and go on.
type Flaw struct {
	Line int
	// Column counts from one: fields in CSV, and characters in JSON.
	Column int
	Reason string
}
