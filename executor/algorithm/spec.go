package algorithm

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/algorithm/projection"
)

const orientations, aggregations = "NATURAL REVERSE UNDIRECTED", "DEFAULT NONE SINGLE SUM MIN MAX COUNT"

var (
	orientation = &option{name: "orientation", kind: choice, choices: orientations}
	aggregation = &option{name: "aggregation", kind: choice, choices: aggregations}
	properties  = &option{name: "properties"}

	labelOptions   = []*option{{name: "label", kind: text}, properties}
	typeOptions    = []*option{{name: "type", kind: text}, orientation, aggregation, properties, {name: "indexInverse", kind: flag}}
	mappingOptions = []*option{{name: "property", kind: text}, {name: "defaultValue"}, aggregation}

	nodeProperties         = &option{name: "nodeProperties"}
	relationshipProperties = &option{name: "relationshipProperties"}
	validateRelationships  = &option{name: "validateRelationships", kind: flag, byDefault: false}
	nodeCount              = &option{name: "nodeCount", kind: integer, most: 1 << 40}
	relationshipCount      = &option{name: "relationshipCount", kind: integer, most: 1 << 40}

	// unnamedOptions are those of the map that stands for a projection's name.
	unnamedOptions = []*option{
		{name: "labels"}, {name: "types"}, orientation, {name: "weight", kind: text}, aggregation,
		{name: "nodeProjection"}, {name: "relationshipProjection"}, nodeProperties, relationshipProperties, nodeCount, relationshipCount,
	}
)

// eachNamed visits a name, a list of names or maps, or a map from names to their details.
func eachNamed(what string, value datum.Value, visit func(name string, details datum.Value)) {
	var seen []string
	add := func(name, details datum.Value) {
		own := textOf(what, name)
		if slices.Contains(seen, own) {
			panic(projection.Invalid("%s has %q twice", what, own))
		}
		seen = append(seen, own)
		mustBeFew(what, len(seen))
		visit(own, details)
	}
	for _, item := range itemsOf(value) {
		if item.Kind() != datum.KindMap {
			add(item, datum.Null)
			continue
		}
		for _, entry := range item.Entries() {
			add(entry.Key, entry.Value)
		}
	}
}

// readDetails reads the options of a label, a type or a property. A string is short for the first option, which is its name in the graph.
func (c *call) readDetails(name string, declared []*option, details datum.Value) (o options, stored string) {
	if details.Kind() == datum.KindString {
		details = valueOf(c.env.Mem, fields{declared[0].name, details})
	}
	o = readOptions(c.env.Mem, "the projection of "+name, declared, details)
	if o.isGiven[0] {
		name = o.text(declared[0].name)
	}
	return o, name
}

func (o *options) aggregation(inherited projection.Aggregation) projection.Aggregation {
	if o.given("aggregation") && o.choice("aggregation") > 0 {
		return projection.Aggregation(o.choice("aggregation") - 1)
	}
	return inherited
}

// addProperties adds properties to a selection, but for those that it already has.
func (c *call) addProperties(s *projection.Selection, value datum.Value) {
	eachNamed("a list of properties", value, func(name string, details datum.Value) {
		o, key := c.readDetails(name, mappingOptions, details)
		if !slices.ContainsFunc(s.Properties, func(m *projection.Mapping) bool { return m.Name == name }) {
			s.Properties = append(s.Properties, &projection.Mapping{Name: name, Key: key, Default: o.value("defaultValue"), Aggregation: o.aggregation(s.Aggregation)})
		}
	})
}

// readSelections reads labels or types. The common options have what each of them gains or inherits.
func (c *call) readSelections(what string, value datum.Value, declared []*option, common *options, commonProperties string) (all []*projection.Selection) {
	eachNamed(what, value, func(name string, details datum.Value) {
		o, stored := c.readDetails(name, declared, details)
		s := &projection.Selection{Name: name, Stored: stored, Aggregation: o.aggregation(common.aggregation(projection.NoAggregation))}
		if name == "*" {
			s.Name = projection.All
		}
		if o.given("orientation") {
			s.Orientation = projection.Orientation(o.choice("orientation"))
		} else if common.given("orientation") {
			s.Orientation = projection.Orientation(common.choice("orientation"))
		}
		c.addProperties(s, o.value("properties"))
		c.addProperties(s, common.value(commonProperties))
		all = append(all, s)
	})
	if len(all) == 0 {
		panic(projection.Invalid("%s must name at least one, or be '*' for all", what))
	}
	return all
}

func (c *call) readSpec(labels, types datum.Value, common *options) *projection.Spec {
	return &projection.Spec{
		Labels:    c.readSelections("the list of labels", labels, labelOptions, common, "nodeProperties"),
		Types:     c.readSelections("the list of types", types, typeOptions, common, "relationshipProperties"),
		Validates: common.flag("validateRelationships"),
	}
}

// unnamedSpec reads the map that stands for a name. It also projects each property that the algorithm's options name.
func (c *call) unnamedSpec(o *options) *projection.Spec {
	either := func(ours, theirs string) datum.Value {
		o.mustNotCombine(ours, theirs)
		switch {
		case o.given(ours):
			return o.value(ours)
		case o.given(theirs):
			return o.value(theirs)
		default:
			return datum.String(c.env.Mem, "*")
		}
	}
	spec := c.readSpec(either("labels", "nodeProjection"), either("types", "relationshipProjection"), o)
	for _, t := range spec.Types {
		c.addProperties(t, c.value("relationshipWeightProperty"))
	}
	for _, label := range spec.Labels {
		for _, name := range [...]string{"seedProperty", "nodeWeightProperty", "triangleCountProperty", "nodeProperties"} {
			eachNamed(name, c.value(name), func(key string, _ datum.Value) { c.addProperties(label, datum.String(c.env.Mem, key)) })
		}
	}
	return spec
}

// measure sizes a projection, or one of the counts that the options give.
func (c *call) measure(spec *projection.Spec, o *options) projection.Size {
	if !o.given("nodeCount") && !o.given("relationshipCount") {
		return spec.Measure(&c.Work, readerOf(c.env))
	}
	if !strings.HasSuffix(c.procedure.Name, ".estimate") {
		panic(invalidOption("nodeCount and relationshipCount are only for an estimate"))
	}
	return spec.Suppose(o.int("nodeCount"), o.int("relationshipCount"))
}

func describeSelections(all []*projection.Selection, areTypes bool) (described fields) {
	for _, s := range all {
		mappings := fields{}
		for _, m := range s.Properties {
			mappings = append(mappings, m.Name, fields{"property", m.Key, "defaultValue", m.Default})
		}
		own := fields{"label", s.Stored, "properties", mappings}
		if areTypes {
			own[0] = "type"
			own = append(own, "orientation", strings.Fields(orientations)[s.Orientation], "aggregation", strings.Fields(aggregations)[s.Aggregation+1])
		}
		described = append(described, s.Name, own)
	}
	return described
}
