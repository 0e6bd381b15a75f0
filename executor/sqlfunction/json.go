package sqlfunction

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

func (t table) addJSON() {
	for _, key := range [...]sqltype.Kind{text, bigint} {
		t.add("->", jsonb, member, jsonb, key)
		t.add("->>", text, asText(member), jsonb, key)
		t.add("-", jsonb, deleteMember, jsonb, key)
	}
	t.add("-", jsonb, deleteMember, jsonb, textArray)
	t.add("#>", jsonb, atPath, jsonb, textArray)
	t.add("#>>", text, asText(atPath), jsonb, textArray)
	t.add("jsonb_extract_path json_extract_path", jsonb, extractPath, jsonb, text).variadic()
	t.add("jsonb_extract_path_text json_extract_path_text", text, asText(extractPath), jsonb, text).variadic()
	t.add("? jsonb_exists", boolean, cypher("?"), jsonb, text)
	t.add("?| jsonb_exists_any", boolean, cypher("?|"), jsonb, textArray)
	t.add("?& jsonb_exists_all", boolean, cypher("?&"), jsonb, textArray)
	t.add("@> jsonb_contains", boolean, containsJSON, jsonb, jsonb)
	t.add("<@", boolean, swapped(containsJSON), jsonb, jsonb)
	t.add("|| jsonb_concat", jsonb, concatenateJSON, jsonb, jsonb)
	t.add("jsonb_typeof json_typeof", text, func(env *function.Env, args []datum.Value) datum.Value {
		return datum.String(env.Mem, sqltype.JSONTypeName(args[0]))
	}, jsonb)
	t.add("jsonb_array_length json_array_length", integer, jsonArrayLength, jsonb)
	t.add("jsonb_set", jsonb, setPath, jsonb, textArray, jsonb, boolean).optional(1)
	t.add("jsonb_insert", jsonb, insertAtPath, jsonb, textArray, jsonb, boolean).optional(1)
	t.add("#-", jsonb, deleteAtPath, jsonb, textArray)
	t.add("jsonb_pretty", text, prettyJSON, jsonb)
	t.add("jsonb_object json_object", jsonb, objectOfTexts, textArray, textArray).optional(1)
	t.add("jsonb_strip_nulls json_strip_nulls", jsonb, func(env *function.Env, args []datum.Value) datum.Value { return stripNulls(env, args[0]) }, jsonb)
	t.add("jsonb_array_elements json_array_elements", jsonb, elements(wholeJSON), jsonb).givingSet("value")
	t.add("jsonb_array_elements_text json_array_elements_text", text, elements(memberText), jsonb).givingSet("value")
	t.add("jsonb_each json_each", jsonb, eachEntry(wholeJSON), jsonb).givingSet("key", "value")
	t.add("jsonb_each_text json_each_text", text, eachEntry(memberText), jsonb).givingSet("key", "value")
	t.add("jsonb_object_keys json_object_keys", text, objectKeys, jsonb).givingSet("")
}

// ToJSON makes to_jsonb for values of one type.
func ToJSON(from sqltype.Type) *function.Def {
	return &function.Def{Name: "to_jsonb", Params: sqltype.TakesAny, Call: func(env *function.Env, args []datum.Value) datum.Value {
		return sqltype.ToJSON(env, args[0], from)
	}}
}

// BuildArray takes jsonb values, and BuildObject a text before each.
var (
	BuildArray  = function.Def{Name: "jsonb_build_array", Params: sqltype.TakesAny, SeesNull: true, Call: buildArray}
	BuildObject = function.Def{Name: "jsonb_build_object", Params: sqltype.TakesAny, SeesNull: true, Call: buildObject}
)

func buildArray(env *function.Env, values []datum.Value) datum.Value {
	items := datum.NewItems(env.Mem, len(values))
	for i, value := range values {
		items[i] = value.AsMember()
	}
	return datum.List(items)
}

func buildObject(env *function.Env, args []datum.Value) datum.Value {
	if len(args)%2 != 0 {
		panic(invalidArgument("argument list must have even number of elements"))
	}
	entries := datum.NewEntries(env.Mem, len(args)/2)
	for i := range entries {
		if args[2*i].IsNull() {
			panic(invalidArgument("argument %d: key must not be null", 2*i+1))
		}
		entries[i] = datum.Entry{Key: args[2*i], Value: args[2*i+1].AsMember()}
	}
	return datum.Map(entries)
}

func isScalar(v datum.Value) bool { return v.Kind() != datum.KindList && v.Kind() != datum.KindMap }

// itemAt counts a negative position from the end, and reports whether the array has it.
func itemAt(array datum.Value, position int64) (at int, found bool) {
	if position < 0 {
		position += int64(array.Len())
	}
	return int(position), position >= 0 && position < int64(array.Len())
}

// member is ->. As in PostgreSQL, a scalar counts as an array of one.
func member(_ *function.Env, args []datum.Value) datum.Value {
	switch owner, key := args[0], args[1]; {
	case key.Kind() == datum.KindString && owner.Kind() == datum.KindMap:
		if value, found := owner.Get(key.Str()); found {
			return value.AsJSON()
		}
	case key.Kind() != datum.KindInt:
	case owner.Kind() == datum.KindList:
		if at, found := itemAt(owner, key.Int()); found {
			return owner.Item(at).AsJSON()
		}
	case isScalar(owner) && (key.Int() == 0 || key.Int() == -1):
		return owner
	}
	return datum.Null
}

func wholeJSON(_ *function.Env, member datum.Value) datum.Value { return member.AsJSON() }

