package pgwire

import (
	"strings"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/host/internal/service"
	"github.com/ebbgraph/ebb/lexer"
)

// These bound a connection's statements and portals together.
const (
	maxKept      = 10_000
	maxKeptBytes = 2 * service.MaxMessage
)

// statement is a text, with its description if it has been analysed. Its plan is in the engine's cache.
type statement struct {
	lexer.Statement
	// source is all that the client sent with it, in which the positions of errors count.
	source  string
	columns []string
	kind    wire.Description
}

func (s *statement) bytes() int {
	return len(s.source) + 4*len(s.kind.ParameterTypes) + 32*len(s.columns)
}

// portal is a statement with its parameters, and then its result.
type portal struct {
	*statement
	parameters []byte
	formats    []int16 // nil for all text
	// describesRows is set in a simple query, whose client does not ask for that.
	describesRows bool
	// result is set from its start until its last row, and tag after that.
	result *service.Result
	tag    string
	input  copyInput
}

func (p *portal) bytes() int { return len(p.source) + len(p.parameters) }

func (p *portal) close() {
	if p.result != nil {
		p.result.Close()
		p.result = nil
	}
}

// kept is what a client has named. The empty name is one like any other, but that it is replaced unasked.
type kept struct {
	statements map[string]*statement
	portals    map[string]*portal
	keptBytes  int
}

func newKept() kept { return kept{statements: map[string]*statement{}, portals: map[string]*portal{}} }

func (k *kept) reserve(bytes int) error {
	if len(k.statements)+len(k.portals) >= maxKept || k.keptBytes+bytes > maxKeptBytes {
		return refuse("TooManyPrepared", "a connection keeps at most %d statements and portals, of %d MB in all; close some", maxKept, maxKeptBytes>>20)
	}
	k.keptBytes += bytes
	return nil
}

func (k *kept) keepStatement(name string, s *statement) error {
	err := k.reserve(len(name) + s.bytes())
	if err == nil {
		k.statements[name] = s
	}
	return err
}

func (k *kept) keepPortal(name string, p *portal) error {
	err := k.reserve(len(name) + p.bytes())
	if err == nil {
		k.portals[name] = p
	}
	return err
}

func (k *kept) statementNamed(name string) (*statement, error) {
	if k.statements[name] == nil {
		return nil, refuse("PreparedStatementNotFound", "prepared statement %.100q does not exist", name)
	}
	return k.statements[name], nil
}

func (k *kept) portalNamed(name string) (*portal, error) {
	if k.portals[name] == nil {
		return nil, refuse("PortalNotFound", "portal %.100q does not exist", name)
	}
	return k.portals[name], nil
}

func (k *kept) dropStatement(name string) {
	if s := k.statements[name]; s != nil {
		k.keptBytes -= len(name) + s.bytes()
		delete(k.statements, name)
	}
}

func (k *kept) dropPortal(name string) {
	if p := k.portals[name]; p != nil {
		p.close()
		k.keptBytes -= len(name) + p.bytes()
		delete(k.portals, name)
	}
}

func (k *kept) closePortals() {
	for name := range k.portals {
		k.dropPortal(name)
	}
}

func (k *kept) dropStatements() {
	for name := range k.statements {
		k.dropStatement(name)
	}
}

// deallocated returns the name, if s is a DEALLOCATE of a statement that Parse has made. The engine does not know of those.
func (k *kept) deallocated(s *statement) *string {
	var words []string
	scanner := lexer.NewSQLScanner(s.Text)
	for t := scanner.Next(); t.Kind != lexer.EOF; t = scanner.Next() {
		word := s.Text[t.Offset:t.End]
		if t.Kind != lexer.Word && t.Kind != lexer.QuotedName || len(words) == 0 && !strings.EqualFold(word, "deallocate") {
			return nil
		}
		words = append(words, lexer.SQLNameValue(word))
	}
	if last := len(words) - 1; (last == 1 || last == 2 && words[1] == "prepare") && words[last] != "" && k.statements[words[last]] != nil {
		return &words[last]
	}
	return nil
}
