package client

import (
	"context"
	"errors"
	"fmt"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/wire"
)

var (
	// ErrClosed is the answer of a database that has been closed.
	ErrClosed = errors.New("the database is closed")
	// ErrTooLarge is how a Transport refuses a request and stays usable.
	ErrTooLarge = errors.New("the request is too large")
	// ErrLost is behind every error of an instance that has trapped.
	ErrLost = errors.New("the engine stopped, and what it held only in memory is lost")
)

// Error is a failed statement.
type Error struct {
	Detail wire.Error
	Cause  error // set when the host's side, not the engine, ended the statement
}

func (e *Error) Error() string { return e.Detail.Class + ": " + e.Detail.Message }

func (e *Error) Unwrap() error { return e.Cause }

// Describe gives any error of this package in the engine's terms.
func Describe(err error) wire.Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Detail
	}
	return wire.Error{Class: string(fault.Internal), Code: "HostFailure", Message: err.Error()}
}

// Refuse makes the error for a statement that failed on the host's side.
func Refuse(class fault.Class, code string, cause error) error {
	return &Error{Detail: wire.Error{Class: string(class), Code: code, Message: cause.Error()}, Cause: cause}
}

// BadParameters makes the error for parameters that have no Cypher form.
func BadParameters(cause error) error {
	return Refuse(fault.Argument, "InvalidParameter", fmt.Errorf("cannot pass the parameters: %w", cause))
}

func cancelled(ctx context.Context) error {
	detail := wire.Error{Class: string(fault.Cancelled), Code: "Cancelled", Message: "the statement was cancelled, and changed nothing"}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		detail.Code, detail.Message = "DeadlineExceeded", "the statement passed its deadline, and changed nothing"
	}
	return &Error{Detail: detail, Cause: ctx.Err()}
}

func tooLarge(size int) error {
	return Refuse(fault.Limit, "RequestTooLarge",
		fmt.Errorf("%w: the statement and its parameters take %d bytes, and the limit is 256 MB", ErrTooLarge, size))
}

func lost(cause error) error {
	return Refuse(fault.Internal, "Trap", fmt.Errorf("%w: %w", ErrLost, cause))
}
