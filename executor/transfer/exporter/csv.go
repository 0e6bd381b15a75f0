package exporter

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/transfer/csvwrite"
)

// The files' headers follow Neo4j's, with types of Ebb's own. A column that no plain type fits is in agtype's text form.

func (j *job) writeCSV() {
	j.noteRules("CSV", everyRule...)
	if !j.split {
		j.fileNamed(".csv")
		j.writeTable(":ID,:LABEL,:START_ID,:END_ID,:TYPE", datum.KindVertex, datum.KindEdge)
		return
	}
	j.begin("nodes.csv")
	j.writeTable(":ID,:LABEL", datum.KindVertex)
	j.begin("edges.csv")
	j.writeTable(":START_ID,:END_ID,:TYPE", datum.KindEdge)
}

func (j *job) writeTable(header string, kinds ...datum.Kind) {
	keys := j.findKeys(needsEscaping, kinds...)
	j.write(header)
	for _, k := range keys.list {
		name := k.name
		if !survivesBare(name) {
			name = j.text(datum.String(j.scratch.Context, name))
		}
		j.write(",")
		j.writeField(name + ":" + k.csvType())
	}
	j.write("\n")
	row, between := datum.NewItems(j.scratch.Context, len(keys.list)), ",,,"[:3*(len(kinds)-1)]
	for _, kind := range kinds {
		j.each(kind, func(entity datum.Value, labels []string, properties []datum.Entry) {
			j.writeRowStart(entity, labels, between)
			keys.fillRow(row, properties)
			for i, value := range row {
				j.write(",")
				j.writeCell(keys.list[i], value)
			}
			j.write("\n")
			j.Spend(len(row) >> 3)
		})
	}
}

// writeRowStart writes a row's ids and labels. In a file of both vertices and edges, padding is the commas for the other kind's columns.
func (j *job) writeRowStart(entity datum.Value, labels []string, padding string) {
	if entity.Kind() == datum.KindVertex {
		j.writeID(entity)
		j.write(",")
		j.writeLabels(labels)
		j.write(padding)
		return
	}
	start, end := j.entities.Endpoints(entity)
	j.write(padding[:min(len(padding), 2)])
	j.writeID(start)
	j.write(",")
	j.writeID(end)
	j.write(",")
	j.writeLabels(labels)
}

func (k *key) isAgtype() bool {
	return k.awkward || k.kind == datum.KindNull || k.kind == datum.KindList || k.kind == datum.KindMap
}

func (k *key) csvType() string {
	switch {
	case k.isAgtype():
		return "agtype"
	case k.kind == datum.KindInt:
		return "long"
	case k.kind == datum.KindFloat:
		return "double"
	default:
		return k.kind.String()
	}
}

func (j *job) writeCell(k *key, value datum.Value) {
	switch {
	case value.IsNull():
	case k.isAgtype():
		j.writeField(j.text(value))
	case k.kind == datum.KindString:
		csvwrite.Quoted(j.out.Append, value.Str())
	default:
		j.writeField(j.plainText(value))
	}
}

func (j *job) writeField(text string) { csvwrite.Field(j.out.Append, text) }

// writeLabels writes A;B, or a JSON list if that would not read back.
func (j *job) writeLabels(labels []string) {
	j.aside.Truncate(0)
	if slices.ContainsFunc(labels, func(label string) bool { return !survivesBare(label) || strings.ContainsAny(label, ";:[") }) {
		j.aside.WriteText(j.listOf(labels), nil, nil)
	} else {
		for i, label := range labels {
			j.aside.Append(";"[:min(i, 1)])
			j.aside.Append(label)
		}
	}
	if j.aside.Len() > 0 {
		j.writeField(j.aside.Value().Str())
	}
}

func (j *job) listOf(texts []string) datum.Value {
	items := datum.NewItems(j.scratch.Context, len(texts))
	for i, text := range texts {
		items[i] = datum.String(j.scratch.Context, text)
	}
	return datum.List(items)
}

// survivesBare reports whether a key reads back from a header unescaped. It allows for the type's suffix: -5:long is a formula.
func survivesBare(name string) bool {
	return name != "" && !csvwrite.IsFormula(name+":") && name[0] != '"' && name == strings.TrimSpace(name) && !needsEscaping(name)
}

// needsEscaping reports whether text would not read back from a plain field, because CSV cannot hold it or it looks like a formula.
func needsEscaping(text string) bool {
	return csvwrite.IsFormula(text) || strings.IndexByte(text, 0) >= 0
}
