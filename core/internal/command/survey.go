package command

import (
	"maps"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/schema"
)

// survey is what one pass finds out about the part of a graph that the role can see. It
// grows with the graph's sets of labels and their keys, and not with its entities.
type survey struct {
	schema *schema.Schema
	// vertices and edges have a class for each set of labels, by its name as in :`A`:`B`. Only an edge of a property graph has several.
	vertices, edges map[string]*class
	// labels and types have a class for each name, with all the vertices or edges that have it.
	labels, types map[string]*class
	// links counts the edges between each two labels, under names joined by linkSeparator: the start's, the type and the end's.
	// An empty name stands for any vertex.
	links map[string]int64
}

// linkSeparator is a byte that UTF-8 never has.
const linkSeparator = "\xFF"

// class describes some entities.
type class struct {
	labels []string
	count  int64
	keys   map[string]*keyUse
}

// keyUse describes the values of one key.
type keyUse struct {
	count int64
	// kinds are those of the values, and itemKinds those of the items of any lists.
	kinds, itemKinds datum.Type
}

// takeSurvey reads no properties unless it is asked for keys.
func takeSurvey(shared *Shared, env *function.Env, wantsKeys bool) *survey {
	graph := callersCensus(shared, env)
	s := &survey{schema: graph.schema, vertices: map[string]*class{}, edges: map[string]*class{}, links: map[string]int64{}}
	// The store shares one slice among the entities that have the same labels.
	known := map[*string]*class{}
	classOf := func(entity datum.Value) *class {
		labels, identity := env.Graph.Labels(entity), (*string)(nil)
		if len(labels) > 0 {
			identity = &labels[0]
		}
		if known[identity] == nil {
			known[identity] = s.classOf(entity.Kind(), labels)
		}
		return known[identity]
	}
	links, mark := map[[3]*class]int64{}, env.Mem.Mark()
	visit := func(entity datum.Value) {
		c := classOf(entity)
		c.count++
		if entity.Kind() == datum.KindEdge {
			start, end := env.Graph.Endpoints(entity)
			links[[3]*class{classOf(start), c, classOf(end)}]++
		}
		if wantsKeys {
			c.note(env, env.Graph.Properties(env.Mem, entity))
			env.Mem.Rewind(mark)
		}
	}
	graph.each(datum.KindVertex, nil, visit)
	graph.each(datum.KindEdge, nil, visit)
	s.labels, s.types = sumByLabel(env, s.vertices), sumByLabel(env, s.edges)
	s.sumLinks(env, links)
	return s
}

func (s *survey) classOf(kind datum.Kind, labels []string) *class {
	labels, name, classes := slices.Sorted(slices.Values(labels)), "", s.vertices
	for _, label := range labels {
		name += ":`" + strings.ReplaceAll(label, "`", "``") + "`"
	}
	if kind == datum.KindEdge {
		classes = s.edges
	}
	return classIn(classes, name, labels)
}

func classIn(classes map[string]*class, name string, labels []string) *class {
	if classes[name] == nil {
		classes[name] = &class{labels: labels, keys: map[string]*keyUse{}}
	}
	return classes[name]
}

func (c *class) use(key string) *keyUse {
	use := c.keys[key]
	if use == nil {
		use = &keyUse{}
		c.keys[strings.Clone(key)] = use
	}
	return use
}

func (c *class) note(env *function.Env, properties datum.Value) {
	env.Spend(1 + properties.PayloadSize()/64)
	for _, entry := range properties.Entries() {
		use, v := c.use(entry.Key.Str()), entry.Value
		use.count++
		use.kinds |= 1 << v.Kind()
		for i := 0; v.Kind() == datum.KindList && i < v.Len(); i++ {
			use.itemKinds |= 1 << v.Item(i).Kind()
		}
	}
}

func sumByLabel(env *function.Env, parts map[string]*class) map[string]*class {
	wholes := map[string]*class{}
	for _, part := range parts {
		for _, label := range part.labels {
			whole := classIn(wholes, label, []string{label})
			whole.count += part.count
			for key, use := range part.keys {
				sum := whole.use(key)
				*sum = keyUse{sum.count + use.count, sum.kinds | use.kinds, sum.itemKinds | use.itemKinds}
			}
			env.Spend(1 + len(part.keys))
		}
	}
	return wholes
}

func (s *survey) sumLinks(env *function.Env, links map[[3]*class]int64) {
	for link, count := range links {
		for _, start := range append([]string{""}, link[0].labels...) {
			for _, end := range append([]string{""}, link[2].labels...) {
				for _, edgeType := range link[1].labels {
					s.links[start+linkSeparator+edgeType+linkSeparator+end] += count
				}
			}
			env.Spend(1 + len(link[2].labels))
		}
	}
}

// link is the edges of a type between two labels.
type link struct{ start, edgeType, end string }

func (s *survey) count(l link) int64 {
	return s.links[l.start+linkSeparator+l.edgeType+linkSeparator+l.end]
}

// sortedLinks has those with an empty name too.
func (s *survey) sortedLinks() (links []link) {
	for _, name := range slices.Sorted(maps.Keys(s.links)) {
		var l link
		l.start, name, _ = strings.Cut(name, linkSeparator)
		l.edgeType, l.end, _ = strings.Cut(name, linkSeparator)
		links = append(links, l)
	}
	return links
}

func sortedClasses(classes map[string]*class) (sorted []*class) {
	for _, name := range slices.Sorted(maps.Keys(classes)) {
		sorted = append(sorted, classes[name])
	}
	return sorted
}

func (c *class) sortedKeys() []string { return slices.Sorted(maps.Keys(c.keys)) }

// rulesOn lists the indexes or the constraints of a label or a type.
func (s *survey) rulesOn(kind schema.Kind, entity datum.Kind, label string) (rules []*schema.Rule) {
	for _, rule := range s.schema[kind] {
		if rule.Entity == entity && slices.Contains(rule.Labels(), label) && !rule.Internal {
			rules = append(rules, rule)
		}
	}
	return rules
}
