package algorithm

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/algorithm/kernel"
	"github.com/ebbgraph/ebb/executor/function"
)

const nameOrNames = datum.TypeString | datum.TypeList

// typesOfNames gives each parameter and column its type. All the rest are integers.
var typesOfNames = [...]struct {
	datum.Type
	names string
}{
	{datum.TypeFloat, "score modularity localClusteringCoefficient averageClusteringCoefficient totalCost weight totalWeight " +
		"maxDistanceFromSource similarity density heapPercentageMin heapPercentageMax"},
	{datum.TypeBool, "didConverge exists failIfMissing"},
	{datum.TypeString, "graphName database databaseLocation memoryUsage requiredMemory treeView nodeQuery relationshipQuery " +
		"nodeProperty relationshipProperty relationshipType"},
	{datum.TypeList, "intermediateCommunityIds modularities nodeIds costs"},
	{datum.TypeMap, "configuration centralityDistribution componentDistribution communityDistribution similarityDistribution " +
		"degreeDistribution schema schemaWithOrientation mapView"},
	{datum.TypePath, "path"},
	{datum.TypeDateTime, "creationTime modificationTime"},
	{datum.TypeString | datum.TypeMap, "graph"},
	{nameOrNames, "nodeLabels relationshipTypes"},
	{nameOrNames | datum.TypeMap, "nodeProjection relationshipProjection nodeProperties"},
	{datum.TypeNumber | datum.TypeList, "propertyValue"},
}

// declare reads a list of names, of which those that end in a question mark are optional.
func declare(names string) (params []function.Param) {
	for _, name := range strings.Fields(names) {
		name, isOptional := strings.CutSuffix(name, "?")
		param := function.Param{Name: name, Type: datum.TypeInt, Optional: isOptional}
		if t, isListed := typeOfName()[name]; isListed {
			param.Type = t
		}
		params = append(params, param)
	}
	return params
}

var typeOfName = sync.OnceValue(func() map[string]datum.Type {
	types := map[string]datum.Type{}
	for _, group := range typesOfNames {
		for _, name := range strings.Fields(group.names) {
			types[name] = group.Type
		}
	}
	return types
})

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

// percentiles are in thousandths.
var percentiles = [...]struct {
	name string
	at   int
}{
	{"min", 0}, {"p1", 10}, {"p5", 50}, {"p10", 100}, {"p25", 250}, {"p50", 500}, {"p75", 750},
	{"p90", 900}, {"p95", 950}, {"p99", 990}, {"p999", 999}, {"p100", 1000}, {"max", 1000},
}

// distribution puts that of some numbers in a column of the summary, if it is read.
func (c *call) distribution(column string, numbers []float64, areIntegers bool) {
	c.note(column, fields{})
	if len(numbers) == 0 || !c.wants(column) {
		return
	}
	mark := c.Mem.Mark()
	keys := c.Words(len(numbers))
	for i, number := range numbers {
		keys[i] = kernel.FloatKey(number)
	}
	order := c.Order(keys)
	mean, deviation := moments(numbers)
	described := fields{"mean", mean, "stdDev", deviation}
	for _, p := range percentiles {
		number := numbers[order[max(0, (p.at*len(order)+999)/1000-1)]]
		if areIntegers {
			described = append(described, p.name, int(number))
		} else {
			described = append(described, p.name, number)
		}
	}
	c.note(column, described)
	c.Mem.Rewind(mark)
}

func moments(numbers []float64) (mean, deviation float64) {
	mean = kernel.Sum(numbers) / float64(len(numbers))
	for _, number := range numbers {
		deviation += float64((number - mean) * (number - mean))
	}
	return mean, math.Sqrt(deviation / float64(len(numbers)))
}
