// Package sqlfunction has SQL's functions and operators, where they are not Cypher's:
// they count from 1, give null or fail in other cases, and are chosen by the types of
// their arguments. PostgreSQL decides what each does.
package sqlfunction

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// Overload is a function for one list of types.
type Overload struct {
	*function.Def
	// Takes has Unknown for a parameter that takes any value as it is.
	Takes []sqltype.Type
	Gives sqltype.Type
	// Columns is set for a function that gives a set. Its Call gives the list of the rows, and
	// where there are several columns, a row is a list of them. Gives is the type of the last.
	Columns []string
	// Missing is set for one of PostgreSQL's that Ebb lacks, though it has others of the name.
	Missing bool
}

// These shorten the tables of functions.
const (
	anything    = sqltype.Unknown
	boolean     = sqltype.Boolean
	integer     = sqltype.Integer
	bigint      = sqltype.Bigint
	numeric     = sqltype.Numeric
	double      = sqltype.Double
	text        = sqltype.Text
	date        = sqltype.Date
	timestamp   = sqltype.Timestamp
	timestampTZ = sqltype.TimestampTZ
	timeOfDay   = sqltype.Time
	interval    = sqltype.Interval
	jsonb       = sqltype.JSONB
	agtype      = sqltype.Agtype
	// textArray is no kind of sqltype's, and stands for text[].
	textArray = agtype + 1
)

func typesOf(kinds ...sqltype.Kind) []sqltype.Type {
	types := make([]sqltype.Type, len(kinds))
	for i, k := range kinds {
		types[i] = k.Type()
		if k == textArray {
			types[i] = text.Type().ArrayType()
		}
	}
	return types
}

type body = func(env *function.Env, args []datum.Value) datum.Value

// table holds the overloads by name.
type table map[string][]*Overload

// overloads is made on first use, so that a database that runs no SQL does not pay for it.
var overloads = sync.OnceValue(func() table {
	t := table{}
	t.addNumbers()
	t.addTexts()
	t.addQuoting()
	t.addMoments()
	t.addArrays()
	t.addJSON()
	t.addAggregates()
	t.addMissing("to_char", double, text)
	t.addMissing("to_char", interval, text)
	t.addMissing("to_timestamp", text, text)
	t.addMissing("log", numeric, numeric)
	t.add("nextval currval", bigint, nil, text)
	t.add("setval", bigint, nil, text, bigint, boolean).optional(1)
	t.add("format_type", text, nil, bigint, bigint)
	t.add("pg_partition_ancestors", bigint, noRows, anything).givingSet("relid")
	t.add("current_setting", text, nil, text, boolean).optional(1)
	t.add("set_config", text, nil, text, text, boolean)
	t.add("pg_get_serial_sequence", text, nil, text, text)
	t.add("gen_random_uuid uuid_generate_v4", sqltype.UUID, cypher("randomUUID")).volatile()
	t.add("current_user current_role session_user user", text, currentUser)
	return t
})

// added is the overloads that one line of a table has made, which the rest of the line may amend.
type added struct {
	table
	defs []*Overload
}

// add declares a function under one or more names, which have spaces between them.
func (t table) add(names string, gives sqltype.Kind, call body, takes ...sqltype.Kind) added {
	a, result := added{table: t}, typesOf(gives)[0]
	for name := range strings.SplitSeq(names, " ") {
		def := &function.Def{Name: name, Params: sqltype.TakesAny, Returns: result.Kind.Values(), Call: call}
		o := &Overload{Def: def, Takes: typesOf(takes...), Gives: result}
		t[name], a.defs = append(t[name], o), append(a.defs, o)
	}
	return a
}

func (t table) addMissing(name string, takes ...sqltype.Kind) {
	t[name] = append(t[name], &Overload{Def: &function.Def{Name: name}, Takes: typesOf(takes...), Missing: true})
}

// optional lets the last few arguments be left out.
func (a added) optional(count int) {
	for _, o := range a.defs {
		for left := 1; left <= count; left++ {
			shorter := *o
			shorter.Takes = o.Takes[:len(o.Takes)-left]
			a.table[o.Name] = append(a.table[o.Name], &shorter)
		}
	}
}

func (a added) volatile() {
	for _, o := range a.defs {
		o.Volatile = true
	}
}

func (a added) seeingNull() added {
	for _, o := range a.defs {
		o.SeesNull = true
	}
	return a
}

func (a added) variadic() added {
	for _, o := range a.defs {
		o.Variadic = true
	}
	return a
}

func (a added) givingSet(columns ...string) added {
	for _, o := range a.defs {
		o.Columns, o.Returns = columns, datum.TypeList
	}
	return a
}

// cypher borrows a function that is the same in both languages.
func cypher(name string) body { return function.Lookup(name).Call }

// pair makes two arguments, or the items of a list, without using Go's heap.
func pair(env *function.Env, first, second datum.Value) []datum.Value {
	return append(datum.NewItems(env.Mem, 2)[:0], first, second)
}

// Names lists the functions.
func Names() []string { return slices.Sorted(maps.Keys(overloads())) }

// IsAggregate reports whether a name is that of one of this package's aggregates.
func IsAggregate(name string) bool {
	found := overloads()[name]
	return found != nil && found[0].Aggregate != nil
}

// GivesSet reports whether a name is that of a function with Columns.
func GivesSet(name string) bool {
	found := overloads()[name]
	return found != nil && found[0].Columns != nil
}

// Resolve returns the overload that some arguments need the least changing for, or nil.
func Resolve(name string, args []sqltype.Type) (best *Overload) {
	least := unfit
	for _, o := range overloads()[name] {
		if len(args) != len(o.Takes) && (!o.Variadic || len(args) < len(o.Takes)) {
			continue
		}
		total := 0
		for i, arg := range args {
			total += cost(arg, o.Takes[min(i, len(o.Takes)-1)], args[len(args)-1-i].Kind)
		}
		if total < least {
			best, least = o, total
		}
	}
	return best
}

const unfit = 1 << 20

// cost follows PostgreSQL: each family has a type that it prefers, and a literal takes after the other operand.
func cost(arg, param sqltype.Type, other sqltype.Kind) int {
	isPreferred := param.Kind == double || param.Kind == text || param.Kind == timestampTZ
	switch {
	case param.Kind == anything, arg.Kind == param.Kind && !param.IsArray(), arg == param:
		return 0
	case sqltype.Needs(arg, param) != sqltype.Implicit && !arg.IsDynamic():
		return unfit
	case arg.Kind == sqltype.Unknown && param.Kind == other && other != jsonb: // j -> 'a' has a key, and not JSON
		return 1
	case isPreferred:
		return 2
	default:
		return 3
	}
}

func noRows(env *function.Env, _ []datum.Value) datum.Value { return datum.ListOf(env.Mem, nil) }

func currentUser(env *function.Env, _ []datum.Value) datum.Value {
	return datum.String(env.Mem, cmp.Or(env.Role, "owner"))
}

func invalidArgument(format string, args ...any) *fault.Error {
	return fault.New(fault.Argument, "InvalidArgumentValue", format, args...)
}
