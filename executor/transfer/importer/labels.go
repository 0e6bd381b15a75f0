package importer

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
)

// labels returns those of a row whose label column has some text: A;B, :A:B, or a JSON list.
func (s *source) labels(text string) (labels []string) {
	add := func(label string) {
		if label != "" && !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	if s.As == Nodes {
		add(s.Label)
	}
	var list datum.Value
	if strings.HasPrefix(text, "[") {
		_ = fault.Catch(func() { list = datum.ParseText(s.job.scratch.Context, text) })
	}
	switch {
	case list.Kind() == datum.KindList:
		for _, item := range list.Items() {
			if item.Kind() != datum.KindString {
				panic(s.bad(s.roles[roleLabel], "BadValue", "a label must be a string, not %s", item.Kind().WithArticle()))
			}
			add(item.Str())
		}
	case s.As == Edges:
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
	if s.As == Edges && len(labels) == 0 {
		add(s.Type)
	}
	if s.As == Edges && len(labels) != 1 {
		panic(s.bad(s.roles[roleLabel], "MissingType", "an edge needs exactly one type"))
	}
	return labels
}
