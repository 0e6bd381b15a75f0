// Package jsonpath has the part of JSONPath that picks members and items, which APOC's functions take.
package jsonpath

import (
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
)

// step is a key, a position, or with neither, a star.
type step struct {
	key           string
	position      int64
	isKey, isItem bool
}

// Select follows a path of .key, ['key'], [n] and [*], after a $ that may be left out. What is not there is null.
// A path with a star gives a list of all that it finds.
func Select(mem *ctx.Context, v datum.Value, path string, spend func(units int)) datum.Value {
	found, isMany := datum.ListOf(mem, []datum.Value{v}), false
	for rest := strings.TrimPrefix(strings.TrimSpace(path), "$"); rest != ""; {
		var s step
		s, rest = takeStep(rest, path)
		isMany = isMany || !s.isKey && !s.isItem
		var next datum.ListBuilder
		for _, owner := range found.Items() {
			s.appendFrom(mem, &next, owner)
			spend(1)
		}
		found = next.List(mem)
	}
	if isMany {
		return found
	}
	return datum.Index(found, datum.Int(0))
}

func takeStep(text, path string) (s step, rest string) {
	var isRead bool
	name := strings.TrimPrefix(text, ".")
	if inner, isBracket := strings.CutPrefix(name, "["); isBracket {
		name, rest, isRead = strings.Cut(inner, "]")
		name = strings.TrimSpace(name)
		switch last := len(name) - 1; {
		case name == "*":
		case last > 0 && (name[0] == '\'' || name[0] == '"') && strings.IndexByte(name[1:], name[0]) == last-1:
			s.key, s.isKey = name[1:last], true
		default:
			position, err := strconv.ParseInt(name, 10, 64)
			s.position, s.isItem, isRead = position, true, isRead && err == nil
		}
	} else {
		if end := strings.IndexAny(name, ".["); end >= 0 {
			name, rest = name[:end], name[end:]
		}
		s.key, s.isKey, isRead = name, name != "*", name != "" && !strings.Contains(name, "(")
	}
	if !isRead {
		panic(fault.New(fault.Argument, "InvalidArgumentValue", "the JSON path %.60q is not supported; it may have .key, ['key'], [n] and [*]", path))
	}
	return s, rest
}

func (s step) appendFrom(mem *ctx.Context, found *datum.ListBuilder, owner datum.Value) {
	switch kind := owner.Kind(); {
	case s.isKey && kind == datum.KindMap:
		v, _ := owner.Get(s.key)
		found.Append(mem, v)
	case s.isItem && kind == datum.KindList && s.position >= -int64(owner.Len()) && s.position < int64(owner.Len()):
		found.Append(mem, datum.Index(owner, datum.Int(s.position)))
	case s.isKey, s.isItem:
	case kind == datum.KindList:
		for _, item := range owner.Items() {
			found.Append(mem, item)
		}
	case kind == datum.KindMap:
		for _, entry := range owner.Entries() {
			found.Append(mem, entry.Value)
		}
	}
}
