package sqlfunction

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
	"github.com/ebbgraph/ebb/lexer"
)

func (t table) addQuoting() {
	t.add("quote_ident", text, quoteName, text)
	t.add("quote_literal", text, quoteLiteral, anything)
	t.add("quote_nullable", text, quoteLiteral, anything).seeingNull()
}

func quoteName(env *function.Env, args []datum.Value) datum.Value {
	if args[0].IsNull() {
		panic(invalidArgument("null values cannot be formatted as an SQL identifier"))
	}
	name := join(env, args[:1], "")
	if !lexer.NeedsQuotesInSQL(name.Str()) {
		return name
	}
	out := datum.Buffer{Mem: env.Mem}
	sqltype.WriteQuoted(&out, name.Str(), `"`, `"`, `"`)
	return out.Value()
}

func quoteLiteral(env *function.Env, args []datum.Value) datum.Value {
	if args[0].IsNull() {
		return datum.String(env.Mem, "NULL")
	}
	out, rest := datum.Buffer{Mem: env.Mem}, join(env, args[:1], "").Str()
	if strings.Contains(rest, `\`) {
		out.Append("E")
	}
	out.Append("'")
	for at := strings.IndexAny(rest, `'\`); at >= 0; at = strings.IndexAny(rest, `'\`) {
		out.Append(rest[:at+1])
		out.Append(rest[at : at+1])
		rest = rest[at+1:]
	}
	out.Append(rest)
	out.Append("'")
	return out.Value()
}
