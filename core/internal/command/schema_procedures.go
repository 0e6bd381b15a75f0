package command

import (
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/schema"
)

// schemaProcedures describe a graph as Neo4j's db.schema and APOC's apoc.meta do, but from every entity and not a sample.
func schemaProcedures(shared *Shared) []*function.Procedure {
	const text, list, flag, number, dictionary = datum.TypeString, datum.TypeList, datum.TypeBool, datum.TypeInt, datum.TypeMap
	define := func(name, help string, wantsKeys bool, rows func(*survey, *ctx.Context) [][]any, groups ...[]function.Param) *function.Procedure {
		p := &function.Procedure{Name: name, Help: help, Columns: slices.Concat(groups...), ReadsGraph: true}
		if strings.HasPrefix(name, "apoc.") {
			p.Params = []function.Param{{Name: "config", Type: dictionary, Optional: true}}
		}
		p.Run = func(env *function.Env, args []datum.Value, emit func(...datum.Value) bool) {
			for _, config := range args {
				refuseOptions(name, config, "sample", "maxRels")
			}
			emitRows(env, rows(takeSurvey(shared, env, wantsKeys), env.Mem), emit)
		}
		return p
	}
	property := slices.Concat(columns(text, "propertyName"), columns(list, "propertyTypes"), columns(flag, "mandatory"))
	diagram := columns(list, "nodes", "relationships")
	metaGraph := define("apoc.meta.graph", "As db.schema.visualization, with counts.", false, (*survey).metaGraph, diagram)
	metaGraph.Aliases = []string{"apoc.meta.graphSample"}
	return []*function.Procedure{
		define("db.schema.visualization", "Gives a virtual vertex for each label, and a virtual edge for each type that joins two.", false,
			(*survey).visualization, diagram),
		define("db.schema.nodeTypeProperties", "Lists the keys of each set of labels, with their types.", true,
			(*survey).vertexProperties, columns(text, "nodeType"), columns(list, "nodeLabels"), property),
		define("db.schema.relTypeProperties", "Lists the keys of each edge type, with their types.", true,
			(*survey).edgeProperties, columns(text, "relType"), property),
		define("apoc.meta.data", "Lists the keys and the outgoing edges of each label, and the keys of each edge type.", true, (*survey).metaData,
			columns(text, "label", "property"), columns(number, "count"), columns(flag, "unique", "index", "existence"), columns(text, "type"),
			columns(flag, "array"), columns(list, "other"), columns(text, "elementType")),
		define("apoc.meta.schema", "Gives what apoc.meta.data does, as one map.", true, (*survey).metaSchema, columns(dictionary, "value")),
		define("apoc.meta.stats", "Counts the vertices by label, and the edges by type and by the labels at their ends.", true, (*survey).metaStats,
			columns(number, "labelCount", "relTypeCount", "propertyKeyCount", "nodeCount", "relCount"),
			columns(dictionary, "labels", "relTypes", "relTypesCount", "stats")),
		metaGraph,
	}
}

// diagram gives the one row of virtual entities. Their ids are negative, as no real one's is.
func (s *survey) diagram(mem *ctx.Context, describeLabel func(*class) object, describeLink func(link) object) [][]any {
	var vertices, edges datum.ListBuilder
	places := map[string]int64{}
	add := func(list *datum.ListBuilder, label string, properties object, ends ...datum.Value) {
		list.Append(mem, datum.Virtual(mem, int64(-1-vertices.Len()-edges.Len()), label, goValue(mem, properties), ends...))
	}
	for _, c := range sortedClasses(s.labels) {
		places[c.labels[0]] = int64(vertices.Len())
		add(&vertices, c.labels[0], describeLabel(c))
	}
	all := vertices.List(mem)
	for _, l := range s.sortedLinks() {
		if l.start != "" && l.end != "" {
			add(&edges, l.edgeType, describeLink(l), all.Item(int(places[l.start])), all.Item(int(places[l.end])))
		}
	}
	return [][]any{{all, edges.List(mem)}}
}

