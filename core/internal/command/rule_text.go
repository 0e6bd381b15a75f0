package command

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/index/semantic"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/lexer"
)

// indexType is the word that stands before INDEX.
func indexType(rule *schema.Rule) string {
	if rule.Method != 0 {
		return [...]string{semantic.Vector: "VECTOR", semantic.FullText: "FULLTEXT"}[rule.Method]
	}
	return [...]string{"RANGE", "TEXT", "POINT", "LOOKUP"}[rule.Form]
}

func entityType(rule *schema.Rule) string {
	if rule.Entity == datum.KindEdge {
		return "RELATIONSHIP"
	}
	return "NODE"
}

// createStatement writes the statement that makes an index or a constraint, as Neo4j words it. It has no parameters.
func createStatement(rule *schema.Rule) string {
	list := func(prefix, between string, names []string) string {
		quoted := make([]string, len(names))
		for i, name := range names {
			quoted[i] = prefix + lexer.QuoteName(name)
		}
		return strings.Join(quoted, between)
	}
	labels := ":" + list("", "|", rule.Labels())
	if rule.Form == schema.LookupIndex {
		labels = ""
	}
	target, keys, lookup := "(n"+labels+")", list("n.", ", ", rule.Keys), "labels(n)"
	if rule.Entity == datum.KindEdge {
		target, keys, lookup = "()-[r"+labels+"]-()", list("r.", ", ", rule.Keys), "type(r)"
	}
	head := lexer.QuoteName(rule.Name) + " FOR " + target
	if rule.Kind == schema.Constraint {
		return "CREATE CONSTRAINT " + head + " REQUIRE (" + keys + ") IS " + requirement(rule)
	}
	subject := "(" + keys + ")"
	if rule.Form == schema.LookupIndex {
		subject = "EACH " + lookup
	} else if rule.Method == semantic.FullText {
		subject = "EACH [" + keys + "]"
	}
	if rule.Method != 0 {
		subject += " OPTIONS " + rule.Settings.Options(rule.Method)
	}
	return "CREATE " + indexType(rule) + " INDEX " + head + " ON " + subject
}

// requirement is what follows IS in a constraint.
func requirement(rule *schema.Rule) string {
	switch {
	case rule.Unique && rule.NotNull:
		return entityType(rule) + " KEY"
	case rule.Unique:
		return "UNIQUE"
	case rule.NotNull:
		return "NOT NULL"
	}
	return ":: " + rule.Type.String()
}
