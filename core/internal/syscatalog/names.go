package syscatalog

import (
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/sqlparser"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
	"github.com/ebbgraph/ebb/lexer"
)

// A regclass and its kin hold an object id, and are read and written as the object's name.

// NameOf makes the cast of one of those types to text.
func NameOf(t sqltype.Type, current Current) *function.Def {
	return &function.Def{Name: t.String() + "::text", Params: sqltype.TakesAny, Call: func(env *function.Env, args []datum.Value) datum.Value {
		oid := args[0].Int()
		name := strconv.FormatInt(oid, 10)
		if o := current().byOID[oid]; oid == 0 {
			name = "-"
		} else if t == sqltype.RegType {
			name = strings.Replace(typeSpelling(oid, datum.Null), "???", name, 1)
		} else if o != nil && o.class == classOf(t) {
			name = lexer.QuoteSQLName(o.name)
		}
		return datum.String(env.Mem, name)
	}}
}

func classOf(t sqltype.Type) string {
	switch t {
	case sqltype.RegClass:
		return relations
	case sqltype.RegNamespace:
		return schemas
	default:
		return roles
	}
}

// OIDOf makes the cast from text or, if the object may be missing, to_regclass and its kin.
func OIDOf(t sqltype.Type, mayBeMissing bool, current Current) *function.Def {
	name := "::" + t.String()
	if mayBeMissing {
		name = "to_" + t.String()
	}
	return &function.Def{Name: name, Params: sqltype.TakesAny, Call: func(_ *function.Env, args []datum.Value) datum.Value {
		text := args[0].Str()
		oid, err := strconv.ParseInt(text, 10, 64)
		if err == nil || fault.Catch(func() { oid = current().find(t, text) }) == nil && oid != 0 {
			return datum.Int(oid)
		} else if mayBeMissing {
			return datum.Null
		}
		code, kind := "UndefinedObject", strings.Replace(t.String()[len("reg"):], "namespace", "schema", 1)
		if t == sqltype.RegClass {
			code, kind = "UndefinedTable", "relation"
		}
		panic(fault.New(fault.Semantic, code, `%s "%.100s" does not exist`, kind, text))
	}}
}

// find gives 0 for a name that nothing has.
func (all *Objects) find(t sqltype.Type, text string) int64 {
	if t == sqltype.RegType {
		for _, other := range otherTypes {
			if other.spelling == strings.TrimPrefix(text, "pg_catalog.") {
				return other.oid
			}
		}
		return int64(sqlparser.ParseType(text).OID())
	}
	schema, name := sqlparser.ParseName(text)
	for _, scope := range [...]string{"", "public", schemaOf(name)} {
		if o := all.byName[objectName{classOf(t), scope, name}]; o != nil && (schema == scope || schema == "" && scope != "information_schema") {
			return o.oid
		}
	}
	return 0
}
