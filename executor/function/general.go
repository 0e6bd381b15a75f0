package function

import (
	"math/rand/v2"

	"github.com/ebbgraph/ebb/agtype/datum"
)

var generalFunctions = []Def{
	{
		Name: "coalesce", Params: takesAny, Variadic: true, Returns: datum.TypeAny, Lowered: true,
		Help: "The first argument that is not null. Those after it are not evaluated.",
	},
	{
		Name: "exists", Params: takesAny, Returns: datum.TypeBool, Lowered: true,
		Help: "Whether a property, as in `exists(n.key)`, is not null, or whether a pattern has a match.",
	},
	{
		Name: "nullIf", Returns: datum.TypeAny, SeesNull: true, Call: nullIf,
		Params: []Param{{Name: "value", Type: datum.TypeAny}, {Name: "other", Type: datum.TypeAny}},
		Help:   "Null if the two arguments are equal, otherwise the first.",
	},
	{
		Name: "valueType", Params: takesAny, Returns: datum.TypeString, SeesNull: true, Call: valueType,
		Help: "The type of a value in Neo4j's notation, such as 'INTEGER NOT NULL'. Null gives 'NULL'.",
	},
	{
		Name: "randomUUID", Aliases: []string{"apoc.create.uuid"}, Returns: datum.TypeString, Volatile: true, Call: randomUUID,
		Help: "A random UUID of version 4.",
	},
	{
		Name: "linenumber", Returns: datum.TypeInt, Lowered: true,
		Help: "The line, counted from 1, on which the present record of LOAD CSV begins. Null elsewhere, and after DISTINCT or an aggregate.",
	},
	{
		Name: "file", Returns: datum.TypeString, Lowered: true,
		Help: "The path of the file that LOAD CSV is reading, from the offered folder as the root. Null where linenumber is.",
	},
	{
		Name: "current_role", Returns: datum.TypeString,
		Help: "The role that SET ROLE chose, or null for the owner.",
		Call: func(env *Env, _ []datum.Value) datum.Value {
			if env.Role == "" {
				return datum.Null
			}
			return datum.String(env.Mem, env.Role)
		},
	},
	{
		// It is not volatile: like a parameter, it holds still for one run of a statement.
		Name: "timestamp", Returns: datum.TypeInt,
		Help: "When the statement began, in milliseconds since 1970 in UTC.",
		Call: func(env *Env, _ []datum.Value) datum.Value { return datum.Int(env.StartedAt / 1e6) },
	},
}

func nullIf(env *Env, args []datum.Value) datum.Value {
	env.spendBytes(min(args[0].PayloadSize(), args[1].PayloadSize()))
	if datum.Equal(args[0], args[1]) == datum.True {
		return datum.Null
	}
	return args[0]
}

func randomUUID(env *Env, _ []datum.Value) datum.Value {
	const layout, hex = "xxxxxxxx-xxxx-4xxx-vxxx-xxxxxxxxxxxx", "0123456789abcdef"
	uuid, bytes := datum.NewBytes(env.Mem, datum.KindString, len(layout))
	var bits uint64
	for i := range len(layout) {
		if i%16 == 0 {
			bits = rand.Uint64()
		}
		switch layout[i] {
		case 'x':
			bytes[i] = hex[bits&15]
		case 'v': // the variant's two fixed bits
			bytes[i] = hex[8|bits&3]
		default:
			bytes[i] = layout[i]
		}
		bits >>= 4
	}
	return uuid
}
