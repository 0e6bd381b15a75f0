package binder

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/core/internal/spelling"
)

const lackingGDS = "Ebb lacks this part of the Graph Data Science library"

// absences explains the functions and procedures that people bring from other
// engines. A name also stands for everything below it, as algo does for algo.pageRank.
var absences = [...]struct{ names, explanation string }{
	{"algo", "the algorithms have the names of the Graph Data Science library, such as gds.pageRank.stream"},
	{"gds.dfs", lackingGDS}, // which would pass for a slip
	{"gds.graph.create", "use gds.graph.project"},
	{"distance", "use point.distance()"},
	{"spatial", "the Neo4j Spatial library is not supported; use point(), point.distance() and point.withinBBox()"},
	{"dbms", "of Neo4j's administration procedures, Ebb has only dbms.components, dbms.listConfig and dbms.checkConfigValue"},
	{"genai ai", "Ebb makes no embeddings; compute them in your program, and pass them as parameters"},
	{"db.constraints", "use SHOW CONSTRAINTS"},
	{"db.index.vector.createnodeindex", "use CREATE VECTOR INDEX"},
	{"db.index.fulltext.createnodeindex db.index.fulltext.createrelationshipindex", "use CREATE FULLTEXT INDEX"},
	{"db.create.setvectorproperty", "use db.create.setNodeVectorProperty"},
	{"graph_stats", "use CALL ebb.schema()"},
	{"pg_catalog ag_catalog", "PostgreSQL's functions are not supported"},
	{"toint", "use toInteger()"},
	{"rels", "use relationships()"},
}

// whyAbsent ends the message for a name that is not among those known.
func whyAbsent(name string, known []string) string {
	if absence := absence(name); absence != "" {
		return ": " + absence
	}
	lacking := lackingGDS
	if hasPrefixFold(name, "apoc.") {
		lacking = "Ebb lacks this part of the APOC library"
	} else if !hasPrefixFold(name, "gds.") {
		return spelling.Hint(name, known)
	}
	if modes := namesUnder(name+".", known); modes != "" {
		return "; use one of " + modes
	}
	if hint := spelling.Hint(name, known); hint != "" && lacking == lackingGDS {
		return hint
	} else if hint != "" { // APOC has many names that are nearly alike
		return ": " + lacking + hint
	}
	if siblings := namesUnder(name[:strings.LastIndexByte(name, '.')+1], known); siblings != "" && lacking == lackingGDS {
		return ": " + lacking + ", but has " + siblings
	}
	return ": " + lacking
}

// namesUnder lists those that are a prefix and one more word.
func namesUnder(prefix string, known []string) string {
	var names []string
	for _, name := range known {
		if hasPrefixFold(name, prefix) && !strings.Contains(name[len(prefix):], ".") {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// withoutTier drops the mark that the Graph Data Science library puts in a name while it is new, which older guides have.
func withoutTier(name string) string {
	for _, tier := range [...]string{"gds.alpha.", "gds.beta."} {
		if hasPrefixFold(name, tier) {
			return "gds." + name[len(tier):]
		}
	}
	return name
}

func absence(name string) string {
	name = strings.ToLower(name)
	covers := func(known string) bool { return name == known || strings.HasPrefix(name, known+".") }
	for _, a := range absences {
		if slices.ContainsFunc(strings.Fields(a.names), covers) {
			return a.explanation
		}
	}
	return ""
}
