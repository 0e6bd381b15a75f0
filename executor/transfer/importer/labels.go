package importer

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/store"
)

// class is one set of labels, or one type.
type class struct {
	kind   datum.Kind
	labels []string
	text   string // of the label column
	stored store.Class
	number int      // in a preview
	pairs  *pairSet // for edges that are made once for each
}

// classCache has an element's classes by the text of its label column. last is the present row's.
type classCache struct {
	byText map[string]*class
	last   *class
}

func (g *graphLoad) chooseClass(e *element, kind datum.Kind) {
	s, cache, text := g.source, &e.classes, ""
	if e.labelColumn != nil {
		text = s.cells[e.labelColumn.index].text
	}
	if cache.last != nil && cache.last.text == text {
		return
	}
	if cache.byText == nil {
		cache.byText = map[string]*class{}
	}
	if cache.byText[text] == nil {
		if len(cache.byText) == mostClasses {
			panic(s.unusable("the column %s has more than %d different values, too many for labels or types; name one with the option label or the option type", e.labelColumn.header, mostClasses))
		}
		text = strings.Clone(text)
		cache.byText[text] = &class{kind: kind, labels: s.labels(e, kind, text), text: text}
	}
	cache.last = cache.byText[text]
}

// mostClasses bounds what the classes take of the Go heap.
const mostClasses = 1 << 16

func (g *graphLoad) storeClass(c *class) store.Class {
	if c.stored == (store.Class{}) {
		c.stored = g.job.Txn.Class(c.kind, c.labels)
	}
	return c.stored
}

// labels returns those of a row whose label column has some text: A;B, :A:B, or a JSON list.
func (s *source) labels(e *element, kind datum.Kind, text string) (labels []string) {
	taken := map[string]bool{}
	add := func(label string) {
		if label != "" && !taken[label] {
			taken[label] = true
			labels = append(labels, strings.Clone(label))
		}
	}
	// The label of an edge's end is the row's, or else the option's.
	if kind == datum.KindVertex && (s.As != Edges || text == "") {
		for _, label := range e.labels {
			add(label)
		}
	}
	var list datum.Value
	if strings.HasPrefix(text, "[") {
		_ = fault.Catch(func() { list = datum.ParseText(s.job.scratch.Context, text) })
	}
	switch {
	case list.Kind() == datum.KindList:
		for _, item := range list.Items() {
			if item.Kind() != datum.KindString {
				panic(s.bad(e.labelColumn, "BadValue", "a label must be a string, not %s", item.Kind().WithArticle()))
			}
			add(item.Str())
		}
	case kind == datum.KindEdge || s.As == Edges:
		add(text)
	default:
		separator := ";"
		if strings.HasPrefix(text, ":") {
			separator = ":"
		}
		for _, label := range strings.Split(text, separator) {
			add(strings.TrimSpace(label))
		}
	}
	if kind == datum.KindEdge && len(labels) == 0 {
		add(e.label())
	}
	if kind == datum.KindEdge && len(labels) != 1 {
		panic(s.bad(e.labelColumn, "MissingType", "an edge needs exactly one type"))
	}
	return labels
}
