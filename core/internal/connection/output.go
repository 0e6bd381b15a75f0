package connection

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
)

// outputBytes is how much of a result waits in the module before the host must take it.
const outputBytes = 60 << 10

// output is the rows that the next reply will carry.
type output struct {
	encode encoder
	rows   *datum.Buffer
	count  int
	// rawJSON is whether jsonb goes as its text. columns is nil unless the statement is a query.
	rawJSON bool
	columns []plan.Column
	// typed is set, in place of encode, for wire.CellsPostgres.
	typed *typedCells
}

func newOutput(cells string) output {
	if cells == wire.CellsPostgres {
		return output{typed: new(typedCells)}
	}
	return output{encode: cellEncoder(cells), rawJSON: cells == wire.CellsRawJSON}
}

type encoder func(*datum.Buffer, datum.Value, datum.Entities, *ctx.Context)

func cellEncoder(form string) encoder {
	switch form {
	case wire.CellsValues, wire.CellsRawJSON:
		return (*datum.Buffer).WriteBinary
	case wire.CellsAgtype:
		return (*datum.Buffer).WriteTextCell
	case wire.CellsJSON:
		return (*datum.Buffer).WriteJSONCell
	default:
		panic(database.ProtocolError("UnknownCells", "cells come as values, %q, %q or %q, not %.40q",
			wire.CellsAgtype, wire.CellsJSON, wire.CellsRawJSON, form))
	}
}

// add returns the work that it took.
func (o *output) add(columns []batch.Vector, row int, entities datum.Entities, scratch *batch.Scratch) int {
	mark, before := scratch.Mark(), o.rows.Len()
	o.rows.WriteArrayHeader(len(columns))
	for i, column := range columns {
		switch {
		case o.typed != nil:
			o.typed.write(o.rows, i, column[row], entities, scratch.Context)
		case o.rawJSON && o.columns != nil && o.columns[i].IsJSON && !column[row].IsNull():
			o.rows.WriteJSONBytes(column[row])
		default:
			o.encode(o.rows, column[row], entities, scratch.Context)
		}
	}
	o.count++
	scratch.Release(mark)
	return len(columns) + (o.rows.Len()-before)>>4
}

func (o *output) useTypes(oids []uint32) {
	if o.typed != nil {
		o.typed.use(oids)
	}
}

func (o *output) isFull() bool { return o.rows.Len() >= outputBytes }

func (o *output) clear() {
	o.count = 0
	if o.rows != nil {
		o.rows.Truncate(0)
	}
}
