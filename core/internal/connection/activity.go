package connection

import (
	"strconv"
	"time"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/command"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/lexer"
)

// ListSettings implements command.Statement.
func (s *statement) ListSettings() (list []command.Setting) {
	now, initial := &s.conn.session.settings, &s.conn.initial.settings
	for _, setting := range settingTable {
		list = append(list, command.Setting{Name: setting.name, Value: setting.show(now), Initial: setting.show(initial), Help: setting.help})
	}
	return list
}

// CheckSetting implements command.Statement.
func (s *statement) CheckSetting(name, value string) {
	s.conn.session.settings.with(name, value, s.conn.db.Memory.Ceiling, fault.Nowhere)
}

// ListActivity implements command.Statement.
func (s *statement) ListActivity() (list []command.Activity) {
	sees := func(c *Connection) bool { return s.conn.session.role == "" || c == s.conn }
	busy := map[*transaction]bool{}
	for _, other := range s.conn.manager.statements {
		if other.ended || !sees(other.conn) {
			continue
		}
		open := other.conn.transactionOf(other.ticket.Owner)
		a := activityOf(other.conn, open, other)
		a.Query, a.Text, a.IsWaiting = other.ticket.Arrival(), other.text, other.isWaiting
		a.QueryStartedAt, a.Waited = other.arrivedAt, other.waited()
		if lexer.HoldsPassword(a.Text) {
			a.Text = ""
		}
		list, busy[open] = append(list, a), true
	}
	for _, c := range s.conn.manager.connections {
		if c.open != nil && !busy[c.open] && sees(c) {
			list = append(list, activityOf(c, c.open, nil))
		}
	}
	return list
}

// waited is how long a statement has waited for the lock.
func (s *statement) waited() time.Duration {
	if s.isWaiting || s.worker == nil {
		return time.Since(s.arrivedAt)
	}
	return max(0, time.Duration(s.StartedAt-s.arrivedAt.UnixNano()))
}

// activityOf takes an open transaction, a statement, or both.
func activityOf(c *Connection, open *transaction, s *statement) command.Activity {
	a := command.Activity{Connection: c.number, Graph: c.session.graph, Role: c.session.role}
	if open != nil {
		a.ID, a.StartedAt = transactionID(open.ticket), time.Unix(0, open.startedAt)
	} else {
		a.ID, a.StartedAt = transactionID(&s.ticket), s.arrivedAt
	}
	a.Terminate = func() {
		if open != nil {
			open.status = wire.TransactionFailed
		}
		if s != nil {
			s.interrupt(fault.New(fault.Cancelled, "Terminated", "the statement was ended by TERMINATE TRANSACTIONS, and changed nothing"))
		}
	}
	return a
}

func transactionID(ticket *database.Ticket) string {
	return "ebb-transaction-" + strconv.FormatInt(ticket.Arrival(), 10)
}