func (s *survey) visualization(mem *ctx.Context) [][]any {
	return s.diagram(mem, func(c *class) object {
		var indexes, constraints []string
		for _, rule := range s.rulesOn(schema.Index, datum.KindVertex, c.labels[0]) {
			indexes = append(indexes, strings.Join(rule.Keys, ","))
		}
		for _, rule := range s.rulesOn(schema.Constraint, datum.KindVertex, c.labels[0]) {
			constraints = append(constraints, rule.Text)
		}
		return object{"name": c.labels[0], "indexes": indexes, "constraints": constraints}
	}, func(l link) object { return object{"name": l.edgeType} })
}

func (s *survey) metaGraph(mem *ctx.Context) [][]any {
	return s.diagram(mem, func(c *class) object { return object{"name": c.labels[0], "count": c.count} }, func(l link) object {
		return object{
			"type": l.edgeType, "count": s.count(link{"", l.edgeType, ""}),
			"out": s.count(link{l.start, l.edgeType, ""}), "in": s.count(link{"", l.edgeType, l.end}),
		}
	})
}

// javaTypeNames are db.schema's.
var javaTypeNames = [...]string{
	datum.KindBool: "Boolean", datum.KindInt: "Long", datum.KindFloat: "Double", datum.KindMap: "Map", datum.KindString: "String",
	datum.KindNumeric: "Numeric", datum.KindDate: "Date", datum.KindLocalTime: "LocalTime", datum.KindTime: "Time",
	datum.KindLocalDateTime: "LocalDateTime", datum.KindDateTime: "DateTime", datum.KindDuration: "Duration", datum.KindPoint: "Point",
}

func (use *keyUse) javaTypes() (names []string) {
	for kind, name := range javaTypeNames {
		if name != "" && use.kinds.Has(datum.Kind(kind)) {
			names = append(names, name)
		}
		if name != "" && use.itemKinds.Has(datum.Kind(kind)) {
			names = append(names, name+"Array")
		}
	}
	if len(names) == 0 { // Neo4j keeps an empty list as one of strings
		return []string{"StringArray"}
	}
	return names
}

// propertyRows gives a row for each key, or one with nulls if there is none.
func (c *class) propertyRows(first ...any) (rows [][]any) {
	for _, key := range c.sortedKeys() {
		rows = append(rows, append(slices.Clone(first), key, c.keys[key].javaTypes(), c.keys[key].count == c.count))
	}
	if rows == nil {
		return [][]any{append(first, nil, nil, false)}
	}
	return rows
}

func (s *survey) vertexProperties(*ctx.Context) (rows [][]any) {
	for _, name := range slices.Sorted(maps.Keys(s.vertices)) {
		rows = append(rows, s.vertices[name].propertyRows(name, s.vertices[name].labels)...)
	}
	return rows
}

func (s *survey) edgeProperties(*ctx.Context) (rows [][]any) {
	for _, name := range slices.Sorted(maps.Keys(s.edges)) {
		rows = append(rows, s.edges[name].propertyRows(name)...)
	}
	return rows
}

// keyFacts is what apoc.meta says of a key. Of several types, it names the first in the order of datum's kinds.
type keyFacts struct {
	typeName                                string
	isList, isUnique, isIndexed, isRequired bool
}

func (s *survey) factsOf(entity datum.Kind, c *class, key string) keyFacts {
	kinds := c.keys[key].kinds
	if kinds.Has(datum.KindFloat) {
		kinds &^= datum.TypeInt
	}
	kind := datum.Kind(bits.TrailingZeros32(uint32(kinds)))
	facts := keyFacts{typeName: function.APOCTypeName(kind), isList: kind == datum.KindList}
	for _, rule := range append(s.rulesOn(schema.Index, entity, c.labels[0]), s.rulesOn(schema.Constraint, entity, c.labels[0])...) {
		if slices.Contains(rule.Keys, key) {
			facts.isUnique = facts.isUnique || rule.Unique
			facts.isIndexed = facts.isIndexed || rule.Unique || rule.Kind == schema.Index
			facts.isRequired = facts.isRequired || rule.NotNull
		}
	}
	return facts
}

// fan is the edges of one type that leave or enter a label, with the labels at their other ends.
type fan struct {
	label, edgeType string
	count           int64
	others          []string
}

