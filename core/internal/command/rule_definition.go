package command

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/binder"
	"github.com/ebbgraph/ebb/executor/index/semantic"
	"github.com/ebbgraph/ebb/executor/schema"
)

// configureRule computes the name, the type and the options of an index or a constraint.
func configureRule(c *Context, rule *schema.Rule, s *ast.CreateRule) {
	if s.NameFrom != nil && !c.restoring {
		rule.Name = computeName(c, s.NameFrom)
	}
	if s.WrittenType != nil {
		rule.Type = binder.PropertyType(s.WrittenType)
	}
	options := datum.Null
	if s.Options != nil && c.restoring {
		options = storedOption(c, s.Options)
	} else if s.Options != nil {
		options = Evaluate(c, BindList(c, []ast.Expr{s.Options}, false))[0]
	}
	if rule.Method != 0 {
		rule.Settings = semantic.ParseSettings(rule.Method, options)
		return
	}
	// A point index may be given the bounds of its space, which it has no need of.
	for _, setting := range semantic.IndexConfig(options) {
		if name := setting.Key.Str(); rule.Form != schema.PointIndex || !strings.HasPrefix(name, "spatial.") {
			panic(fault.New(fault.Argument, "InvalidOption", "this %s has no setting %q", rule.Kind, name).At(s.Options.Offset()))
		}
	}
}

func computeName(c *Context, parameter ast.Expr) string {
	name := Evaluate(c, BindList(c, []ast.Expr{parameter}, false))[0]
	if name.Kind() != datum.KindString || name.Len() == 0 {
		panic(fault.New(fault.Argument, "InvalidArgumentValue", "a name must be a string that is not empty").At(parameter.Offset()))
	}
	return strings.Clone(name.Str())
}

// storedOption reads what createStatement wrote, since opening a file runs no query.
func storedOption(c *Context, e ast.Expr) datum.Value {
	switch e := e.(type) {
	case *ast.Literal:
		return goValue(c.Values, e.Value)
	case *ast.Map:
		entries := datum.NewEntries(c.Values, len(e.Keys))
		for i, key := range e.Keys {
			entries[i] = datum.Entry{Key: datum.String(c.Values, key), Value: storedOption(c, e.Values[i])}
		}
		return datum.Map(entries)
	default:
		panic(fault.New(fault.Argument, "InvalidOption", "an index's options must be literals"))
	}
}

// admitRule gives a new rule a name if it has none, and reports whether it is to be made.
func admitRule(rule *schema.Rule, rules *schema.Schema, s *ast.CreateRule) bool {
	if rule.Name == "" {
		rule.Name = defaultName(rule)
		// A name that nobody chose must not make one rule pass for another.
		for n := 2; rules.Find(schema.Index, rule.Name) != nil || rules.Find(schema.Constraint, rule.Name) != nil; n++ {
			rule.Name = defaultName(rule) + strconv.Itoa(n)
		}
	}
	if s.IfNotExists && rules.Find(rule.Kind, rule.Name) != nil {
		return false
	}
	mustBeNewName(rule, rules, s)
	others := slices.Concat(rules[schema.Index], rules[schema.Constraint])
	if at := slices.IndexFunc(others, func(other *schema.Rule) bool { return isServedBy(rule, other) }); at >= 0 {
		if s.IfNotExists {
			return false
		}
		panic(fault.New(fault.Semantic, "AlreadyExists", "the %s %q does that already", others[at].Kind, others[at].Name).At(s.Offset))
	}
	for _, other := range rules[schema.Constraint] {
		if rule.Kind == schema.Index && rule.Name == other.Name {
			panic(fault.New(fault.Semantic, "AlreadyExists", "a constraint has the name %q already", rule.Name).At(s.Offset))
		}
		if rule.SameSubject(&other.Declaration) && (rule.Unique && other.Unique || rule.Type.IsSet() && other.Type.IsSet()) {
			panic(fault.New(fault.Semantic, "ConflictingRules", "the constraint %q asks otherwise of the same properties; drop it first", other.Name).At(s.Offset))
		}
	}
	// A stored file may have a plain UNIQUE or NOT NULL beside such an index, and its export must load.
	if rule.Unique && rule.NotNull || rule.Type.IsSet() {
		mustNotMeetIndex(rule, rules, s)
	}
	return true
}

// mustNotMeetIndex refuses a constraint that has an index's name, or whose own index would repeat one.
func mustNotMeetIndex(rule *schema.Rule, rules *schema.Schema, s *ast.CreateRule) {
	for _, index := range rules[schema.Index] {
		if index.Name == rule.Name {
			panic(fault.New(fault.Semantic, "AlreadyExists", "an index has the name %q already", rule.Name).At(s.Offset))
		}
		if !index.Internal && isServedBy(index, rule) {
			panic(fault.New(fault.Semantic, "ConflictingRules", "a key brings its own index; drop the index %q first", index.Name).At(s.Offset))
		}
	}
}

func mustBeNewName(rule *schema.Rule, rules *schema.Schema, s *ast.CreateRule) {
	if rules.Find(rule.Kind, rule.Name) != nil {
		panic(fault.New(fault.Semantic, "AlreadyExists", "the %s %q exists already", rule.Kind, rule.Name).At(s.Offset))
	}
}

// isServedBy reports whether a new rule would add nothing to an index or a constraint.
func isServedBy(rule, other *schema.Rule) bool {
	return rule.Repeats(&other.Declaration) || rule.Kind == schema.Index && indexType(rule) == "RANGE" && other.Unique && rule.SameSubject(&other.Declaration)
}

func defaultName(rule *schema.Rule) string {
	suffix := "index"
	switch {
	case rule.Form == schema.LookupIndex:
		return strings.ToLower(entityType(rule)) + "_lookup"
	case rule.Method != 0, rule.Form != schema.RangeIndex:
		suffix = strings.ToLower(indexType(rule))
	case rule.Unique && rule.NotNull:
		suffix = "key"
	case rule.Unique:
		suffix = "unique"
	case rule.NotNull:
		suffix = "not_null"
	case rule.Type.IsSet():
		suffix = "type"
	}
	return rule.Label + "_" + strings.Join(rule.Keys, "_") + "_" + suffix
}
