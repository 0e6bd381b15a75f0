package transactions

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ebbgraph/ebb/core/wire"
)

// entity is a vertex or an edge. Each property is nil, an int64, a float64 or a string.
type entity struct {
	id       int64
	from, to int64
	// labelled says that a vertex has the label A. An edge always has the type E.
	labelled bool
	k, s, u  any
}

func (e entity) get(key string) any {
	switch key {
	case "k":
		return e.k
	case "s":
		return e.s
	case "u":
		return e.u
	}
	return e.id
}

// kind is vertices or edges.
type kind int

const (
	vertices kind = iota
	edges
)

func (k kind) pattern() string { return [...]string{"(n:A)", "()-[n:E]->()"}[k] }
func (k kind) target() string  { return [...]string{"(n:A)", "()-[n:E]-()"}[k] }

// rule is an index, or a constraint if it demands something.
type rule struct {
	name   string
	on     kind
	keys   []string
	demand string
}

const (
	unique  = "IS UNIQUE"
	notNull = "IS NOT NULL"
)

// state is all that a rollback restores.
type state struct {
	entities  [2][]entity
	rules     map[string]rule
	batchRows int
}

func (s state) clone() state {
	s.entities = [2][]entity{slices.Clone(s.entities[vertices]), slices.Clone(s.entities[edges])}
	s.rules = maps.Clone(s.rules)
	return s
}

func (s state) keepsItsRules() bool {
	for _, r := range s.rules {
		if r.demand != "" && !r.holds(s.entities[r.on]) {
			return false
		}
	}
	return true
}

func (r rule) holds(entities []entity) bool {
	seen := map[[2]any]bool{}
	for _, e := range entities {
		if !e.labelled {
			continue
		}
		var key [2]any
		for i, name := range r.keys {
			key[i] = canonical(e.get(name))
		}
		complete := !slices.Contains(key[:len(r.keys)], nil)
		if r.demand == notNull && !complete || r.demand == unique && complete && seen[key] {
			return false
		}
		seen[key] = true
	}
	return true
}

// canonical makes equal numbers the same Go value.
func canonical(value any) any {
	if n, ok := value.(int64); ok {
		return float64(n)
	}
	return value
}

// compare orders two values if they are both numbers or both strings.
func compare(a, b any) (order int, ok bool) {
	switch a := canonical(a).(type) {
	case float64:
		b, ok := canonical(b).(float64)
		return cmp.Compare(a, b), ok
	case string:
		b, ok := b.(string)
		return cmp.Compare(a, b), ok
	}
	return 0, false
}

// sortOrder is ORDER BY's: strings, then numbers, then null.
func sortOrder(a, b any) int {
	if order, ok := compare(a, b); ok {
		return order
	}
	rank := func(value any) int {
		switch value.(type) {
		case string:
			return 0
		case nil:
			return 2
		}
		return 1
	}
	return rank(a) - rank(b)
}

type savepoint struct {
	name   string
	before state
}

// model keeps a whole copy of the state for BEGIN and for each savepoint. Each method
// is a statement, and says whether it succeeds.
type model struct {
	state
	marks  []savepoint // BEGIN's first, which has no name
	failed bool
}

func (m *model) transaction() string {
	switch {
	case m.failed:
		return wire.TransactionFailed
	case len(m.marks) > 0:
		return wire.TransactionOpen
	}
	return ""
}

func (m *model) fail() bool {
	m.failed = len(m.marks) > 0
	return false
}

func (m *model) change(apply func(*state) bool) bool {
	next := m.clone()
	if m.failed || !apply(&next) || !next.keepsItsRules() {
		return m.fail()
	}
	m.state = next
	return true
}

func (m *model) begin() bool {
	if len(m.marks) == 0 {
		m.marks = []savepoint{{before: m.clone()}}
	}
	return !m.failed
}

func (m *model) commit() bool {
	if m.failed {
		m.rollback()
		return false
	}
	m.marks = nil
	return true
}

func (m *model) rollback() bool {
	if len(m.marks) > 0 {
		m.state = m.marks[0].before
	}
	m.marks, m.failed = nil, false
	return true
}

func (m *model) save(name string) bool {
	if m.failed || len(m.marks) == 0 {
		return m.fail()
	}
	m.marks = append(m.marks, savepoint{name, m.clone()})
	return true
}

func (m *model) release(name string) bool {
	at := m.newest(name)
	if m.failed || at < 0 {
		return m.fail()
	}
	m.marks = m.marks[:at]
	return true
}

func (m *model) rollbackTo(name string) bool {
	at := m.newest(name)
	if at < 0 {
		return m.fail()
	}
	m.state, m.marks, m.failed = m.marks[at].before.clone(), m.marks[:at+1], false
	return true
}

func (m *model) newest(name string) int {
	for at, mark := range slices.Backward(m.marks) {
		if mark.name == name {
			return at
		}
	}
	return -1
}
