package command

import (
	"slices"
	"strconv"
	"time"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/temporal"
)

// Activity is a transaction that is under way, or a statement that is waiting to start one.
type Activity struct {
	// ID names the transaction. Query is the number of its statement, and with Text is zero between statements.
	ID                string
	Query, Connection int64
	Graph, Role, Text string
	StartedAt         time.Time
	IsWaiting         bool
	// QueryStartedAt is when its statement arrived, and Waited how long that has waited for the lock.
	QueryStartedAt time.Time
	Waited         time.Duration
	// Terminate fails the transaction, and cancels its statement.
	Terminate func()
}

func transactionRows(r *showRequest) (rows [][]any) {
	for _, a := range r.c.ListActivity() {
		if r.wants(a.ID) {
			rows = append(rows, transactionRow(r, &a))
		}
	}
	return sortRows(rows, 1)
}

func transactionRow(r *showRequest, a *Activity) []any {
	moment := func(t time.Time) any {
		return datum.PlainText(r.mem, datum.Moment(r.mem, temporal.FromEpoch(0, t.UnixNano(), temporal.Zone{})))
	}
	duration := func(d time.Duration) any { return datum.Duration(r.mem, temporal.NewDuration(0, 0, 0, int64(d))) }
	status, queryStatus := "Running", "running"
	if a.IsWaiting {
		status, queryStatus = "Blocked", "waiting"
	}
	row := make([]any, len(r.columns))
	copy(row, []any{
		a.Graph, a.ID, "", "connection-" + strconv.FormatInt(a.Connection, 10), "", a.Role, a.Text, moment(a.StartedAt), status, duration(time.Since(a.StartedAt)),
	})
	set := func(column string, cell any) { row[slices.Index(r.columns, column)] = cell }
	set("waitTime", duration(a.Waited))
	if a.Query != 0 {
		set("currentQueryId", "query-"+strconv.FormatInt(a.Query, 10))
		set("currentQueryStatus", queryStatus)
		set("currentQueryStartTime", moment(a.QueryStartedAt))
		set("currentQueryElapsedTime", duration(time.Since(a.QueryStartedAt)))
		set("currentQueryWaitTime", duration(a.Waited))
	}
	return row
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
