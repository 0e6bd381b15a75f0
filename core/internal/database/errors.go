package database

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/units"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/lexer"
)

// Capture runs f, and returns as an error whatever it panicked with.
func Capture(f func()) (failure *fault.Error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *fault.Error:
			failure = cause
		case *ctx.LimitError:
			failure = fault.New(fault.Limit, "MemoryLimitExceeded", "%v (memory_limit is '%s')", cause, units.FormatSize(cause.Limit))
		default:
			failure = fault.New(fault.Internal, "Panic", "this is a bug in Ebb, please report it: %v", cause)
		}
	}()
	f()
	return nil
}

// Describe gives an error its line and column in a statement's text.
func Describe(e *fault.Error, text string) *wire.Error {
	described := &wire.Error{Class: string(e.Class), Code: e.Code, Message: strings.ToValidUTF8(e.Message, "\uFFFD")}
	if e.Offset >= 0 && e.Offset <= len(text) {
		described.Line, described.Column, described.Excerpt = lexer.Locate(text, e.Offset)
		if lexer.HoldsPassword(text) {
			described.Excerpt = ""
			if e.Class == fault.Syntax { // whose message quotes what it found
				described.Message = "this is not of the form CREATE ROLE name PASSWORD '…' or ALTER ROLE name PASSWORD '…'"
			}
		}
	}
	return described
}

// ProtocolError makes the error for a request that the host should not have sent.
func ProtocolError(code, format string, args ...any) *fault.Error {
	return fault.New(fault.Protocol, code, format, args...)
}
