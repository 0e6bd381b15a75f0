package connection

import (
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/command"
)

// session is what a connection chooses for itself. It is immutable: a change makes a new one,
// so that a rollback can put the old one back.
type session struct {
	role     string // empty for the owner
	graph    string
	settings settings
}

// isSessionCommand tells the statements that change a connection and nothing else.
func isSessionCommand(parsed ast.Statement) bool {
	switch parsed.(type) {
	case *ast.Prepare, *ast.Deallocate, *ast.SetSetting, *ast.ResetSetting, *ast.SetRole, *ast.UseGraph:
		return true
	default:
		return false
	}
}

func runSessionCommand(s *statement, parsed ast.Statement) {
	conn, next := s.conn, *s.conn.session
	switch c := parsed.(type) {
	case *ast.Prepare:
		prepareNamed(s, c)
		return
	case *ast.Deallocate:
		if c.Name.Text != "" {
			conn.prepared.byName(c.Name)
		}
		conn.prepared.deallocateNamed(c.Name.Text)
		return
	case *ast.SetSetting:
		next.settings = next.settings.with(c.Name, c.Value, conn.db.Memory.Ceiling, c.Offset)
	case *ast.ResetSetting:
		next.settings = conn.initial.settings
		if c.Name != "" {
			value := findSetting(c.Name, c.Offset).show(&conn.initial.settings)
			next.settings = conn.session.settings.with(c.Name, value, conn.db.Memory.Ceiling, c.Offset)
		}
	case *ast.SetRole:
		conn.mustMayBecome(c.Name.Text, c.Name.Offset)
		if c.Name.Text != conn.initial.role {
			s.State().MustHaveRole(c.Name.Text, c.Name.Offset)
		}
		next.role = c.Name.Text
	case *ast.UseGraph:
		s.State().Graph(c.Name, c.Offset)
		next.graph = c.Name
	}
	s.txn.changeSession(&next)
}

func (c *Connection) mustMayBecome(role string, offset int) {
	if c.roleIsFixed && role != c.initial.role {
		panic(fault.New(fault.Permission, "RoleIsFixed", "this connection was opened as the role %s, and cannot leave it", c.initial.role).At(offset))
	}
}

// show answers SHOW with a word that may be a setting's name, or with ALL.
func show(c *command.Context, settings *settings, s *ast.ShowSetting) {
	if other, exists := command.Show(s.Name); exists {
		other.Run(c)
		return
	}
	if s.Name != "" {
		value := findSetting(s.Name, s.Offset).show(settings)
		c.Describe(s.Name)
		c.EmitRow(value)
		return
	}
	c.Describe("name", "setting", "description")
	for _, setting := range settingTable {
		c.EmitRow(setting.name, setting.show(settings), setting.help)
	}
}
