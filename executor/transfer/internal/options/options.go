// Package options reads the map of options that IMPORT and EXPORT take.
package options

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
)

// Option is one entry of the map.
type Option struct {
	Name  string
	Value datum.Value
}

// Invalid makes the error for an option that cannot be followed.
func Invalid(format string, args ...any) *fault.Error {
	return fault.New(fault.Argument, "InvalidOption", format, args...)
}

// Entries lists those of a map that are not null.
func (o Option) Entries() (entries []Option) {
	for _, entry := range o.mustBe(datum.KindMap).Entries() {
		if !entry.Value.IsNull() {
			entries = append(entries, Option{strings.Clone(entry.Key.Str()), entry.Value})
		}
	}
	return entries
}

// Items lists those of a list. Any other value is a list of one.
func (o Option) Items() (items []Option) {
	if o.Value.Kind() != datum.KindList {
		return []Option{o}
	}
	for _, item := range o.Value.Items() {
		items = append(items, Option{o.Name, item})
	}
	return items
}

// Text returns a string that is not empty.
func (o Option) Text() string {
	if o.mustBe(datum.KindString).Len() == 0 {
		panic(Invalid("%s must not be empty", o.Name))
	}
	return strings.Clone(o.Value.Str())
}

// Bool returns a boolean.
func (o Option) Bool() bool { return o.mustBe(datum.KindBool).Bool() }

// Count returns an integer from 1 up.
func (o Option) Count() int {
	n := o.mustBe(datum.KindInt).Int()
	if n < 1 {
		panic(Invalid("%s counts from 1, and cannot be %d", o.Name, n))
	}
	return int(n)
}

// Choice returns which of some words the option is, in any letter case.
func (o Option) Choice(words ...string) int {
	at := slices.Index(words, strings.ToLower(o.Text()))
	if at < 0 {
		panic(Invalid("%s must be '%s', not %.40q", o.Name, strings.Join(words, "' or '"), o.Text()))
	}
	return at
}

func (o Option) mustBe(kind datum.Kind) datum.Value {
	if o.Value.Kind() != kind {
		panic(Invalid("%s must be %s, not %s", o.Name, kind.WithArticle(), o.Value.Kind().WithArticle()))
	}
	return o.Value
}
