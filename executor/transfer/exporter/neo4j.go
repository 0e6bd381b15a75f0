package exporter

import (
	"cmp"
	"math/bits"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/transfer/csvwrite"
)

// neo4jFiles writes what neo4j-admin's bulk importer takes: only its own types, and each value as it is.
type neo4jFiles struct {
	*job
	// These note what has been met.
	multiline, nuls, formulas, emptyLists, oddLabels bool
}

func (j *job) writeNeo4j() {
	n := &neo4jFiles{job: j}
	n.writeFile("nodes.csv", ":ID,:LABEL", datum.KindVertex)
	n.writeFile("relationships.csv", ":START_ID,:END_ID,:TYPE", datum.KindEdge)
	j.begin("import.sh")
	j.write("#!/bin/sh\n# Loads these files into a new database of Neo4j 5 or later: the one that is named, or neo4j.\n",
		`cd "$(dirname "$0")" || exit`, "\n", `neo4j-admin database import full "${1:-neo4j}" --nodes=nodes.csv --relationships=relationships.csv`)
	if n.multiline {
		j.write(" --multiline-fields=true")
	}
	j.write("\n")
	n.noteChanges()
	j.noteRules("Neo4j's importer", everyRule...)
}

func (n *neo4jFiles) noteChanges() {
	if n.nuls {
		n.note("CSV cannot hold the character U+0000: each is written as U+FFFD.")
	}
	if n.emptyLists {
		n.note("Neo4j's importer has no way to write an empty list: each is left out.")
	}
	if n.oddLabels {
		n.note("A label or a type has ; or starts with : or [, which the files cannot hold: each is written as _.")
	}
	if n.formulas {
		n.note("Some text starts as a formula does, and Neo4j needs it as it is: do not open these files in a spreadsheet.")
	}
}

func (n *neo4jFiles) writeFile(name, header string, kind datum.Kind) {
	keys, taken := n.findKeys(func(string) bool { return false }, kind), map[string]bool{}
	types := make([]string, len(keys.list))
	n.begin(name)
	n.write(header)
	for i, k := range keys.list {
		types[i] = k.neo4jType()
		if types[i] == "" {
			n.note("Neo4j has no type for the values of the %s property %q: they are written as text.", kind, k.name)
		}
		n.write(",")
		n.writeText(n.headerName(k.name, keys, taken) + ":" + cmp.Or(types[i], "string"))
	}
	n.write("\n")
	row := datum.NewItems(n.scratch.Context, len(keys.list))
	n.each(kind, func(entity datum.Value, labels []string, properties []datum.Entry) {
		n.writeIdentity(entity, labels)
		keys.fillRow(row, properties)
		for i, value := range row {
			n.write(",")
			n.writeValue(value, types[i])
		}
		n.write("\n")
		n.Spend(len(row) >> 3)
	})
}

// headerName replaces the characters that have a meaning in a header.
func (n *neo4jFiles) headerName(name string, keys keys, taken map[string]bool) string {
	plain := strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`:{}()"`, r) {
			return '_'
		}
		return r
	}, strings.TrimSpace(name))
	if plain == name && name != "" {
		return name
	}
	for plain == "" || keys.byName[plain] != nil || taken[plain] {
		plain += "_"
	}
	taken[plain] = true
	n.note("Neo4j's headers cannot have the key %q: it is called %q.", name, plain)
	return plain
}

// neo4jType is "" if Neo4j has none that fits all the values.
func (k *key) neo4jType() string {
	if k.kind != datum.KindList {
		return k.kinds.neo4jType()
	}
	if k.items == 0 {
		return "string[]"
	}
	if item := k.items.neo4jType(); item != "" && !k.hasSemicolon {
		return item + "[]"
	}
	return ""
}

func (s kindSet) neo4jType() string {
	switch kind := datum.Kind(bits.TrailingZeros32(uint32(s))); {
	case s == 1<<datum.KindInt:
		return "long"
	case s&^(1<<datum.KindInt) == 1<<datum.KindFloat:
		return "double"
	case s == 1<<kind && (kind == datum.KindBool || kind == datum.KindString || datum.KindDate <= kind && kind <= datum.KindPoint):
		return kind.String()
	}
	return ""
}

func (n *neo4jFiles) writeIdentity(entity datum.Value, labels []string) {
	if entity.Kind() == datum.KindVertex {
		n.writeID(entity)
	} else {
		start, end := n.entities.Endpoints(entity)
		n.writeID(start)
		n.write(",")
		n.writeID(end)
	}
	n.write(",")
	n.aside.Truncate(0)
	for i, label := range labels {
		if strings.Contains(label, ";") || label[0] == ':' || label[0] == '[' {
			label, n.oddLabels = strings.NewReplacer(";", "_", ":", "_", "[", "_").Replace(label), true
		}
		n.aside.Append(";"[:min(i, 1)])
		n.aside.Append(label)
	}
	if len(labels) > 0 {
		n.writeText(n.aside.Value().Str())
	}
}

func (n *neo4jFiles) writeValue(value datum.Value, declared string) {
	switch kind := value.Kind(); {
	case value.IsNull():
	case kind == datum.KindMap || kind == datum.KindList && declared == "":
		n.writeText(n.json(value))
	case kind == datum.KindList && value.Len() == 0:
		n.emptyLists = true
	case kind == datum.KindList:
		joined := datum.Buffer{Mem: n.scratch.Context}
		for i, item := range value.All() {
			joined.Append(";"[:min(i, 1)])
			joined.Append(n.cellText(item))
		}
		n.writeText(joined.Value().Str())
	case kind == datum.KindString, kind == datum.KindPoint:
		n.writeText(n.cellText(value))
	default:
		n.write(n.plainText(value))
	}
}

// cellText writes a point as the map alone, which is how Neo4j's importer documents it.
func (n *neo4jFiles) cellText(value datum.Value) string {
	text := n.plainText(value)
	if value.Kind() == datum.KindPoint {
		return text[len("point(") : len(text)-len(")")]
	}
	return text
}

func (n *neo4jFiles) writeText(text string) {
	n.multiline = n.multiline || strings.ContainsAny(text, "\r\n")
	n.formulas = n.formulas || csvwrite.IsFormula(text)
	if strings.IndexByte(text, 0) >= 0 {
		text, n.nuls = strings.ReplaceAll(text, "\x00", "\uFFFD"), true
	}
	n.writeQuoted(text, `"`)
}
