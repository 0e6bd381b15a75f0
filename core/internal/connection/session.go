package connection

import (
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/command"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
)

// session is what a connection chooses for itself. It is immutable: a change makes a new one,
// so that a rollback can put the old one back.
type session struct {
	role     string // empty for the owner
	graph    string
	settings settings
	// lasting is the one to go back to when the transaction ends, or nil if nothing has been set locally.
	lasting *session
}

// editSession makes a change that lasts, or that ends with the transaction.
func editSession(s *statement, isLocal bool, edit func(next *session)) {
	now := s.conn.session
	next := *now
	edit(&next)
	switch {
	case isLocal && now.lasting == nil:
		next.lasting = now
	case !isLocal && now.lasting != nil:
		next.lasting = new(*now.lasting)
		edit(next.lasting)
	}
	s.txn.changeSession(&next)
}

// Drawn implements sqlbinder.Session.
func (s *statement) Drawn() *sqlfunction.Drawn { return &s.conn.drawn }

// Setting implements sqlbinder.Session.
func (s *statement) Setting(name string) string {
	_, value := showSetting(s, name, fault.Nowhere)
	return value
}

func showSetting(s *statement, name string, offset int) (spelling, value string) {
	switch {
	case name == "transaction_read_only" && s.txn.readOnly:
		return name, "on"
	case name == "is_superuser" && s.conn.session.role != "":
		return name, "off"
	default:
		return s.conn.session.settings.show(name, offset)
	}
}

// Configure implements sqlbinder.Session.
func (s *statement) Configure(name string, value *string, isLocal bool) {
	configure(s, name, value, isLocal, fault.Nowhere)
}

func configure(s *statement, name string, value *string, isLocal bool, offset int) {
	if value == nil {
		_, initial := s.conn.initial.settings.show(name, offset)
		value = &initial
	}
	switch {
	case name != "transaction_read_only":
	case isSpelling(*value, "on", onValues):
		s.txn.readOnly = true
		return
	case s.txn.readOnly:
		panic(fault.New(fault.Transaction, "ReadOnlyTransaction", "a read-only transaction cannot be made to write").At(offset))
	}
	editSession(s, isLocal, func(next *session) {
		next.settings = next.settings.with(name, *value, s.conn.db.Memory.Ceiling, offset)
	})
}

// isSessionCommand tells the statements that change a connection and nothing else.
func isSessionCommand(parsed ast.Statement) bool {
	switch parsed.(type) {
	case *ast.Prepare, *ast.Deallocate, *ast.SetSetting, *ast.ResetSetting, *ast.SetRole, *ast.UseGraph, *sqlast.Discard, *sqlast.Preamble:
		return true
	default:
		return false
	}
}

func runSessionCommand(s *statement, parsed ast.Statement) {
	conn := s.conn
	switch c := parsed.(type) {
	case *ast.Prepare:
		prepareNamed(s, c)
	case *ast.Deallocate:
		if c.Name.Text != "" {
			conn.prepared.byName(c.Name)
		}
		conn.prepared.deallocateNamed(c.Name.Text)
	case *ast.SetSetting:
		configure(s, c.Name, &c.Value, c.Local, c.Offset)
	case *ast.ResetSetting:
		if c.Name != "" {
			configure(s, c.Name, nil, c.Local, c.Offset)
		} else {
			editSession(s, false, func(next *session) { next.settings = conn.initial.settings })
		}
	case *ast.SetRole:
		conn.mustMayBecome(c.Name.Text, c.Name.Offset)
		if c.Name.Text != conn.initial.role {
			s.State().MustHaveRole(c.Name.Text, c.Name.Offset)
		}
		editSession(s, c.Local, func(next *session) { next.role = c.Name.Text })
	case *ast.UseGraph:
		s.State().Graph(c.Name, c.Offset)
		editSession(s, false, func(next *session) { next.graph = c.Name })
	case *sqlast.Discard:
		if s.txn.status != "" {
			panic(fault.New(fault.Transaction, "TransactionOpen", "DISCARD ALL cannot run inside a transaction block"))
		}
		s.txn.changeSession(conn.initial)
		conn.drawn = sqlfunction.Drawn{}
		conn.prepared.deallocateNamed("")
	}
}

func (c *Connection) mustMayBecome(role string, offset int) {
	if c.roleIsFixed && role != c.initial.role {
		panic(fault.New(fault.Permission, "RoleIsFixed", "this connection was opened as the role %s, and cannot leave it", c.initial.role).At(offset))
	}
}

// show answers SHOW with a word that may be a setting's name, or with ALL.
func show(running *statement, s *ast.ShowSetting) {
	c, settings := running.context(), &running.conn.session.settings
	if other, exists := command.Show(s.Name); exists {
		other.Run(c)
		return
	}
	if s.Name != "" {
		name, value := showSetting(running, s.Name, s.Offset)
		c.Describe(name)
		c.EmitRow(value)
		return
	}
	c.Describe("name", "setting", "description")
	for _, setting := range settingTable {
		c.EmitRow(setting.name, setting.show(settings), setting.help)
	}
}
