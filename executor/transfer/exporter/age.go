package exporter

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// The script inserts straight into the tables of AGE's labels, which is far quicker than Cypher
// and needs no $$ quoting. It has only SQL, so psql and any driver can run it. It has no LOAD, which
// only a superuser may run: calling one of AGE's functions loads the library.
const ageStart = `BEGIN;
SET LOCAL client_encoding = 'UTF8';
SET LOCAL standard_conforming_strings = on;
CREATE EXTENSION IF NOT EXISTS age;
SET LOCAL search_path = ag_catalog, "$user", public;
`

// ageScript writes one graph's part of the script.
type ageScript struct {
	*job
	source Graph
	graph  string // its name in AGE
	// tables has one for each edge type, and for each label that some vertex has first.
	tables   map[ageLabel]*ageTable
	inOrder  []*ageTable
	taken    map[string]bool
	labelKey string // the property for a vertex's labels, if it has several

	severalLabels, temporals, points, nuls bool
}

type ageLabel struct {
	kind datum.Kind
	name string
}

// ageTable is a label as AGE has it. A new graph numbers its labels from 3, in the order of their making.
type ageTable struct {
	ageLabel
	table  string
	number int64
	lastID int64
}

func (j *job) writeAGE() {
	var scripts []*ageScript
	schemas := map[string]bool{}
	for _, graph := range j.Graphs {
		a := &ageScript{job: j, source: graph, tables: map[ageLabel]*ageTable{}, taken: map[string]bool{"_ag_label_vertex": true, "_ag_label_edge": true}}
		j.enter(graph)
		a.nameGraph(schemas)
		a.survey()
		scripts = append(scripts, a)
	}
	j.fileNamed(".sql")
	j.write("-- For PostgreSQL with Apache AGE. Run it with psql -v ON_ERROR_STOP=1 -f FILE.\n")
	for _, note := range j.Notes {
		j.write("-- ", note, "\n") // each name in it is quoted, so it is one line
	}
	j.write(ageStart)
	for _, a := range scripts {
		a.writeGraph()
	}
	if len(j.Tables.Sequences)+len(j.Tables.List)+len(j.Tables.Views) > 0 {
		j.writePostgresTables()
	}
	j.write("COMMIT;\n")
}

func (j *job) writePostgresTables() {
	j.write("SET LOCAL search_path = public, ag_catalog;\n")
	for _, role := range j.Tables.Grantees { // roles belong to the whole server, which may have them already
		j.write("DO ")
		name := "'" + strings.ReplaceAll(role, "'", "''") + "'"
		j.writeQuoted("BEGIN IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = "+name+") THEN CREATE ROLE "+sqlName(role)+"; END IF; END", "'")
		j.write(";\n")
	}
	cells := &ageScript{job: j}
	j.writeTables(func(v datum.Value, t sqltype.Type) {
		if t.IsDynamic() || t.Items >= sqltype.JSONB || t.Kind.IsText() || t.Items.IsText() {
			v = cells.mapped(v)
		}
		j.writeLiteral(v, t)
	})
	j.writeStatements(j.Tables.Views...)
	cells.noteMapped()
}

func (a *ageScript) writeGraph() {
	j := a.job
	j.enter(a.source)
	j.write("SELECT create_graph('", a.graph, "');\n")
	if a.source.Definition != "" {
		j.write("COMMENT ON SCHEMA ", sqlName(a.graph), " IS ")
		j.writeQuoted(a.source.Definition, "'")
		j.write(";\n")
	}
	for _, t := range a.inOrder {
		if t.name != "" {
			j.write("SELECT create_", t.kind.String()[:1], "label('", a.graph, "', '", t.table, "');\n")
		}
	}
	a.writeRows(datum.KindVertex, " (id, properties) VALUES\n  ")
	a.writeRows(datum.KindEdge, " (start_id, end_id, properties) VALUES\n  ")
	for _, t := range a.inOrder {
		if t.kind == datum.KindVertex {
			// The name of a long label's sequence is cut short, so ask PostgreSQL.
			j.write("SELECT setval(pg_get_serial_sequence('", a.relation(t), "', 'id'), ", strconv.FormatInt(t.lastID, 10), ");\n")
		}
	}
	a.writeRules()
}

func (a *ageScript) survey() {
	if a.source.Definition != "" {
		a.note("The property graph %q becomes an AGE graph: a copy that does not follow its tables, with its definition as a comment.", a.source.Name)
	}
	a.labelKey = "_labels"
	for _, kind := range [...]datum.Kind{datum.KindVertex, datum.KindEdge} {
		a.each(kind, func(entity datum.Value, labels []string, properties []datum.Entry) {
			t := a.tableFor(kind, labels)
			t.lastID, a.severalLabels = max(t.lastID, entryID(entity)), a.severalLabels || len(labels) > 1
			for _, property := range properties {
				if key := property.Key.Str(); strings.HasPrefix(key, a.labelKey) {
					a.labelKey = key + "_"
				}
				a.mapped(property.Key)
				a.mapped(property.Value)
			}
		})
	}
	a.nameTables()
	if a.severalLabels {
		a.note("AGE gives a vertex one label: one with several keeps its first, and lists them all in the property %q.", a.labelKey)
	}
	a.noteMapped()
	a.noteRules("AGE", schema.Generated, schema.Policy, schema.Trigger)
	for _, rule := range slices.Concat(a.rules[schema.Index], a.rules[schema.Constraint]) {
		switch {
		case rule.Semantic != nil:
			a.note("The %s index %q is left out, as AGE has no such index.", rule.Method, rule.Name)
		case rule.Type.IsSet():
			a.note("The constraint %q is left out, as AGE does not have Cypher's types.", rule.Name)
		case a.tableOf(rule) == nil && rule.Form != schema.LookupIndex:
			a.note("The %s %q is left out, as nothing has its label first.", rule.Kind, rule.Name)
		}
	}
}