// memberText is what ->> gives: a string without its quotes, and NULL for null.
func memberText(env *function.Env, v datum.Value) datum.Value {
	v = v.AsMember()
	if v.IsNull() || v.Kind() == datum.KindString {
		return v
	}
	return sqltype.JSONText(env, v)
}

func asText(f body) body {
	return func(env *function.Env, args []datum.Value) datum.Value { return memberText(env, f(env, args)) }
}

func atPath(env *function.Env, args []datum.Value) datum.Value {
	return follow(env, args[0], args[1].ItemsIn(env.Mem))
}

func extractPath(env *function.Env, args []datum.Value) datum.Value {
	return follow(env, args[0], args[1:])
}

// follow takes a path of texts, in which an array's positions are written in digits.
func follow(env *function.Env, v datum.Value, path []datum.Value) datum.Value {
	for _, step := range path {
		if isScalar(v) || step.Kind() != datum.KindString {
			return datum.Null
		}
		if v.Kind() == datum.KindList {
			step = datum.ParseNumber(step.Str())
		}
		v = member(env, []datum.Value{v, step})
	}
	return v
}

var includes = cypher("@>")

func containsJSON(env *function.Env, args []datum.Value) datum.Value {
	return includes(env, pair(env, args[0].AsMember(), args[1].AsMember()))
}

func jsonArrayLength(_ *function.Env, args []datum.Value) datum.Value {
	switch {
	case isScalar(args[0]):
		panic(invalidArgument("cannot get array length of a scalar"))
	case args[0].Kind() == datum.KindMap:
		panic(invalidArgument("cannot get array length of a non-array"))
	}
	return datum.Int(int64(args[0].Len()))
}

func elements(convert func(*function.Env, datum.Value) datum.Value) body {
	return func(env *function.Env, args []datum.Value) datum.Value {
		switch {
		case isScalar(args[0]):
			panic(invalidArgument("cannot extract elements from a scalar"))
		case args[0].Kind() == datum.KindMap:
			panic(invalidArgument("cannot extract elements from an object"))
		}
		rows := copyItems(env, args[0])
		for i, item := range rows {
			rows[i] = convert(env, item)
		}
		return datum.List(rows)
	}
}

func entriesOf(object datum.Value) []datum.Entry {
	if object.Kind() != datum.KindMap {
		panic(invalidArgument("cannot list the keys of a JSON %s: only an object has them", sqltype.JSONTypeName(object)))
	}
	return object.Entries()
}

func eachEntry(convert func(*function.Env, datum.Value) datum.Value) body {
	return func(env *function.Env, args []datum.Value) datum.Value {
		entries := entriesOf(args[0])
		rows := datum.NewItems(env.Mem, len(entries))
		for i, entry := range entries {
			rows[i] = datum.List(pair(env, entry.Key, convert(env, entry.Value)))
		}
		return datum.List(rows)
	}
}

func objectKeys(env *function.Env, args []datum.Value) datum.Value {
	entries := entriesOf(args[0])
	keys := datum.NewItems(env.Mem, len(entries))
	for i, entry := range entries {
		keys[i] = entry.Key
	}
	return datum.List(keys)
}

// objectOfTexts takes the keys and the values, or one array that has them in turn.
func objectOfTexts(env *function.Env, args []datum.Value) datum.Value {
	members := sqltype.Flatten(env, args[0]).ItemsIn(env.Mem)
	if len(args) > 1 {
		values := sqltype.Flatten(env, args[1]).ItemsIn(env.Mem)
		if len(values) != len(members) {
			panic(invalidArgument("mismatched array dimensions"))
		}
		keys := members
		members = datum.NewItems(env.Mem, 2*len(keys))[:0]
		for i, key := range keys {
			members = append(members, key, values[i])
		}
	}
	return buildObject(env, members)
}

// RecordField is a column of jsonb_to_record. It takes the object, the key, and whether to give text. JSON's null is SQL's.
var RecordField = function.Def{Name: "field", Params: sqltype.TakesAny, Call: func(env *function.Env, args []datum.Value) datum.Value {
	if args[0].Kind() != datum.KindMap {
		panic(invalidArgument("cannot make a record of a JSON %s: it takes an object", sqltype.JSONTypeName(args[0])))
	}
	value, _ := args[0].Get(args[1].Str())
	if args[2].Bool() {
		return memberText(env, value)
	}
	return value
}}

func prettyJSON(env *function.Env, args []datum.Value) datum.Value {
	out := datum.Buffer{Mem: env.Mem}
	writePretty(env, &out, args[0], 0)
	return out.Value()
}

func writePretty(env *function.Env, out *datum.Buffer, v datum.Value, depth int) {
	if isScalar(v) {
		out.WriteJSON(v, nil, env.Mem)
		return
	}
	startLine := func(depth int) {
		out.Append("\n")
		for range depth {
			out.Append("    ")
		}
		env.Spend(1 + depth>>4)
	}
	brackets := "[]"
	if v.Kind() == datum.KindMap {
		brackets = "{}"
	}
	out.Append(brackets[:1])
	for i := range v.Len() {
		if i > 0 {
			out.Append(",")
		}
		startLine(depth + 1)
		if v.Kind() == datum.KindList {
			writePretty(env, out, v.Item(i), depth+1)
			continue
		}
		out.WriteJSON(v.Entries()[i].Key, nil, env.Mem)
		out.Append(": ")
		writePretty(env, out, v.Entries()[i].Value, depth+1)
	}
	startLine(depth)
	out.Append(brackets[1:])
}
