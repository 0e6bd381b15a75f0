package formats

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
)

// object is a JSON object whose members stay in order. A key that comes again makes a list of its values.
type object struct {
	keys   []string
	values map[string][]string // as JSON
}

func (o *object) add(key, value string) {
	if o.values == nil {
		o.values = map[string][]string{}
	}
	if o.values[key] == nil {
		o.keys = append(o.keys, key)
	}
	o.values[key] = append(o.values[key], value)
}

func (o *object) has(key string) bool { return o.values[key] != nil }

func (o *object) drop(key string) {
	if o.has(key) {
		delete(o.values, key)
		o.keys = slices.DeleteFunc(o.keys, func(other string) bool { return other == key })
	}
}

func (o *object) String() string {
	var members []string
	for _, key := range o.keys {
		switch values := o.values[key]; len(values) {
		case 1:
			members = append(members, jsonString(key)+":"+values[0])
		default:
			members = append(members, jsonString(key)+":"+jsonList(values))
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

func jsonList(items []string) string { return "[" + strings.Join(items, ",") + "]" }

func jsonString(text string) string {
	quoted, _ := json.Marshal(text) // no string fails
	return string(quoted)
}

// jsonFloat keeps a whole float a float, and writes those that JSON lacks as the engine reads them.
func jsonFloat(f float64) string {
	if math.IsInf(f, 0) {
		return strings.TrimPrefix(strconv.FormatFloat(f, 'g', -1, 64), "+") + "inity"
	}
	text := strconv.FormatFloat(f, 'g', -1, 64)
	if strings.ContainsAny(text, ".eN") {
		return text
	}
	return text + ".0"
}
