// Package fault is how a statement fails. An error unwinds as a panic to the
// engine's front door, which rolls back and deletes the statement's memory, so
// no code in between checks or cleans up.
package fault

import "fmt"

// Class is the broad kind of an error: the openCypher TCK's type, where it has one.
type Class string

// The classes of error.
const (
	Syntax           Class = "SyntaxError"
	Semantic         Class = "SemanticError"
	Type             Class = "TypeError"
	Argument         Class = "ArgumentError"
	Arithmetic       Class = "ArithmeticError"
	EntityNotFound   Class = "EntityNotFound"
	Constraint       Class = "ConstraintVerificationFailed"
	ParameterMissing Class = "ParameterMissing"
	Procedure        Class = "ProcedureError"
	Limit            Class = "LimitExceeded"
	Transaction      Class = "TransactionError"
	Permission       Class = "PermissionDenied"
	Cancelled        Class = "Cancelled"
	File             Class = "FileError"
	Protocol         Class = "ProtocolError"
	Internal         Class = "InternalError"
)

// Nowhere is the offset of an error that has no place in the statement's text.
const Nowhere = -1

// Error is a statement's failure.
type Error struct {
	Class   Class
	Code    string // the TCK's detail, where it has one
	Message string
	Offset  int // in bytes from the start of the statement, or Nowhere
}

func (e *Error) Error() string { return string(e.Class) + ": " + e.Message }

// New makes an error to panic with. Formatting copies its arguments, so they
// may view context memory.
func New(class Class, code, format string, args ...any) *Error {
	return &Error{Class: class, Code: code, Message: fmt.Sprintf(format, args...), Offset: Nowhere}
}

// At places the error in the statement's text.
func (e *Error) At(offset int) *Error {
	e.Offset = offset
	return e
}

// Catch runs f and returns the Error that it raised, if any. Other panics pass through.
func Catch(f func()) (raised *Error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			raised = cause
		default:
			panic(cause)
		}
	}()
	f()
	return nil
}
