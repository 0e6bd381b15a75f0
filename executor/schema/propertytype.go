package schema

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/function"
)

// PropertyType is what a constraint lets a property hold. The zero PropertyType asks nothing.
type PropertyType struct {
	// Kinds has those of single values. A list must have items of one kind, which is among Items.
	Kinds, Items datum.Type
}

// IsSet reports whether t asks anything.
func (t PropertyType) IsSet() bool { return t != PropertyType{} }

// Admits reports whether a value has the type, as null always does.
func (t PropertyType) Admits(v datum.Value) bool {
	if v.Kind() != datum.KindList {
		return v.IsNull() || t.Kinds.Has(v.Kind())
	}
	var found datum.Type
	for _, item := range v.All() {
		found |= 1 << item.Kind()
	}
	return t.Items != 0 && found&^t.Items == 0 && found&(found-1) == 0
}

// String writes the type as it follows IS ::.
func (t PropertyType) String() string {
	members := function.KindNames(t.Kinds)
	for _, name := range function.KindNames(t.Items) {
		members = append(members, "LIST<"+name+" NOT NULL>")
	}
	return strings.Join(members, " | ")
}
