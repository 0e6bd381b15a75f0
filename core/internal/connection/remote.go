package connection

import (
	"errors"
	"slices"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/units"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// confinement is what a server's client cannot go beyond if it has connected as a role.
type confinement struct{ memoryLimit, statementTimeout int64 }

// mustAllow lets any settings through if there is no confinement.
func (c *confinement) mustAllow(s *settings) {
	switch {
	case c == nil:
	case s.memoryLimit > c.memoryLimit:
		panic(fault.New(fault.Permission, "InsufficientPrivilege", "a role cannot raise memory_limit above the server's %s", units.FormatSize(c.memoryLimit)))
	case c.statementTimeout > 0 && (s.statementTimeout == 0 || s.statementTimeout > c.statementTimeout):
		panic(fault.New(fault.Permission, "InsufficientPrivilege", "a role cannot lift statement_timeout above the server's %d ms", c.statementTimeout))
	}
}

// files returns those that the connection's statements may read.
func (c *Connection) files() hostio.Files {
	if c.confinement != nil {
		return withheldFiles{c.db.Host.Files}
	}
	return c.db.Host.Files
}

type withheldFiles struct{ hostio.Files }

func (withheldFiles) Open(string) (hostio.File, error) {
	return nil, errors.New("only the owner reads a server's files")
}

// LookUp is for the owner alone, since it gives a verifier.
func (c *Connection) LookUp(role, graph string) *wire.Found {
	if c.roleIsFixed {
		panic(fault.New(fault.Permission, "NotTheOwner", "the role %s cannot look up other roles; only the owner can", c.initial.role))
	}
	committed := c.db.Catalog
	return &wire.Found{
		IsRole: slices.Contains(committed.Roles, role), Verifier: committed.Verifiers[role],
		IsGraph: graph != catalog.Graph && committed.Graphs[graph].Graph != nil,
	}
}

// Abort fails the open transaction, if there is one, and returns its status.
func (c *Connection) Abort() string {
	if c.open != nil {
		c.open.status = wire.TransactionFailed
	}
	return c.status()
}
