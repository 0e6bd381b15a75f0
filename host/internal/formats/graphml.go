package formats

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"
)

type graphML struct {
	xmlGraph
	// data is the attribute whose value is being read, unless that is a drawing.
	data *attribute
}

func convertGraphML(f File, out io.Writer) error {
	return walkXML(f, "graphml", &graphML{xmlGraph: xmlGraph{graphWriter: graphWriter{out: out}}})
}

// exportedID matches the ids that Ebb's export makes up.
var exportedID = regexp.MustCompile(`^n\d{15,}$`)

func (g *graphML) open(t tag) error {
	g.data = nil
	switch e := g.current(); t.Name.Local {
	case "key":
		g.declaring = &attribute{name: cmp.Or(t.attribute("attr.name"), t.attribute("id")), kind: t.attribute("attr.type")}
		if t.attribute("attr.list") != "" {
			g.declaring.kind = "string"
		}
		domain := cmp.Or(t.attribute("for"), "all")
		if domain == "node" || domain == "all" {
			g.ofNodes.declare(t.attribute("id"), g.declaring)
		}
		if domain == "edge" || domain == "all" {
			g.ofEdges.declare(t.attribute("id"), g.declaring)
		}
	case "node", "edge":
		g.beginEntity(t)
	case "data":
		if e != nil {
			g.data = g.declared(e, t.attribute("key"))
		}
	case "hyperedge":
		return fmt.Errorf("line %d: it has a hyperedge, which a property graph cannot hold", t.line)
	}
	return nil
}

func (g *graphML) beginEntity(t tag) {
	e, id := g.begin(t), t.attribute("id")
	switch {
	case e.isEdge && t.attribute("label") != "": // as APOC writes it
		e.head.add("label", jsonString(t.attribute("label")))
	case !e.isEdge && t.attribute("labels") != "":
		e.head.add("labels", jsonString(t.attribute("labels")))
	}
	if !e.isEdge && !g.ofNodes.has("id") && !exportedID.MatchString(id) {
		e.properties.add("id", idValue(id))
	}
}

func (g *graphML) close(name, text string) error {
	switch e := g.current(); {
	case name == "default" && g.declaring != nil:
		g.declaring.fallback = &text
	case name == "node" && g.ofNodes.has("labelV") && !e.head.has("labels"):
		e.head.add("labels", "[]") // so that no property is taken for them
		return g.end()
	case name == "node" || name == "edge":
		return g.end()
	case name == "data" && g.data != nil:
		return g.addData(e, text)
	case (name == "NodeLabel" || name == "EdgeLabel") && e != nil && strings.TrimSpace(text) != "" && !e.properties.has("label"): // yEd's
		e.properties.add("label", jsonString(text))
	}
	return nil
}

// addData reads TinkerPop's labelV and labelE as the labels, and passes over APOC's second copy of them.
func (g *graphML) addData(e *entity, text string) error {
	a := g.data
	g.data = nil
	switch {
	case a.name == "labelV" && !e.isEdge && !e.head.has("labels"):
		var labels []string
		for label := range strings.SplitSeq(text, "::") {
			labels = append(labels, jsonString(label))
		}
		e.head.add("labels", jsonList(labels))
	case a.name == "labelE" && e.isEdge && !e.head.has("label"):
		e.head.add("label", jsonList([]string{jsonString(text)}))
	case !e.head.has(a.name) || !strings.HasPrefix(a.name, "label") || e.head.values[a.name][0] != jsonString(text):
		return a.addTo(e, text)
	}
	return nil
}
