package command

import (
	"strconv"
	"time"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/temporal"
)

// Setting is one of a connection's settings.
type Setting struct{ Name, Value, Initial, Help string }

// Activity is a transaction that is under way, or a statement that is waiting to start one.
type Activity struct {
	// ID names the transaction. Query is the number of its statement, and with Text is zero between statements.
	ID                string
	Query, Connection int64
	Graph, Role, Text string
	StartedAt         time.Time
	IsWaiting         bool
	// Terminate fails the transaction, and cancels its statement.
	Terminate func()
}

func settingRows(r *showRequest) (rows [][]any) {
	for _, s := range r.c.ListSettings() {
		if r.wants(s.Name) {
			rows = append(rows, []any{s.Name, s.Value, true, s.Initial, s.Help, s.Initial, s.Value != s.Initial, nil, false})
		}
	}
	return sortRows(rows, 0)
}

func transactionRows(r *showRequest) (rows [][]any) {
	for _, a := range r.c.ListActivity() {
		if !r.wants(a.ID) {
			continue
		}
		status, query := "Running", ""
		if a.IsWaiting {
			status = "Blocked"
		}
		if a.Query != 0 {
			query = "query-" + strconv.FormatInt(a.Query, 10)
		}
		startTime := datum.Moment(r.mem, temporal.FromEpoch(0, a.StartedAt.UnixNano(), temporal.Zone{}))
		elapsed := datum.Duration(r.mem, temporal.NewDuration(0, 0, 0, int64(time.Since(a.StartedAt))))
		rows = append(rows, []any{
			a.Graph, a.ID, query, "connection-" + strconv.FormatInt(a.Connection, 10), "", a.Role, a.Text, datum.PlainText(r.mem, startTime), status, elapsed,
		})
	}
	return sortRows(rows, 1)
}

func terminationRows(r *showRequest) (rows [][]any) {
	activity := r.c.ListActivity()
	for _, id := range r.names {
		row := []any{id, nil, "Transaction not found."}
		for _, a := range activity {
			if a.ID == id {
				a.Terminate()
				row = []any{id, a.Role, "Transaction terminated."}
			}
		}
		rows = append(rows, row)
	}
	return rows
}
