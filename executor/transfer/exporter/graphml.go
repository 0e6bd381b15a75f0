package exporter

import (
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
)

// Labels are under the keys that TinkerPop reads.
const graphMLStart = `<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="labelV" for="node" attr.name="labelV" attr.type="string"/>
  <key id="labelE" for="edge" attr.name="labelE" attr.type="string"/>
`

// graphML writes one document.
type graphML struct {
	*job
	replaced, joined bool
}

func (j *job) writeGraphML() {
	g := graphML{job: j}
	j.fileNamed(".graphml")
	j.write(graphMLStart)
	vertexKeys, edgeKeys := g.declareKeys(datum.KindVertex, "node"), g.declareKeys(datum.KindEdge, "edge")
	j.write(`  <graph id="G" edgedefault="directed">`, "\n")
	j.each(datum.KindVertex, func(vertex datum.Value, labels []string, properties []datum.Entry) {
		g.writeIDAttribute(`    <node id="n`, vertex)
		g.writeContent("labelV", labels, "node", vertexKeys, properties)
	})
	j.each(datum.KindEdge, func(edge datum.Value, labels []string, properties []datum.Entry) {
		start, end := j.entities.Endpoints(edge)
		g.writeIDAttribute(`    <edge id="e`, edge)
		g.writeIDAttribute(` source="n`, start)
		g.writeIDAttribute(` target="n`, end)
		g.writeContent("labelE", labels, "edge", edgeKeys, properties)
	})
	j.write("  </graph>\n</graphml>\n")
	if g.joined {
		j.note("GraphML gives a vertex one label: several are written as one, with :: between them.")
	}
	if g.replaced {
		j.note("XML cannot hold most control characters: each is written as U+FFFD.")
	}
	j.noteRules("GraphML", everyRule...)
}

func (g *graphML) declareKeys(kind datum.Kind, element string) keys {
	found := g.findKeys(func(string) bool { return false }, kind)
	for _, k := range found.list {
		declared := [...]string{datum.KindBool: "boolean", datum.KindInt: "long", datum.KindFloat: "double", datum.KindVertex: ""}[min(k.kind, datum.KindVertex)]
		if declared == "" {
			declared = "string"
			if k.kind != datum.KindString {
				g.note("GraphML has no type for the values of the %s property %q: they are written as text.", kind, k.name)
			}
		}
		g.write(`  <key id="`, element[:1], "k", strconv.Itoa(k.index), `" for="`, element, `" attr.name="`)
		name := k.name
		for name == "labelV" && kind == datum.KindVertex || name == "labelE" && kind == datum.KindEdge || name != k.name && found.byName[name] != nil {
			name += "_"
		}
		if name != k.name {
			g.note("GraphML has the labels under %s: the %s property of that name is called %s.", k.name, kind, name)
		}
		g.writeEscaped(name)
		g.write(`" attr.type="`, declared, "\"/>\n")
	}
	return found
}

func (g *graphML) writeIDAttribute(opening string, entity datum.Value) {
	g.write(opening)
	g.writeID(entity)
	g.write(`"`)
}

func (g *graphML) writeContent(labelKey string, labels []string, element string, keys keys, properties []datum.Entry) {
	g.write(">")
	for i, label := range labels {
		if i == 0 {
			g.write(`<data key="`, labelKey, `">`)
		} else {
			g.write("::")
			g.joined = true
		}
		g.writeEscaped(label)
		if i == len(labels)-1 {
			g.write("</data>")
		}
	}
	for _, property := range properties {
		g.write(`<data key="`, element[:1], "k")
		g.writeInt(int64(keys.byName[property.Key.Str()].index))
		g.write(`">`)
		if value := property.Value; value.Kind() == datum.KindList || value.Kind() == datum.KindMap {
			g.writeEscaped(g.json(value))
		} else {
			g.writeEscaped(g.plainText(value))
		}
		g.write("</data>")
	}
	g.write("</", element, ">\n")
}

// Parsers turn white space into spaces in an attribute, and CR into LF anywhere.
const xmlSpecials = "<>&\"\t\n\r"

var xmlEscapes = [len(xmlSpecials)]string{"&lt;", "&gt;", "&amp;", "&quot;", "&#9;", "&#10;", "&#13;"}

func (g *graphML) writeEscaped(text string) {
	written := 0
	for at, r := range text {
		if r > '>' && r != 0xFFFE && r != 0xFFFF {
			continue
		}
		if special := strings.IndexRune(xmlSpecials, r); special >= 0 {
			g.write(text[written:at], xmlEscapes[special])
			written = at + 1
		} else if r < ' ' || r > '>' {
			g.write(text[written:at], "\uFFFD")
			written, g.replaced = at+len(string(r)), true
		}
	}
	g.write(text[written:])
}
