package formats

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/ebbgraph/ebb/core/charset"
)

// tag is an element's start.
type tag struct {
	xml.StartElement
	line int
}

func (t tag) attribute(name string) string {
	for _, a := range t.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// xmlHandler hears of each element. text is what an element has before its first child.
type xmlHandler interface {
	open(t tag) error
	close(name, text string) error
}

// walkXML streams a document whose root has some name. encoding/xml neither fetches nor expands a DTD's entities.
func walkXML(f File, root string, handler xmlHandler) error {
	source, isDecoded, err := f.text()
	if err != nil {
		return err
	}
	decoder := xml.NewDecoder(source)
	decoder.CharsetReader = func(label string, rest io.Reader) (io.Reader, error) {
		if isDecoded {
			return rest, nil
		}
		return charset.NewReader(rest, label)
	}
	var text strings.Builder
	var texts []string // of the open elements that have had a child
	hasChild := false
	for hasRoot := false; err == nil; {
		line, _ := decoder.InputPos()
		var token xml.Token
		token, err = decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			if !hasRoot && token.Name.Local != root {
				return fmt.Errorf("its root element is <%s>, and not <%s>", token.Name.Local, root)
			}
			hasRoot = true
			if !hasChild && len(texts) > 0 {
				texts[len(texts)-1] = text.String()
			}
			texts, hasChild = append(texts, ""), false
			text.Reset()
			err = handler.open(tag{token, line})
		case xml.CharData:
			text.Write(token)
		case xml.EndElement:
			own := texts[len(texts)-1]
			if !hasChild {
				own = text.String()
			}
			texts, hasChild = texts[:len(texts)-1], true
			text.Reset()
			err = handler.close(token.Name.Local, own)
		}
		if errors.Is(err, io.EOF) && !hasRoot {
			return fmt.Errorf("it has no element <%s>", root)
		}
	}
	return explainXML(err)
}

func explainXML(err error) error {
	syntax, isSyntax := errors.AsType[*xml.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case !isSyntax:
		return err
	case strings.Contains(syntax.Msg, "UTF-8"):
		return fmt.Errorf("line %d: the text is not valid in its encoding; %s", syntax.Line, encodingAdvice)
	case strings.Contains(syntax.Msg, "entity"):
		return fmt.Errorf("line %d: %s; only XML's own five entities are read", syntax.Line, syntax.Msg)
	}
	return fmt.Errorf("line %d: it is not well-formed XML: %s", syntax.Line, syntax.Msg)
}

// xmlGraph is what GraphML and GEXF have in common: declared attributes, and nodes that may hold others.
type xmlGraph struct {
	graphWriter
	ofNodes, ofEdges attributes
	declaring        *attribute
	entities         []*entity // those that are open
}

// current is the innermost open entity, or nil.
func (g *xmlGraph) current() *entity {
	if len(g.entities) == 0 {
		return nil
	}
	return g.entities[len(g.entities)-1]
}

func (g *xmlGraph) attributesOf(e *entity) *attributes {
	if e.isEdge {
		return &g.ofEdges
	}
	return &g.ofNodes
}

// begin opens a node or an edge.
func (g *xmlGraph) begin(t tag) *entity {
	e := newVertex(t.line, t.attribute("id"))
	if t.Name.Local == "edge" {
		e = newEdge(t.line, t.attribute("source"), t.attribute("target"))
	}
	g.entities = append(g.entities, e)
	return e
}

func (g *xmlGraph) end() error {
	e := g.current()
	g.entities = g.entities[:len(g.entities)-1]
	if err := g.attributesOf(e).addDefaults(e); err != nil {
		return err
	}
	return g.write(e)
}

// declared returns an entity's attribute by its id. One that was never declared is text.
func (g *xmlGraph) declared(e *entity, id string) *attribute {
	if a := g.attributesOf(e).byID[id]; a != nil {
		return a
	}
	return &attribute{name: id}
}
