package formats

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// entity is a vertex or an edge of a graph's file.
type entity struct {
	line       int
	isEdge     bool
	head       object // its id, labels or ends, under APOC's keys
	properties object
}

func newVertex(line int, id string) *entity {
	e := &entity{line: line}
	e.head.add("id", jsonString(id))
	return e
}

func newEdge(line int, source, target string) *entity {
	e := &entity{line: line, isEdge: true}
	e.head.add("start", jsonString(source))
	e.head.add("end", jsonString(target))
	return e
}

// graphWriter writes APOC's JSON Lines. Each entity goes on the line that it came from, so that errors name that.
type graphWriter struct {
	out  io.Writer
	line int // from 0
}

func (w *graphWriter) write(e *entity) error {
	breaks := max(0, e.line-1-w.line)
	w.line += breaks
	e.head.add("properties", e.properties.String())
	_, err := io.WriteString(w.out, strings.Repeat("\n", breaks)+e.head.String())
	return err
}

// idValue makes a number of an id that is written as one.
func idValue(id string) string {
	if n, err := strconv.ParseInt(id, 10, 64); err == nil && strconv.FormatInt(n, 10) == id {
		return id
	}
	return jsonString(id)
}

// attribute is the declaration of a property, in GraphML or GEXF.
type attribute struct {
	name, kind string
	fallback   *string
}

// addTo gives an entity a value of the attribute's type. An empty number or boolean is missing.
func (a *attribute) addTo(e *entity, text string) error {
	bare := strings.TrimSpace(text)
	var value string
	var err error
	switch a.kind {
	case "int", "integer", "long", "short", "byte":
		var n int64
		n, err = strconv.ParseInt(bare, 10, 64)
		value = strconv.FormatInt(n, 10)
	case "float", "double":
		var f float64
		f, err = strconv.ParseFloat(bare, 64)
		value = jsonFloat(f)
	case "boolean":
		var b bool
		b, err = strconv.ParseBool(bare)
		value = strconv.FormatBool(b)
	default:
		value = jsonString(text)
	}
	if err != nil && bare != "" {
		return fmt.Errorf("line %d: %.40q is not of the type %s, which %s is declared to have", e.line, bare, a.kind, a.name)
	}
	if err == nil {
		e.properties.add(a.name, value)
	}
	return nil
}

// attributes are those of vertices or of edges.
type attributes struct {
	byID    map[string]*attribute
	inOrder []*attribute
}

func (as *attributes) declare(id string, a *attribute) {
	if as.byID == nil {
		as.byID = map[string]*attribute{}
	}
	as.byID[id], as.inOrder = a, append(as.inOrder, a)
}

func (as *attributes) has(name string) bool {
	return slices.ContainsFunc(as.inOrder, func(a *attribute) bool { return a.name == name })
}

func (as *attributes) addDefaults(e *entity) (err error) {
	for _, a := range as.inOrder {
		if a.fallback != nil && !e.properties.has(a.name) && err == nil {
			err = a.addTo(e, *a.fallback)
		}
	}
	return err
}
