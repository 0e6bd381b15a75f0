package exporter

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
)

// mostKeys leaves an import room for the other columns.
const mostKeys = 19_000

// key is a property key, for a format that must declare them all before the first row.
type key struct {
	name  string
	index int
	// kind is the kind that all its values have, or KindNull if they differ.
	kind datum.Kind
	// awkward is set if any of its strings needs escaping.
	awkward bool
	// kinds are those of its values, and items those within its lists.
	kinds, items kindSet
	// hasSemicolon is set if a string in any of its lists has one.
	hasSemicolon bool
}

// kindSet has a bit for each kind.
type kindSet uint32

// keys is the keys of some kinds of entity, in order of name.
type keys struct {
	list   []*key
	byName map[string]*key
}

func (j *job) findKeys(isAwkward func(text string) bool, kinds ...datum.Kind) keys {
	found := keys{byName: map[string]*key{}}
	for _, kind := range kinds {
		j.each(kind, func(_ datum.Value, _ []string, properties []datum.Entry) {
			for _, property := range properties {
				k, value := found.byName[property.Key.Str()], property.Value
				if k == nil {
					k = found.add(property.Key.Str(), value.Kind())
				}
				if k.kind != value.Kind() {
					k.kind = datum.KindNull
				}
				k.awkward = k.awkward || value.Kind() == datum.KindString && isAwkward(value.Str())
				k.noteKinds(value)
			}
		})
	}
	slices.SortFunc(found.list, func(a, b *key) int { return strings.Compare(a.name, b.name) })
	for i, k := range found.list {
		k.index = i
	}
	return found
}

func (k *key) noteKinds(value datum.Value) {
	k.kinds |= 1 << value.Kind()
	if value.Kind() != datum.KindList {
		return
	}
	for _, item := range value.All() {
		k.items |= 1 << item.Kind()
		k.hasSemicolon = k.hasSemicolon || item.Kind() == datum.KindString && strings.Contains(item.Str(), ";")
	}
}

func (ks *keys) add(name string, kind datum.Kind) *key {
	if len(ks.list) == mostKeys {
		panic(fault.New(fault.Limit, "TooManyKeys", "this format takes at most %d property keys; cypher and age take any number", mostKeys))
	}
	k := &key{name: strings.Clone(name), kind: kind}
	ks.list, ks.byName[k.name] = append(ks.list, k), k
	return k
}

// fillRow puts each property's value in its key's place, and null in the others.
func (ks *keys) fillRow(row []datum.Value, properties []datum.Entry) {
	clear(row)
	for _, property := range properties {
		row[ks.byName[property.Key.Str()].index] = property.Value
	}
}
