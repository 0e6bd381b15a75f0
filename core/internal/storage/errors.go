package storage

import "github.com/ebbgraph/ebb/agtype/fault"

// The codes of this package's errors.
const (
	CodeNotADatabase = "NotADatabase"
	CodeNewer        = "NewerFormat"
	CodeDamaged      = "DamagedDatabase"
	CodeReadFailed   = "ReadFailed"
	CodeWriteFailed  = "WriteFailed"
	// CodeDiverged means that the file may no longer agree with memory.
	CodeDiverged = "FileDiverged"
)

// Damaged makes the error for a file that no crash can explain.
func Damaged(format string, args ...any) *fault.Error {
	return fault.New(fault.File, CodeDamaged, "the database's file is damaged, and was left as it is: "+format, args...)
}

// recoverable is Damaged for a file whose earlier commits may be whole.
func recoverable(format string, args ...any) *fault.Error {
	return Damaged(format+"; 'ebb recover' saves its whole commits", args...)
}

func mustRead(err error) {
	if err != nil {
		panic(fault.New(fault.File, CodeReadFailed, "cannot read the database's file: %v", err))
	}
}

func mustWrite(err error) {
	if err != nil {
		panic(fault.New(fault.File, CodeWriteFailed, "cannot write to the database's file, so nothing was changed: %v", err))
	}
}

func diverged(format string, args ...any) *fault.Error {
	return fault.New(fault.File, CodeDiverged, "the database must be reopened: "+format, args...)
}

func notTakenBack(cause error) *fault.Error {
	return diverged("a commit failed and could not be taken back, so the file may or may not have it: %v", cause)
}

// writeFailure runs f, and catches only the failure of a write.
func writeFailure(f func()) *fault.Error {
	failure := fault.Catch(f)
	if failure != nil && failure.Code != CodeWriteFailed {
		panic(failure)
	}
	return failure
}
