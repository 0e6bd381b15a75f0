package syscatalog

import (
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// pgType is a row of pg_type, with that of its arrays.
type pgType struct {
	// name is its own, and spelling the one that SQL usually gives it.
	name, spelling string
	oid, arrayOID  int64
}

// otherTypes are PostgreSQL's that Ebb takes as another, and that a client may look up.
var otherTypes = [...]pgType{
	{"char", `"char"`, 18, 1002}, {"name", "name", 19, 1003}, {"oid", "oid", 26, 1028}, {"json", "json", 114, 199},
	{"regclass", "regclass", 2205, 2210}, {"regtype", "regtype", 2206, 2211},
}

func allTypes() []pgType {
	types := otherTypes[:]
	for k := sqltype.Boolean; k <= sqltype.Agtype; k++ {
		types = append(types, pgType{k.ShortName(), k.String(), int64(k.Type().OID()), int64(k.Type().ArrayType().OID())})
	}
	return types
}

const typeColumns = "oid oid, name, item oid, array_oid oid, category, length int2"

func typeRows(r *rows) {
	// These have a letter or a number of bytes for each kind, from sqltype.Unknown on.
	const categories = "NBNNNNNNSSSDDDDTUUU"
	lengths := [sqltype.Agtype + 1]int8{4, 1, 2, 4, 8, -1, 4, 8, -1, -1, -1, 4, 8, 8, 8, 16, 16, -1, -1}
	for _, t := range allTypes() {
		k := sqltype.OfOID(uint32(t.oid)).Kind
		r.add(t.oid, t.name, 0, t.arrayOID, categories[k:k+1], int(lengths[k]))
		r.add(t.arrayOID, "_"+t.name, t.oid, 0, "A", -1)
	}
}

// typeSpelling is format_type. A modifier of null is not quite one of -1, which is a column's without a size.
func typeSpelling(oid int64, modifier datum.Value) string {
	const header = 4
	for _, t := range allTypes() {
		switch size := modifier.Int(); {
		case t.arrayOID == oid:
			return typeSpelling(t.oid, modifier) + "[]"
		case t.oid != oid:
		case modifier.IsNull():
			return t.spelling
		case size < 0 && t.name == "bpchar":
			return t.name
		case size < 0:
			return t.spelling
		case t.name == "numeric":
			size -= header
			return "numeric(" + strconv.FormatInt(size>>16, 10) + "," + strconv.FormatInt(size<<53>>53, 10) + ")"
		case strings.HasPrefix(t.name, "time"):
			return strings.Replace(t.spelling, " ", "("+strconv.FormatInt(size, 10)+") ", 1)
		case strings.HasSuffix(t.name, "char"):
			return t.spelling + "(" + strconv.FormatInt(size-header, 10) + ")"
		default:
			return t.spelling
		}
	}
	return "???"
}

// FormatType is format_type.
var FormatType = function.Def{Name: "format_type", Params: sqltype.TakesAny, SeesNull: true, Call: func(env *function.Env, args []datum.Value) datum.Value {
	if args[0].IsNull() {
		return datum.Null
	}
	return datum.String(env.Mem, typeSpelling(args[0].Int(), args[1]))
}}
