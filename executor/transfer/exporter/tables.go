package exporter

import (
	"math"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
	"github.com/ebbgraph/ebb/executor/store"
)

// Tables is the SQL side of a database.
type Tables struct {
	// Rows is the graph that holds them. A table's name is the label of its rows.
	Rows *store.Graph
	// Sequences has the statements that make those, which come first.
	Sequences []string
	List      []Table
	// After has the statements that follow the rows: sequences' positions, foreign keys and grants.
	After []string
	// Views has the statements that make the views, and their grants. They follow the graphs.
	Views []string
	// Grantees are the roles that those name.
	Grantees []string
}

// Table is one table, with the statements that make it.
type Table struct {
	Name       string
	Definition []string
	// Columns leaves out the generated ones.
	Columns []Column
}

// Column is a column of a Table.
type Column struct {
	Name string
	Type sqltype.Type
}

// cellWriter writes a value that is not null as a SQL expression for its column.
type cellWriter func(v datum.Value, t sqltype.Type)

// writeTables writes SQL that both Ebb and PostgreSQL read, apart from what writeCell makes.
func (j *job) writeTables(writeCell cellWriter) {
	j.writeStatements(j.Tables.Sequences...)
	for _, table := range j.Tables.List {
		j.writeStatements(table.Definition...)
		j.writeTableRows(table, writeCell)
	}
	j.writeStatements(j.Tables.After...)
}

func (j *job) writeStatements(statements ...string) {
	for _, text := range statements {
		j.write(text, ";\n")
		j.flushIfFull()
	}
}

func (j *job) writeTableRows(table Table, writeCell cellWriter) {
	rows, open := j.Tables.Rows, statements{job: j, ending: ";\n"}
	names, keys := make([]string, len(table.Columns)), make([]store.Key, len(table.Columns))
	for i, column := range table.Columns {
		names[i], keys[i] = sqlName(column.Name), rows.Key(column.Name)
	}
	insert := "INSERT INTO " + sqlName(table.Name)
	insertValues := insert + " (" + strings.Join(names, ", ") + ") OVERRIDING SYSTEM VALUE VALUES\n  "
	rows.Select(datum.KindVertex, []string{table.Name}).Each(j.Spend, func(row datum.Value) {
		defer j.flushIfFull()
		if len(keys) == 0 {
			j.write(insert, " DEFAULT VALUES;\n")
			return
		}
		if !open.continues(true) {
			j.write(insertValues)
		}
		mark := j.scratch.Mark()
		j.write("(")
		for i, key := range keys {
			j.writeSeparator(i)
			if value := rows.PropertyAt(row.Ref(), key); value.IsNull() {
				j.write("NULL")
			} else {
				writeCell(value, table.Columns[i].Type)
			}
		}
		j.write(")")
		j.scratch.Release(mark)
		j.Spend(len(keys))
	})
	open.close()
}

func sqlName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// writeLiteral writes a value as PostgreSQL would print it, which the column's type then reads.
func (j *job) writeLiteral(v datum.Value, t sqltype.Type) {
	switch {
	case t == sqltype.Agtype.Type():
		j.writeQuoted(j.text(v), "'")
	case t.Kind.IsInteger(), t.Kind == sqltype.Boolean:
		j.write(j.text(v))
	case t.Items == sqltype.Agtype:
		j.write("ARRAY[")
		for i, item := range v.Items() {
			j.writeSeparator(i)
			if item.IsNull() {
				j.write("NULL")
			} else {
				j.writeQuoted(j.text(item), "'")
			}
		}
		j.write("]::agtype[]")
	default:
		env := function.Env{Mem: j.scratch.Context, Spend: j.Spend}
		j.writeQuoted(sqltype.Conversion{From: t, To: sqltype.Text.Type(), How: sqltype.Explicit}.Apply(&env, v).Str(), "'")
	}
}

// writeExactCell falls back on agtype's text for a value that a literal would not bring back as it is.
func (j *job) writeExactCell(v datum.Value, t sqltype.Type) {
	if t.IsDynamic() || t.Items == sqltype.JSONB || survivesAsLiteral(v) && t.Items != sqltype.Agtype {
		j.writeLiteral(v, t)
		return
	}
	j.writeQuoted(j.text(v), "'")
	j.write("::agtype::", t.String())
}

func survivesAsLiteral(v datum.Value) bool {
	switch v.Kind() {
	case datum.KindString: // reading a script turns a carriage return into a line feed
		return !strings.ContainsAny(v.Str(), "\r\x00")
	case datum.KindFloat:
		return v.Float() != 0 || !math.Signbit(v.Float())
	case datum.KindDate, datum.KindLocalTime, datum.KindLocalDateTime, datum.KindDateTime:
		m := v.Moment() // Cypher makes finer times, and more years, than SQL reads
		return m.Nanosecond()%1000 == 0 && (!m.Kind.HasDate() || m.Component("year") >= 1 && m.Component("year") <= 9999)
	case datum.KindDuration:
		return v.Duration().Nanos%1000 == 0
	case datum.KindList:
		return !slices.ContainsFunc(v.Items(), func(item datum.Value) bool { return item.Kind() == datum.KindList || !survivesAsLiteral(item) })
	default:
		return true
	}
}
