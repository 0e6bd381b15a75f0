package govalue

import (
	"database/sql/driver"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/ebbgraph/ebb/agtype"
)

// field is one that a struct has as a key of a map.
type field struct {
	key      string
	index    []int
	omitZero bool
}

// record is a struct type, seen as a map.
type record struct {
	fields []field
	// byKey and byFolded give places in fields.
	byKey, byFolded map[string]int
}

var (
	records sync.Map // of *record, by reflect.Type

	timeType    = reflect.TypeFor[time.Time]()
	valuerType  = reflect.TypeFor[driver.Valuer]()
	scannerType = reflect.TypeFor[scanner]()
	agtypePath  = reflect.TypeFor[agtype.Vertex]().PkgPath()
)

// isRecord tells a struct that stands for a map from one that is a single value.
func isRecord(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t != timeType && t.PkgPath() != agtypePath &&
		!t.Implements(valuerType) && !reflect.PointerTo(t).Implements(scannerType)
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

func recordOf(t reflect.Type) (*record, error) {
	known, isKnown := records.Load(t)
	if isKnown {
		return known.(*record), nil
	}
	r := &record{fields: listFields(t), byKey: map[string]int{}, byFolded: map[string]int{}}
	if len(r.fields) == 0 && t.NumField() > 0 {
		return nil, fmt.Errorf("the Go type %s has no exported fields", t)
	}
	for at, f := range r.fields {
		if _, isTaken := r.byKey[f.key]; isTaken {
			return nil, fmt.Errorf("the Go type %s has two fields for the key %q", t, f.key)
		}
		r.byKey[f.key], r.byFolded[fold(f.key)] = at, at
	}
	records.Store(t, r)
	return r, nil
}

// listFields takes the fields of an embedded struct as the outer one's own, unless it has a tag.
func listFields(t reflect.Type) (fields []field) {
	var whole []int // the last field whose own fields are not listed
	for _, f := range reflect.VisibleFields(t) {
		tag := f.Tag.Get("ebb")
		isWithin := whole != nil && len(f.Index) > len(whole) && slices.Equal(f.Index[:len(whole)], whole)
		if isWithin || f.Anonymous && tag == "" && isRecord(pointee(f.Type)) {
			continue
		}
		whole = f.Index
		if !f.IsExported() || tag == "-" {
			continue
		}
		key, omitZero := strings.CutSuffix(tag, ",omitzero")
		if key == "" {
			key = keyOf(f.Name)
		}
		fields = append(fields, field{key, f.Index, omitZero})
	}
	return fields
}

// keyOf puts a name's first word in lower case: Name gives name, ID gives id, and URLPath gives urlPath.
func keyOf(name string) string {
	letters := []rune(name)
	for i, letter := range letters {
		startsWord := i > 0 && i+1 < len(letters) && unicode.IsLower(letters[i+1]) && string(letters[i+1:]) != "s"
		if !unicode.IsUpper(letter) || startsWord {
			break
		}
		letters[i] = unicode.ToLower(letter)
	}
	return string(letters)
}

func fold(key string) string { return strings.ToLower(strings.ReplaceAll(key, "_", "")) }

// find prefers the field with just that key, and otherwise ignores case and underscores.
func (r *record) find(key string) (at int, found bool) {
	at, found = r.byKey[key]
	if !found {
		at, found = r.byFolded[fold(key)]
	}
	return at, found
}

// findColumn also takes the column p.name for the key name.
func (r *record) findColumn(name string) (at int, found bool) {
	at, found = r.find(name)
	if _, property, isQualified := strings.Cut(name, "."); isQualified && !found {
		return r.find(property)
	}
	return at, found
}

// Entries gives the keys and values of a struct or of a map with string keys, or of a pointer to one.
func Entries(v any) (map[string]any, error) {
	if entries, isPlain := v.(map[string]any); isPlain || v == nil {
		return entries, nil
	}
	value := reflect.Indirect(reflect.ValueOf(v))
	switch {
	case value.Kind() == reflect.Struct:
		return structEntries(value)
	case value.Kind() != reflect.Map || value.Type().Key().Kind() != reflect.String:
		return nil, fmt.Errorf("expected a struct or a map with string keys, or a pointer to one that is not nil, and got the Go type %T", v)
	}
	entries := make(map[string]any, value.Len())
	for key, item := range value.Seq2() {
		entries[key.String()] = item.Interface()
	}
	return entries, nil
}

func structEntries(v reflect.Value) (map[string]any, error) {
	r, err := recordOf(v.Type())
	if err != nil {
		return nil, err
	}
	entries := make(map[string]any, len(r.fields))
	for _, f := range r.fields {
		item, nilEmbedded := v.FieldByIndexErr(f.index)
		if nilEmbedded == nil && (!f.omitZero || !item.IsZero()) {
			entries[f.key] = item.Interface()
		}
	}
	return entries, nil
}
