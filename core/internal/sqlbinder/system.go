package sqlbinder

import (
	"strings"

	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/syscatalog"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// withinSystem binds one of syscatalog's definitions, which sees some columns and nothing of the user's.
func (b *binder) withinSystem(columns relation, bind func()) {
	outer, wasInSystem, matching := b.scope, b.inSystem, b.matching
	b.scope, b.inSystem, b.matching = &scope{columns: columns}, true, nil
	bind()
	b.scope, b.inSystem, b.matching = outer, wasInSystem, matching
}

// systemRelation binds one of PostgreSQL's or AGE's catalog, or returns nil. A user's table hides one whose schema is not written.
func (b *binder) systemRelation(written *sqlast.Table, alias string) (columns relation) {
	offset, isQualified := written.Offset(), written.Schema == "pg_catalog" || written.Schema == "information_schema"
	if !isQualified && !b.inSystem && b.Catalog.Table(written.Name) != nil {
		return nil
	}
	found := syscatalog.Find(written.Schema, written.Name, b.inSystem, b.System)
	if found == nil && (isQualified || strings.HasPrefix(written.Name, "pg_") && written.Schema == "") {
		panic(invalid("UndefinedTable", offset, `relation "%s" does not exist, or is a part of PostgreSQL's catalog that is not supported`, written.Name))
	} else if found == nil {
		return nil
	}
	columns = b.derived(alias, func() (columns relation) {
		b.begin("FROM", offset)
		if found.Query == nil {
			for _, c := range found.Columns {
				columns = append(columns, column{name: c.Name, typed: b.newVariable(c.Name, c.Type, offset)})
			}
			b.emit(&plan.CallProcedure{Origin: b.origin, Procedure: found.Procedure, Results: columns.slots()})
			return columns
		}
		b.withinSystem(nil, func() { columns = b.query(found.Query) })
		placeAt(b.pipeline(), offset)
		return columns
	})
	for i, c := range columns {
		if c.of.Kind == sqltype.Unknown {
			c.typed = c.as(text)
		}
		columns[i] = column{table: alias, name: c.name, typed: c.at(offset)}
	}
	return columns
}

// systemFunction binds a call of one that reads the catalog, if it is one.
func (b *binder) systemFunction(name string, offset int, args []typed) (value typed, found bool) {
	switch t, isReg := sqltype.ObjectTypeNamed(strings.TrimPrefix(name, "to_")); {
	case isReg && strings.HasPrefix(name, "to_") && len(args) == 1:
		return call(syscatalog.OIDOf(t, true, b.System), t, offset, b.cast(args[0], text, sqltype.Implicit)), true
	case name == "pg_typeof" && len(args) == 1:
		return b.literal(int64(args[0].of.OID()), offset).as(sqltype.RegType), true
	case name == "format_type":
		_, args = b.resolve(name, offset, args)
		return call(&syscatalog.FormatType, text, offset, args...), true
	}
	candidates := syscatalog.Functions(name)
	for _, f := range candidates {
		fits := len(f.Parameters) == len(args)
		for i := 0; fits && i < len(args); i++ {
			fits = sqltype.Needs(args[i].of, f.Parameters[i].Type) <= sqltype.Assignment || args[i].of.Kind.IsText() && f.Parameters[i].Type.NamesObject()
		}
		if fits {
			return b.expand(f, offset, args), true
		}
	}
	if candidates != nil {
		panic(mismatch("UndefinedFunction", offset, "function %s does not exist for these %d arguments", name, len(args)))
	}
	return value, false
}

// expand writes out a function's body.
func (b *binder) expand(f syscatalog.Function, offset int, args []typed) typed {
	for i, parameter := range f.Parameters {
		args[i] = b.cast(args[i], parameter.Type, sqltype.Assignment)
	}
	return b.let(args, func(args []typed) (value typed) {
		var parameters relation
		for i, parameter := range f.Parameters {
			parameters = append(parameters, column{name: parameter.Name, typed: args[i]})
		}
		b.withinSystem(parameters, func() { value = b.expr(f.Body) })
		value.Walk(func(e *plan.Expr) {
			if e.Query != nil {
				placeAt(e.Query, offset)
			}
		})
		return value.at(offset)
	})
}

// objectCast is a cast between a name and a regclass or one of its kin, if it is one.
func (b *binder) objectCast(e typed, t sqltype.Type) (cast typed, found bool) {
	switch from := e.of; {
	case from.NamesObject() && t.Kind.IsText():
		return b.cast(call(syscatalog.NameOf(from, b.System), text, e.Offset, e), t, sqltype.Explicit), true
	case !t.NamesObject():
		return cast, false
	case from.Kind == sqltype.Unknown || from.Kind.IsText():
		return call(syscatalog.OIDOf(t, false, b.System), t, e.Offset, b.cast(e, text, sqltype.Implicit)), true
	default:
		return b.cast(e, bigint, sqltype.Assignment).as(t), true
	}
}

// shown gives a value as a result shows it, where that is not how it is kept.
func (b *binder) shown(e typed) typed {
	if e.of.NamesObject() {
		return b.cast(e, text, sqltype.Explicit)
	}
	return padded(e)
}
