package exporter

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/ebbgraph/ebb/agtype/datum"
)

// longestName leaves room for a number within PostgreSQL's 63 bytes.
const longestName = 56

// identifier makes of a name one that AGE takes for a label, and that needs no escaping anywhere.
func identifier(name string) string {
	var made strings.Builder
	for _, r := range name {
		if r-'0' <= 9 && r >= '0' {
			if made.Len() == 0 {
				made.WriteByte('_')
			}
		} else if !unicode.IsLetter(r) || r >= 0xD800 {
			r = '_'
		}
		if made.Len()+len(string(r)) > longestName {
			break
		}
		made.WriteRune(r)
	}
	return made.String()
}

// nameGraph picks a name that AGE takes, and that is not yet among some schemas.
func (a *ageScript) nameGraph(schemas map[string]bool) {
	wanted := identifier(a.source.Name)
	if len(wanted) < 3 || wanted == "public" || wanted == "ag_catalog" || wanted == "information_schema" || strings.HasPrefix(wanted, "pg_") {
		wanted = identifier("graph_" + wanted)
	}
	a.graph = wanted
	for n := 2; schemas[a.graph]; n++ {
		a.graph = wanted + "_" + strconv.Itoa(n)
	}
	schemas[a.graph] = true
	if a.graph != a.source.Name {
		a.note("AGE does not take the name %q for a graph: it is called %s.", a.source.Name, a.graph)
	}
}

// nameTables lets the labels that need no change choose first. In AGE, those of
// vertices and of edges are all tables of one schema, with their sequences and indexes.
func (a *ageScript) nameTables() {
	for _, isUnchanged := range [...]bool{true, false} {
		for _, t := range a.inOrder {
			wanted := identifier(t.name)
			if t.table != "" || t.name == "" || isUnchanged && (wanted != t.name || a.isTaken(wanted)) {
				continue
			}
			t.table = wanted
			for n := 2; a.isTaken(t.table); n++ {
				t.table = wanted + "_" + strconv.Itoa(n)
			}
			a.taken[t.table] = true
			if t.table != t.name {
				a.note("AGE cannot give the name %q to this %s label: it is called %s.", t.name, t.kind, t.table)
			}
		}
	}
	number := int64(3)
	for _, t := range a.inOrder {
		if t.ageLabel == (ageLabel{kind: datum.KindVertex}) {
			t.table, t.number = "_ag_label_vertex", 1
		} else {
			t.number, number = number, number+1
		}
	}
}

func (a *ageScript) isTaken(name string) bool {
	for _, suffix := range [...]string{"", "_id_seq", "_pkey", "_start_id_idx", "_end_id_idx"} {
		if stem, has := strings.CutSuffix(name, suffix); has && a.taken[stem] {
			return true
		}
	}
	return false
}
