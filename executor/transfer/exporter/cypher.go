package exporter

import (
	"math"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
	"github.com/ebbgraph/ebb/lexer"
)

// The script gives each vertex a mark, a label and an indexed property, by which edges find
// their ends, and then takes it off. Rules come last, so that no trigger fires twice for a row.

func (j *job) writeCypher() {
	j.fileNamed(".cypher")
	j.write("BEGIN;\n")
	for _, role := range j.Roles {
		j.write("CREATE ROLE ", lexer.QuoteName(role), " IF NOT EXISTS;\n")
	}
	j.writeCypherGraph()
	j.writeTables(j.writeExactCell)
	for _, graph := range j.Graphs[1:] {
		if graph.Definition != "" {
			j.writeStatements(graph.Definition)
			continue
		}
		name := lexer.QuoteName(graph.Name)
		j.enter(graph)
		j.writeStatements("CREATE GRAPH "+name+" IF NOT EXISTS", "USE "+name)
		j.writeCypherGraph()
		j.writeStatements("USE " + lexer.QuoteName(j.Graphs[0].Name))
	}
	j.writeStatements(j.Tables.Views...)
	j.write("COMMIT;\n")
}

func (j *job) writeCypherGraph() {
	if j.Graph.Count(datum.KindVertex, nil) > 0 {
		j.writeCypherData()
	}
	for _, kind := range [...]schema.Kind{schema.Generated, schema.Index, schema.Constraint, schema.Policy, schema.Trigger} {
		for i, rule := range j.rules[kind] {
			// An older file may have the same index twice, which a script cannot make.
			if slices.ContainsFunc(j.rules[kind][:i], func(earlier *schema.Rule) bool { return rule.Repeats(&earlier.Declaration) }) {
				j.note("The %s %q is left out, as it repeats another.", kind, rule.Name)
				continue
			}
			j.writeStatements(rule.Text)
		}
	}
}

func (j *job) writeCypherData() {
	mark := "_export"
	for j.Graph.Key(mark) != store.NoKey || j.Graph.Count(datum.KindVertex, []string{mark}) > 0 {
		mark += "_"
	}
	j.writeCypherVertices(mark)
	j.write("CREATE INDEX ", mark, " FOR (n:", mark, ") ON (n.", mark, ");\n")
	j.writeCypherEdges(mark)
	j.write("DROP INDEX ", mark, ";\nMATCH (n:", mark, ") REMOVE n:", mark, ", n.", mark, ";\n")
}

func (j *job) writeCypherVertices(mark string) {
	open, alike := statements{job: j}, []string(nil)
	endings := map[*string]string{} // by the labels' address, which the store shares among vertices
	j.each(datum.KindVertex, func(vertex datum.Value, labels []string, properties []datum.Entry) {
		if !open.continues(slices.Equal(labels, alike)) {
			var address *string
			if len(labels) > 0 {
				address = &labels[0]
			}
			if endings[address] == "" {
				endings[address] = "\n] AS v CREATE (n" + j.labelText(labels) + ":" + mark + ") SET n = v[1], n." + mark + " = v[0];\n"
			}
			alike, open.ending = labels, endings[address]
			j.write("UNWIND [\n  ")
		}
		j.write("[")
		j.writeID(vertex)
		j.writeCypherProperties(vertex, labels, properties)
	})
	open.close()
}

func (j *job) writeCypherEdges(mark string) {
	open, alike := statements{job: j}, ""
	j.each(datum.KindEdge, func(edge datum.Value, labels []string, properties []datum.Entry) {
		if !open.continues(labels[0] == alike) {
			if labels[0] != alike {
				alike, open.ending = labels[0], "\n] AS e MATCH (a:"+mark+" {"+mark+": e[0]}), (b:"+mark+" {"+mark+": e[1]}) "+
					"CREATE (a)-[r"+j.labelText(labels)+"]->(b) SET r = e[2];\n"
			}
			j.write("UNWIND [\n  ")
		}
		start, end := j.entities.Endpoints(edge)
		j.write("[")
		j.writeID(start)
		j.write(", ")
		j.writeID(end)
		j.writeCypherProperties(edge, labels, properties)
	})
	open.close()
}

// writeCypherProperties ends a row. It leaves out what the script's rules will compute.
func (j *job) writeCypherProperties(entity datum.Value, labels []string, properties []datum.Entry) {
	for _, rule := range j.rules[schema.Generated] {
		if rule.Entity == entity.Kind() && slices.Contains(labels, rule.Label) {
			properties = slices.DeleteFunc(properties, func(e datum.Entry) bool { return e.Key.Str() == rule.Keys[0] })
		}
	}
	j.write(", ")
	j.writeCypherMap(properties)
	j.write("]")
}

func (j *job) writeCypherMap(entries []datum.Entry) {
	j.write("{")
	for i, entry := range entries {
		j.writeSeparator(i)
		if isPlainName(entry.Key.Str()) {
			j.write(entry.Key.Str())
		} else {
			j.writeQuoted(entry.Key.Str(), "`")
			j.noteCarriageReturn(entry.Key.Str())
		}
		j.write(": ")
		j.writeCypherValue(entry.Value)
	}
	j.write("}")
}

func (j *job) writeCypherValue(v datum.Value) {
	switch kind := v.Kind(); {
	case kind == datum.KindMap:
		j.writeCypherMap(v.Entries())
	case kind == datum.KindList:
		j.write("[")
		for i, item := range v.All() {
			j.writeSeparator(i)
			j.writeCypherValue(item)
		}
		j.write("]")
	case kind == datum.KindFloat && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		j.write("toFloat('", j.plainText(v), "')")
	case kind == datum.KindNumeric:
		j.write("'", j.plainText(v), "'::numeric")
	case kind == datum.KindPoint:
		j.write(j.plainText(v))
	case kind > datum.KindNumeric:
		j.write(kind.String(), "('", j.plainText(v), "')")
	default:
		j.out.WriteText(v, nil, nil)
	}
}

// noteCarriageReturn warns of one in a name, since Cypher's names have no escapes.
func (j *job) noteCarriageReturn(name string) {
	if strings.IndexByte(name, '\r') >= 0 {
		j.note("A name has a carriage return, which becomes a line feed if the script is run as a text file.")
	}
}

func isPlainName(name string) bool {
	for i := range len(name) {
		if b := name[i]; (b|0x20)-'a' >= 26 && b != '_' && (i == 0 || b-'0' > 9) {
			return false
		}
	}
	return name != ""
}

func (j *job) labelText(labels []string) string {
	var text []byte
	for _, label := range labels {
		j.noteCarriageReturn(label)
		if !isPlainName(label) {
			label = lexer.QuoteName(label)
		}
		text = append(append(text, ':'), label...)
	}
	return string(text)
}
