package bolt

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/client"
)

var (
	errViolation    = errors.New("the client broke the protocol")
	errUnauthorized = client.Refuse(fault.Permission, "Unauthorized", errors.New("the user name or the password is wrong"))
)

// violation makes an error that ends the connection.
func violation(format string, args ...any) error {
	return client.Refuse(fault.Protocol, "ProtocolViolation", fmt.Errorf("%w: %s", errViolation, fmt.Sprintf(format, args...)))
}

func databaseNotFound(name string) error {
	return client.Refuse(fault.Semantic, "GraphNotFound", fmt.Errorf("there is no graph named %.100q; CREATE GRAPH makes one", name))
}

// status is Neo4j's code, without its "Neo.", and GQL's.
type status struct{ neo4j, gql string }

// A driver runs a transaction again after a TransientError. Nothing in Ebb deadlocks or conflicts, so
// the only error that passes by itself is a full server.
var (
	statusOfCode = map[string]status{
		"TooManyConnections":  {"TransientError.Request.NoThreadsAvailable", "51N38"},
		"Unauthorized":        {"ClientError.Security.Unauthorized", "42NFF"},
		"ProtocolViolation":   {"ClientError.Request.Invalid", "08N06"},
		"MessageTooLarge":     {"ClientError.Request.Invalid", "08N06"},
		"GraphNotFound":       {"ClientError.Database.DatabaseNotFound", "22N51"},
		"ProcedureNotFound":   {"ClientError.Procedure.ProcedureNotFound", "42001"},
		"GraphExists":         {"ClientError.Database.ExistingDatabaseFound", "42000"},
		"ReadOnlyTransaction": {"ClientError.Statement.AccessMode", "25G03"},
		"Cancelled":           {"ClientError.Transaction.Terminated", "25N14"},
		"Terminated":          {"ClientError.Transaction.Terminated", "25N14"},
		"TransactionFailed":   {"ClientError.Transaction.Terminated", "25N14"}, // any other failure has ended it
		"RolledBack":          {"ClientError.Transaction.Terminated", "25N14"},
		"ExplicitTransaction": {"DatabaseError.Transaction.TransactionStartFailed", "25000"},
		"DeadlineExceeded":    {"ClientError.Transaction.TransactionTimedOutClientConfiguration", "25N14"},
		"StatementTimeout":    {"ClientError.Transaction.TransactionTimedOut", "25N14"},
		"IdleTimeout":         {"ClientError.Transaction.TransactionTimedOut", "25N14"},
		"MemoryLimitExceeded": {"ClientError.General.TransactionOutOfMemoryError", "51N72"},
		"SpillFailed":         {"DatabaseError.General.UnknownError", "50N42"},
	}
	statusOfClass = map[fault.Class]status{
		fault.Syntax:           {"ClientError.Statement.SyntaxError", "42001"},
		fault.Semantic:         {"ClientError.Statement.SemanticError", "42000"},
		fault.Type:             {"ClientError.Statement.TypeError", "22G03"},
		fault.Argument:         {"ClientError.Statement.ArgumentError", "22000"},
		fault.Arithmetic:       {"ClientError.Statement.ArithmeticError", "22000"},
		fault.EntityNotFound:   {"ClientError.Statement.EntityNotFound", "22000"},
		fault.Constraint:       {"ClientError.Schema.ConstraintValidationFailed", "22000"},
		fault.ParameterMissing: {"ClientError.Statement.ParameterMissing", "42001"},
		fault.Procedure:        {"ClientError.Procedure.ProcedureCallFailed", "52000"},
		fault.Limit:            {"ClientError.Request.Invalid", "22000"},
		fault.Transaction:      {"ClientError.Transaction.ForbiddenDueToTransactionType", "25000"},
		fault.Permission:       {"ClientError.Security.Forbidden", "42NFF"},
		fault.File:             {"ClientError.Statement.ExternalResourceFailed", "22000"},
	}
	// statusOfCommand is for a code that means more with the command that gave it.
	statusOfCommand = map[[2]string]status{
		{"CREATE INDEX", "AlreadyExists"}:            {"ClientError.Schema.EquivalentSchemaRuleAlreadyExists", "22N70"},
		{"CREATE CONSTRAINT", "AlreadyExists"}:       {"ClientError.Schema.EquivalentSchemaRuleAlreadyExists", "22N65"},
		{"CREATE CONSTRAINT", "UniquenessViolation"}: {"DatabaseError.Schema.ConstraintCreationFailed", "50N11"},
		{"CREATE CONSTRAINT", "NotNullViolation"}:    {"DatabaseError.Schema.ConstraintCreationFailed", "50N11"},
		{"DROP INDEX", "NotFound"}:                   {"DatabaseError.Schema.IndexDropFailed", "50N10"},
		{"DROP CONSTRAINT", "NotFound"}:              {"DatabaseError.Schema.ConstraintDropFailed", "50N12"},
	}
	unknownStatus = status{"DatabaseError.General.UnknownError", "50N42"}
)

// sendFailure puts Ebb's own class and code in the diagnostic record, for a client that can read that.
func (c *connection) sendFailure(err error) {
	e := client.Describe(err)
	found := cmp.Or(statusOfCommand[[2]string{e.Command, e.Code}], statusOfCode[e.Code], statusOfClass[fault.Class(e.Class)], unknownStatus)
	message := strings.ToValidUTF8(e.Message, "\uFFFD")
	if e.Line > 0 {
		message = strings.TrimSpace(fmt.Sprintf("%s (line %d, column %d)\n%s", message, e.Line, e.Column, e.Excerpt))
	}
	if c.version < version57 {
		c.send(failureTag, dictionary{"code": "Neo." + found.neo4j, "message": message})
		return
	}
	classification, _, _ := strings.Cut(found.neo4j, "Error")
	c.send(failureTag, dictionary{
		"neo4j_code": "Neo." + found.neo4j, "message": message, "gql_status": found.gql, "description": "error: " + message,
		"diagnostic_record": dictionary{"_classification": strings.ToUpper(classification) + "_ERROR", "ebb_class": e.Class, "ebb_code": e.Code},
	})
}
