package pgwire

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/client"
)

// fatal is an error that ends the connection.
type fatal struct{ error }

func (f fatal) Unwrap() error { return f.error }

// refuse makes an error of the server's own. Its code is one of stateOfCode.
func refuse(code, format string, args ...any) error {
	return client.Refuse(fault.Protocol, code, fmt.Errorf(format, args...))
}

func violation(format string, args ...any) error {
	return fatal{refuse("ProtocolViolation", format, args...)}
}

// located is an error with its place in all that the client sent, in characters from 1.
type located struct {
	error
	position int
}

func (l located) Unwrap() error { return l.error }

// locate leaves an error about a password without a place, since psql would print the line.
func (s *statement) locate(err error) error {
	e := client.Describe(err)
	if e.Excerpt == "" {
		return err
	}
	start := s.Offset
	for range e.Line - 1 {
		start += strings.IndexByte(s.source[start:], '\n') + 1
	}
	return located{err, utf8.RuneCountInString(s.source[:start]) + e.Column}
}

func (c *connection) sendError(severity string, err error) {
	e := client.Describe(err)
	place, _ := errors.AsType[located](err)
	c.send(&pgproto3.ErrorResponse{
		Severity: severity, SeverityUnlocalized: severity, Code: cmp.Or(stateOfCode[e.Code], stateOfClass[fault.Class(e.Class)], "XX000"),
		Message: withoutNUL(strings.ToValidUTF8(e.Message, "\uFFFD")), Position: int32(place.position),
	})
}

// stateOfCode has SQLSTATEs. Most of the codes of the engine's SQL are PostgreSQL's names for those.
var stateOfCode = map[string]string{
	"ProtocolViolation": "08P01", "MessageTooLarge": "08P01",
	"UnsupportedFeature": "0A000", "ResultTypeChanged": "0A000",
	"InvalidGrantOperation": "0LP01",
	"CardinalityViolation":  "21000",

	"StringDataRightTruncation": "22001",
	"NumericValueOutOfRange":    "22003", "NumberOutOfRange": "22003", "IntegerOverflow": "22003", "NumericOverflow": "22003",
	"DatetimeFieldOverflow": "22008", "TemporalOverflow": "22008",
	"DivisionByZero": "22012", "InvalidRegularExpression": "2201B", "InvalidUnicodeCharacter": "22021",
	"InvalidTextRepresentation": "22P02", "InvalidBinaryRepresentation": "22P03", "BadCopyFileFormat": "22P04",

	"NotNullViolation": "23502", "ForeignKeyViolation": "23503", "UniquenessViolation": "23505", "CheckViolation": "23514",

	"TransactionOpen": "25001", "ExplicitTransaction": "25001", "ReadOnlyTransaction": "25006", "NoTransaction": "25P01", "TransactionFailed": "25P02", "IdleTimeout": "25P03",
	"PreparedStatementNotFound": "26000", "TLSRequired": "28000", "WrongPassword": "28P01",
	"DependentObjectsStillExist": "2BP01", "DependentObjects": "2BP01", "RoleInUse": "2BP01",
	"PortalNotFound": "34000", "SavepointNotFound": "3B001", "GraphNotFound": "3F000",

	"UnexpectedSyntax": "42601", "DuplicateColumn": "42701", "AmbiguousColumn": "42702", "UndefinedColumn": "42703", "UndefinedVariable": "42703",
	"UndefinedObject": "42704", "NotFound": "42704", "IndexNotFound": "42704", "UnknownSetting": "42704", "DuplicateObject": "42710", "AlreadyExists": "42710",
	"DuplicateAlias": "42712", "AmbiguousFunction": "42725", "GroupingError": "42803", "DatatypeMismatch": "42804", "WrongObjectType": "42809",
	"InvalidForeignKey": "42830", "CannotCoerce": "42846", "UndefinedFunction": "42883", "UnknownFunction": "42883", "ProcedureNotFound": "42883",
	"GeneratedAlways": "428C9", "UndefinedTable": "42P01", "UndefinedParameter": "42P02", "PortalExists": "42P03", "PreparedStatementExists": "42P05",
	"GraphExists": "42P06", "DuplicateTable": "42P07", "InvalidColumnReference": "42P10", "InvalidTableDefinition": "42P16",
	"InvalidObjectDefinition": "42P17", "InvalidRecursion": "42P19", "WindowingError": "42P20",

	"SpillFailed": "53100", "MemoryLimitExceeded": "53200", "TooManyConnections": "53300",
	"TooManyPrepared": "54000", "StatementTooLarge": "54001", "TooManyColumns": "54011",
	"ObjectNotInPrerequisiteState": "55000", "CopyFailed": "57014", "Shutdown": "57P01",
}

// stateOfClass is for the other codes. None is of class 40, after which a client would try again.
var stateOfClass = map[fault.Class]string{
	fault.Syntax: "42601", fault.Semantic: "42000", fault.Type: "42804", fault.Argument: "22023", fault.Arithmetic: "22000",
	fault.EntityNotFound: "P0002", fault.Constraint: "23000", fault.ParameterMissing: "42P02", fault.Procedure: "38000",
	fault.Limit: "54000", fault.Transaction: "25000", fault.Permission: "42501", fault.Cancelled: "57014", fault.File: "58030", fault.Protocol: "08P01",
}
