package algorithm

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// fields is a map, as its keys and values in turn.
type fields []any

func valueOf(mem *ctx.Context, value any) datum.Value {
	switch value := value.(type) {
	case datum.Value:
		return value
	case int:
		return datum.Int(int64(value))
	case float64:
		return datum.Float(value)
	case bool:
		return datum.Bool(value)
	case string:
		return datum.String(mem, value)
	case fields:
		entries := datum.NewEntries(mem, len(value)/2)
		for i := range entries {
			entries[i] = datum.Entry{Key: valueOf(mem, value[2*i]), Value: valueOf(mem, value[2*i+1])}
		}
		return datum.Map(entries)
	default:
		return datum.Null
	}
}

// itemsOf returns a list's items. Null has none, and anything else is its own only item.
func itemsOf(value datum.Value) []datum.Value {
	switch value.Kind() {
	case datum.KindList:
		return value.Items()
	case datum.KindNull:
		return nil
	default:
		return []datum.Value{value}
	}
}

// entriesOf returns those of a map, or none for null.
func entriesOf(what string, value datum.Value) []datum.Entry {
	if value.IsNull() {
		return nil
	}
	if value.Kind() != datum.KindMap {
		panic(wrongType(what, "a map", value))
	}
	return value.Entries()
}

// textOf returns a string that is not empty, as a copy.
func textOf(what string, value datum.Value) string {
	if value.Kind() != datum.KindString {
		panic(wrongType(what, "a string", value))
	}
	if value.Len() == 0 {
		panic(invalidOption("%s cannot be empty", what))
	}
	return strings.Clone(value.Str())
}

// textsOf reads a string, or a list of them.
func textsOf(what string, value datum.Value) (texts []string) {
	for _, item := range itemsOf(value) {
		if text := textOf(what, item); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
		mustBeFew(what, len(texts))
	}
	return texts
}

func idOf(what string, value datum.Value) int64 {
	if value.Kind() != datum.KindVertex && value.Kind() != datum.KindInt {
		panic(wrongType(what, "a vertex or its id", value))
	}
	return value.ID()
}
