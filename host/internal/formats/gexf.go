package formats

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
)

type gexf struct {
	xmlGraph
	class *attributes // that is being declared
}

func convertGEXF(f File, out io.Writer) error {
	return walkXML(f, "gexf", &gexf{xmlGraph: xmlGraph{graphWriter: graphWriter{out: out}}})
}

func (g *gexf) open(t tag) error {
	switch e, name := g.current(), t.Name.Local; {
	case name == "attributes":
		g.class = g.attributesOf(&entity{isEdge: t.attribute("class") == "edge"})
	case name == "attribute" && g.class != nil:
		g.declaring = &attribute{name: cmp.Or(t.attribute("title"), t.attribute("id")), kind: t.attribute("type")}
		g.class.declare(t.attribute("id"), g.declaring)
	case name == "node" || name == "edge":
		e = g.begin(t)
		if !e.isEdge && !g.ofNodes.has("id") {
			e.properties.add("id", idValue(t.attribute("id")))
		}
		return cmp.Or(copyAttributes(t, e, "string", "label", "kind", "pid", "start", "end"), copyAttributes(t, e, "double", "weight"))
	case e == nil:
	case name == "attvalue":
		a := g.declared(e, cmp.Or(t.attribute("for"), t.attribute("id")))
		if t.attribute("start")+t.attribute("end")+t.attribute("timestamp") == "" {
			e.properties.drop(a.name) // it replaces one of GEXF's own
		}
		return a.addTo(e, t.attribute("value"))
	case name == "position":
		return copyAttributes(t, e, "double", "x", "y", "z")
	case name == "size" && !e.properties.has("size"):
		return (&attribute{name: "size", kind: "double"}).addTo(e, t.attribute("value"))
	case name == "color" && !e.properties.has("color"):
		e.properties.add("color", jsonString(cmp.Or(t.attribute("hex"), "#"+hexPart(t, "r")+hexPart(t, "g")+hexPart(t, "b"))))
	}
	return nil
}

func copyAttributes(t tag, e *entity, kind string, names ...string) (err error) {
	for _, name := range names {
		if text := t.attribute(name); text != "" && !e.properties.has(name) && err == nil {
			err = (&attribute{name: name, kind: kind}).addTo(e, text)
		}
	}
	return err
}

func hexPart(t tag, name string) string {
	n, _ := strconv.ParseUint(t.attribute(name), 10, 8) // a missing part is 0
	return fmt.Sprintf("%02x", n)
}

func (g *gexf) close(name, text string) error {
	switch {
	case name == "default" && g.declaring != nil:
		g.declaring.fallback = &text
	case name == "node" || name == "edge":
		return g.end()
	}
	return nil
}
