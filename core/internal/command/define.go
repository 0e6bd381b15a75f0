package command

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/function"
)

// Define adds a procedure that answers from a table, or replaces one. Nothing may be under way.
func Define(shared *Shared, definition *wire.Procedure) {
	if definition == nil || definition.Name == "" {
		panic(database.ProtocolError("InvalidProcedure", "a procedure needs a name"))
	}
	db, name := shared.DB, definition.Name
	procedures := slices.Clone(db.Catalog.Procedures())
	at := slices.IndexFunc(procedures, func(p *function.Procedure) bool { return p.Name == name })
	if at >= 0 && shared.defined[name] == nil {
		panic(database.ProtocolError("InvalidProcedure", "%s is built in, and cannot be replaced", name))
	}
	procedure := &function.Procedure{Name: name, Params: fields(definition.Params), Columns: fields(definition.Columns)}
	mem := db.Memory.Arena.Root().NewChild("procedure "+name, ctx.Bump, ctx.SmallSizes)
	if failure := database.Capture(func() { procedure.Run = tableLookup(procedure, datum.ReadBinary(mem, definition.Rows)) }); failure != nil {
		mem.Delete()
		panic(failure)
	}
	if at >= 0 {
		shared.defined[name].Delete()
		procedures = slices.Delete(procedures, at, at+1)
	}
	procedures, shared.defined[name] = append(procedures, procedure), mem
	db.Catalog = db.Catalog.Clone()
	db.Catalog.Procedures = func() []*function.Procedure { return procedures }
}

func fields(list []wire.Field) []function.Param {
	params := make([]function.Param, len(list))
	for i, field := range list {
		params[i] = function.Param{Name: field.Name, Type: typeNamed(field.Type)}
	}
	return params
}

func typeNamed(name string) datum.Type {
	for _, t := range []datum.Type{
		datum.TypeAny, datum.TypeNumber, datum.TypeBool, datum.TypeInt, datum.TypeFloat, datum.TypeString, datum.TypeList, datum.TypeMap,
	} {
		if t.String() == name {
			return t
		}
	}
	panic(database.ProtocolError("InvalidProcedure", "a procedure's table cannot hold the type %.40q", name))
}

func tableLookup(p *function.Procedure, table datum.Value) func(*function.Env, []datum.Value, func(...datum.Value) bool) {
	all := slices.Concat(p.Params, p.Columns)
	fits := func(v datum.Value, field function.Param) bool { return v.IsNull() || field.Type.Has(v.Kind()) }
	if table.Kind() != datum.KindList || slices.ContainsFunc(table.Items(), func(row datum.Value) bool {
		return row.Kind() != datum.KindList || !slices.EqualFunc(row.Items(), all, fits)
	}) {
		panic(database.ProtocolError("InvalidProcedure", "the rows of %s must be lists of %d values, of the types declared", p.Name, len(all)))
	}
	return func(env *function.Env, args []datum.Value, emit func(...datum.Value) bool) {
		for _, row := range table.Items() {
			env.Spend(1)
			if len(p.Columns) > 0 && slices.EqualFunc(row.Items()[:len(args)], args, datum.Same) && !emit(row.Items()[len(args):]...) {
				return
			}
		}
	}
}