func (s *survey) fans(areOutgoing bool) (fans []*fan) {
	known := map[string]*fan{}
	for _, l := range s.sortedLinks() {
		count := s.count(l)
		if !areOutgoing {
			l.start, l.end = l.end, l.start
		}
		if l.start == "" {
			continue
		}
		name := l.start + linkSeparator + l.edgeType
		if known[name] == nil {
			known[name] = &fan{label: l.start, edgeType: l.edgeType}
			fans = append(fans, known[name])
		}
		if l.end == "" {
			known[name].count = count
		} else {
			known[name].others = append(known[name].others, l.end)
		}
	}
	return fans
}

func (s *survey) metaData(*ctx.Context) (rows [][]any) {
	addKeys := func(entity datum.Kind, classes map[string]*class, element string) {
		for _, c := range sortedClasses(classes) {
			for _, key := range c.sortedKeys() {
				f := s.factsOf(entity, c, key)
				rows = append(rows, []any{c.labels[0], key, c.keys[key].count, f.isUnique, f.isIndexed, f.isRequired, f.typeName, f.isList, []string{}, element})
			}
		}
	}
	addKeys(datum.KindVertex, s.labels, "node")
	addKeys(datum.KindEdge, s.types, "relationship")
	for _, f := range s.fans(true) {
		rows = append(rows,
			[]any{f.label, f.edgeType, f.count, false, false, false, "RELATIONSHIP", false, f.others, "node"},
			[]any{f.edgeType, f.label, f.count, false, false, false, "RELATIONSHIP", false, f.others, "relationship"})
	}
	return rows
}

func (s *survey) describeKeys(entity datum.Kind, c *class) object {
	keys := object{}
	for key := range c.keys {
		f := s.factsOf(entity, c, key)
		described := object{"type": f.typeName, "indexed": f.isIndexed, "existence": f.isRequired}
		if entity == datum.KindVertex {
			described["unique"] = f.isUnique
		} else {
			described["array"] = f.isList
		}
		keys[key] = described
	}
	return keys
}

func (s *survey) metaSchema(*ctx.Context) [][]any {
	whole, edgeKeys := object{}, object{}
	for name, c := range s.types {
		keys := s.describeKeys(datum.KindEdge, c)
		edgeKeys[name] = keys
		if s.labels[name] != nil {
			name += " (RELATIONSHIP)"
		}
		whole[name] = object{"type": "relationship", "count": c.count, "properties": keys}
	}
	for name, c := range s.labels {
		whole[name] = object{"type": "node", "count": c.count, "labels": []string{}, "properties": s.describeKeys(datum.KindVertex, c), "relationships": object{}}
	}
	// As in APOC, a type that goes both ways is listed as outgoing, with the labels of both.
	for _, direction := range []string{"out", "in"} {
		for _, f := range s.fans(direction == "out") {
			types := whole[f.label].(object)["relationships"].(object)
			if outgoing, isListed := types[f.edgeType].(object); isListed {
				outgoing["labels"] = append(outgoing["labels"].([]string), f.others...)
			} else {
				types[f.edgeType] = object{"direction": direction, "count": f.count, "labels": f.others, "properties": edgeKeys[f.edgeType]}
			}
		}
	}
	return [][]any{{whole}}
}

func (s *survey) metaStats(*ctx.Context) [][]any {
	labels, types, patterns, keys := object{}, object{}, object{}, object{}
	tally := func(classes map[string]*class) (count int64) {
		for _, c := range classes {
			count += c.count
			for key := range c.keys {
				keys[key] = nil
			}
		}
		return count
	}
	vertices, edges := tally(s.vertices), tally(s.edges)
	for name, c := range s.types {
		types[name] = c.count
	}
	for name, c := range s.labels {
		labels[name] = c.count
	}
	vertex := func(label string) string {
		if label == "" {
			return "()"
		}
		return "(:" + label + ")"
	}
	for _, l := range s.sortedLinks() {
		if l.start == "" || l.end == "" {
			patterns[vertex(l.start)+"-[:"+l.edgeType+"]->"+vertex(l.end)] = s.count(l)
		}
	}
	labelCount, typeCount, keyCount := int64(len(labels)), int64(len(types)), int64(len(keys))
	return [][]any{{labelCount, typeCount, keyCount, vertices, edges, labels, patterns, types, object{
		"labelCount": labelCount, "relTypeCount": typeCount, "propertyKeyCount": keyCount, "nodeCount": vertices, "relCount": edges,
		"labels": labels, "relTypes": patterns,
	}}}
}
