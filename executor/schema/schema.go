// Package schema holds what users declare about a graph: indexes, constraints,
// generated properties, policies and triggers. A Schema never changes; a change
// makes a new one, so rolling one back is putting the old one back.
package schema

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/index/semantic"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// Schema is one graph's rules, by kind, each kind in order of name.
type Schema [Kinds][]*Rule

// Kind is a kind of rule.
type Kind uint8

// The kinds.
const (
	Index Kind = iota
	Constraint
	Generated
	Policy
	Trigger
	Kinds
)

func (k Kind) String() string {
	return [...]string{"index", "constraint", "generated property", "policy", "trigger"}[k]
}

// Form is one of Neo4j's kinds of index for MATCH. All but the last keep entities in order.
type Form uint8

// The forms.
const (
	RangeIndex Form = iota
	TextIndex
	PointIndex
	// LookupIndex has no label, no keys and no structure, since the store finds entities by label already.
	LookupIndex
)

// Commands is a set of things that can be done to an entity.
type Commands uint8

// The commands.
const (
	Select Commands = 1 << iota
	Insert
	Update
	Delete
	AllCommands = Select | Insert | Update | Delete
)

// Declaration is the part of a rule that needs no compiling.
type Declaration struct {
	Kind Kind
	Name string
	// Entity and Label say what the rule is for.
	Entity datum.Kind
	Label  string
	// Method is that of an index. One that is not ordered may be for OtherLabels too.
	Method      semantic.Method
	OtherLabels []string

	// Form is that of an index with no Method.
	Form Form

	Keys   []string // of an index or a constraint; of a generated property, its one key
	Stored bool     // a generated property is this or virtual

	// A constraint asks for one of these three, or as a key, for the first two.
	Unique, NotNull bool
	Type            PropertyType

	Commands    Commands // that a policy covers, or a trigger follows
	Restrictive bool
	Roles       []string // that a policy is for; none means all
	Deferred    bool

	// Internal is set for a rule that the engine derives from a key, and that no user has declared. It is not
	// stored, its errors do not name it, and as a trigger it has no limit of depth.
	Internal bool
}

// Rule is one declared thing.
type Rule struct {
	Declaration
	// Text is the statement that made it.
	Text string
	// Tree belongs to an index, or a unique constraint.
	Tree *store.Index
	// Semantic and Settings belong to a vector or a full-text index, which has no Tree.
	Semantic *semantic.Index
	Settings semantic.Settings
	// Order, if set, takes the place of datum.Order in Tree.
	Order func(a, b datum.Value) int
	// Duplicate, if set, words the error for a key that is not unique. The role is env's, and
	// isNew is whether the constraint is just being made.
	Duplicate func(env *function.Env, key []datum.Value, isNew bool) *fault.Error

	// Value is a generated property's expression, a policy's USING, or a trigger's WHEN.
	Value Program
	// Check is a policy's WITH CHECK.
	Check Program
	Body  Program // of a trigger
	// ReadsGraph is whether Value or Check has a subquery.
	ReadsGraph bool
	// Reads lists the keys that they read.
	Reads []string
}

// Program gives a rule's expression or statement, planned for the schema of the
// moment. Its Inputs are the entity and, in a trigger, old. An expression is a
// statement of one Project. A part that was left out is nil.
type Program func() *plan.Statement

// Find returns the rule of a kind with a name, or nil.
func (s *Schema) Find(kind Kind, name string) *Rule {
	if at, found := s.position(kind, name); found {
		return s[kind][at]
	}
	return nil
}

func (s *Schema) position(kind Kind, name string) (int, bool) {
	at := slices.IndexFunc(s[kind], func(r *Rule) bool { return r.Name >= name })
	if at < 0 {
		return len(s[kind]), false
	}
	return at, s[kind][at].Name == name
}

// With returns a schema that also has a rule.
func (s *Schema) With(rule *Rule) *Schema {
	changed := *s
	at, _ := s.position(rule.Kind, rule.Name)
	changed[rule.Kind] = slices.Insert(slices.Clone(s[rule.Kind]), at, rule)
	return &changed
}

// Without returns a schema that lacks a rule.
func (s *Schema) Without(rule *Rule) *Schema {
	changed := *s
	changed[rule.Kind] = slices.DeleteFunc(slices.Clone(s[rule.Kind]), func(r *Rule) bool { return r == rule })
	return &changed
}

// Indexed returns the rules that have a Tree.
func (s *Schema) Indexed() (rules []*Rule) {
	for _, kind := range [...]Kind{Constraint, Index} {
		for _, rule := range s[kind] {
			if rule.Tree != nil {
				rules = append(rules, rule)
			}
		}
	}
	return rules
}

// IsVirtual reports whether a key is that of a virtual property, for any label.
func (s *Schema) IsVirtual(key string) bool {
	return slices.ContainsFunc(s[Generated], func(r *Rule) bool { return !r.Stored && r.Keys[0] == key })
}

// Binds reports whether policies apply to a role. The owner, who has none, bypasses them.
func (s *Schema) Binds(role string) bool { return role != "" && len(s[Policy]) > 0 }

// Covers reports whether a rule holds for every entity that an element describes.
func (r *Rule) Covers(e plan.Element) bool {
	return r.Entity == e.Kind && slices.Contains(e.Labels, r.Label) && (e.Kind == datum.KindVertex || len(e.Labels) == 1)
}

// IsFor reports whether a rule applies to an entity, even a deleted one. In a property graph, its label is the alias of an element table.
func (r *Rule) IsFor(graph *store.Graph, entity datum.Value) bool {
	if joinIndex := graph.JoinIndex(); joinIndex != nil {
		return joinIndex.ElementOf(entity.Ref()).Alias == r.Label
	}
	return entity.Kind() == r.Entity && slices.Contains(graph.Labels(entity), r.Label)
}

// Target writes what a rule is for, as a pattern.
func (d *Declaration) Target() string {
	labels := strings.Join(d.Labels(), "|")
	if d.Entity == datum.KindEdge {
		return "[:" + labels + "]"
	}
	return "(:" + labels + ")"
}

// IsOrdered reports whether the rule is to have a Tree.
func (d *Declaration) IsOrdered() bool {
	return d.Unique || d.Kind == Index && d.Method == 0 && d.Form != LookupIndex
}

// SameSubject reports whether two rules are for the same properties of the same entities.
func (d *Declaration) SameSubject(other *Declaration) bool {
	return d.Entity == other.Entity && slices.Equal(d.Labels(), other.Labels()) && slices.Equal(d.Keys, other.Keys)
}

// Repeats reports whether an index or a constraint differs from another only in its name.
func (d *Declaration) Repeats(other *Declaration) bool {
	return d.Kind <= Constraint && d.Kind == other.Kind && d.SameSubject(other) && d.Method == other.Method && d.Form == other.Form &&
		d.Unique == other.Unique && d.NotNull == other.NotNull && d.Type == other.Type
}

// Labels lists all that a rule is for.
func (d *Declaration) Labels() []string { return append([]string{d.Label}, d.OtherLabels...) }