func (a *ageScript) noteMapped() {
	if a.temporals {
		a.note("AGE has no dates, times or durations: each is written as its ISO 8601 string.")
	}
	if a.points {
		a.note("AGE has no points: each is written as a map of its coordinates and crs.")
	}
	if a.nuls {
		a.note("PostgreSQL's text cannot hold the character U+0000: each is written as U+FFFD.")
	}
}

func (a *ageScript) tableFor(kind datum.Kind, labels []string) *ageTable {
	label := ageLabel{kind: kind}
	if len(labels) > 0 {
		label.name = labels[0]
	}
	if a.tables[label] == nil {
		a.tables[label] = &ageTable{ageLabel: label}
		a.inOrder = append(a.inOrder, a.tables[label])
	}
	return a.tables[label]
}

func (a *ageScript) tableOf(rule *schema.Rule) *ageTable {
	return a.tables[ageLabel{rule.Entity, rule.Label}]
}

func (a *ageScript) relation(t *ageTable) string { return `"` + a.graph + `"."` + t.table + `"` }

// entryID is unique among a graph's vertices, even those that have changed their first label.
func entryID(vertex datum.Value) int64 { return int64(vertex.Ref()) + 1 }

// writeGraphID writes a call of _graphid, because a 32-bit AGE such as PGlite's cannot read the literal.
func (a *ageScript) writeGraphID(vertex datum.Value) {
	a.write("_graphid(")
	a.writeInt(a.tableFor(datum.KindVertex, a.entities.Labels(vertex)).number)
	a.write(", ")
	a.writeInt(entryID(vertex))
	a.write("), ")
}

func (a *ageScript) writeRows(kind datum.Kind, columns string) {
	open, alike := statements{job: a.job, ending: ";\n"}, (*ageTable)(nil)
	a.each(kind, func(entity datum.Value, labels []string, properties []datum.Entry) {
		if t := a.tableFor(kind, labels); !open.continues(t == alike) {
			a.write(`INSERT INTO "`, a.graph, `"."`, t.table, `"`, columns)
			alike = t
		}
		a.write("(")
		if kind == datum.KindVertex {
			a.writeGraphID(entity)
		} else {
			start, end := a.entities.Endpoints(entity)
			a.writeGraphID(start)
			a.writeGraphID(end)
		}
		entries := datum.NewEntries(a.scratch.Context, len(properties)+1)[:len(properties)]
		copy(entries, properties)
		if len(labels) > 1 {
			entries = append(entries, datum.Entry{Key: datum.String(a.scratch.Context, a.labelKey), Value: a.listOf(labels)})
		}
		a.writeQuoted(a.text(a.mapped(datum.Map(entries))), "'")
		a.write(")")
	})
	open.close()
}

// mapped returns a value as AGE can hold it, and notes what had to change.
func (a *ageScript) mapped(v datum.Value) datum.Value {
	mem := a.scratch.Context
	switch kind := v.Kind(); {
	case kind == datum.KindList:
		items := datum.NewItems(mem, v.Len())
		for i, item := range v.All() {
			items[i] = a.mapped(item)
		}
		return datum.List(items)
	case kind == datum.KindMap:
		entries := datum.NewEntries(mem, v.Len())
		for i, entry := range v.Entries() {
			entries[i] = datum.Entry{Key: a.mapped(entry.Key), Value: a.mapped(entry.Value)}
		}
		return datum.Map(entries)
	case kind == datum.KindString && strings.IndexByte(v.Str(), 0) >= 0:
		a.nuls = true
		return datum.String(mem, strings.ReplaceAll(v.Str(), "\x00", "\uFFFD"))
	case kind == datum.KindPoint:
		a.points = true
		return datum.ParseText(mem, a.json(v))
	case kind > datum.KindNumeric:
		a.temporals = true
		return datum.PlainText(mem, v)
	default:
		return v
	}
}

// writeRules makes indexes on the expression by which AGE reads a property, and checks of it. AGE reads
// a pattern's {name: …} as containment instead, which only a GIN index of all the properties serves.
func (a *ageScript) writeRules() {
	hasGIN := map[*ageTable]bool{}
	for _, rule := range slices.Concat(a.rules[schema.Index], a.rules[schema.Constraint]) {
		t := a.tableOf(rule)
		if t == nil || rule.Semantic != nil || rule.Form == schema.LookupIndex {
			continue
		}
		if rule.IsOrdered() && !hasGIN[t] {
			hasGIN[t] = true
			a.write("CREATE INDEX ON ", a.relation(t), " USING gin (properties);\n")
		}
		if rule.Kind == schema.Index {
			a.writeKeys("CREATE INDEX ON "+a.relation(t)+" (", rule.Keys, ", ", ");\n")
		}
		if rule.Unique {
			a.writeKeys("CREATE UNIQUE INDEX ON "+a.relation(t)+" (", rule.Keys, ", ", ");\n")
		}
		if rule.NotNull {
			a.writeKeys("ALTER TABLE "+a.relation(t)+" ADD CHECK (", rule.Keys, " IS NOT NULL AND ", " IS NOT NULL);\n")
		}
	}
}

func (a *ageScript) writeKeys(before string, keys []string, between, after string) {
	a.write(before)
	for i, key := range keys {
		if i > 0 {
			a.write(between)
		}
		a.write("agtype_access_operator(properties, ")
		a.writeQuoted(a.text(a.mapped(datum.String(a.scratch.Context, key))), "'")
		a.write("::agtype)")
	}
	a.write(after)
}
