package connection

import (
	"strconv"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
	"github.com/ebbgraph/ebb/lexer"
)

// PostgreSQL's clients send and receive each value as the text of a declared type.

// declaredTypes has Unknown for a parameter whose type is left open.
func declaredTypes(s *statement) (types []sqltype.Type) {
	if s.described == nil {
		return nil
	}
	for i, oid := range s.described.terms.ParameterTypes {
		types = append(types, sqltype.OfOID(oid))
		if oid != 0 && types[i].Kind == sqltype.Unknown {
			panic(fault.New(fault.Syntax, "UnsupportedFeature", "the type of $%d, whose OID is %d, is not supported", i+1, oid))
		}
	}
	return types
}

// parseParams turns the text of each parameter that has a type into its value.
func parseParams(s *statement) {
	types := declaredTypes(s)
	if types == nil || s.Params.IsNull() {
		return
	}
	env, isSQL := &function.Env{Mem: s.Values, Spend: s.Spend, Moment: &s.Moment}, lexer.IsSQL(s.text)
	entries := datum.NewEntries(s.Values, s.Params.Len())
	copy(entries, s.Params.Entries())
	for i, entry := range entries {
		n, _ := strconv.Atoi(entry.Key.Str())
		if n < 1 || n > len(types) || entry.Value.Kind() != datum.KindString {
			continue
		}
		t := types[n-1]
		isJSON := t.Kind == sqltype.JSONB || t.Items == sqltype.JSONB
		if t.Kind == sqltype.Unknown || isSQL && isJSON { // SQL's cast reads that, and would read a JSON string a second time
			continue
		}
		raised := fault.Catch(func() { entries[i].Value = sqltype.Parse(env, entry.Value.Str(), t).AsMember() })
		if raised != nil && raised.Class == fault.Argument && t == sqltype.Agtype.Type() {
			panic(fault.New(fault.Argument, "InvalidTextRepresentation", "$%d is an agtype, in which a string needs double quotes, as in JSON: %s", n, raised.Message))
		} else if raised != nil {
			panic(raised)
		}
	}
	s.Params = datum.Map(entries)
}

// typedCells writes wire.CellsPostgres.
type typedCells struct {
	types []sqltype.Type
	env   function.Env
}

func (c *typedCells) use(oids []uint32) {
	c.types = c.types[:0]
	for _, oid := range oids {
		c.types = append(c.types, sqltype.OfOID(oid))
	}
	c.env.Spend = func(int) {} // a row cannot pause half written, and its bytes are counted afterwards
}

func (c *typedCells) write(out *datum.Buffer, column int, v datum.Value, entities datum.Entities, scratch *ctx.Context) {
	switch t := c.types[column]; {
	case v.IsNull():
		out.WriteBinary(v, nil, nil)
	case t == sqltype.Agtype.Type():
		out.WriteTextCell(v, entities, scratch)
	case t.Kind == sqltype.JSONB:
		out.WriteJSONCell(v, entities, scratch)
	default:
		c.env.Mem, c.env.Graph = scratch, entities
		if t.IsArray() && t.ItemType().IsDynamic() {
			v = c.itemTexts(v, t)
		}
		text := datum.Buffer{Mem: scratch}
		sqltype.Write(&text, &c.env, v)
		out.WriteBinary(text.Value(), nil, nil)
	}
}

// itemTexts gives an array of agtype or jsonb as one of texts, so that a list within it is no further dimension.
func (c *typedCells) itemTexts(array datum.Value, t sqltype.Type) datum.Value {
	items := datum.NewItems(c.env.Mem, array.Len())
	for i, item := range array.All() {
		text := datum.Buffer{Mem: c.env.Mem}
		switch {
		case item.IsNull():
			items[i] = item
			continue
		case t.Items == sqltype.JSONB:
			text.WriteJSON(item, c.env.Graph, c.env.Mem)
		default:
			text.WriteText(item, c.env.Graph, c.env.Mem)
		}
		items[i] = text.Value()
	}
	return datum.List(items)
}
