package command

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/transfer/exporter"
	"github.com/ebbgraph/ebb/executor/transfer/importer"
)

// TransferColumns names those of the result of IMPORT or EXPORT.
func TransferColumns(s *ast.Transfer) []string {
	if s.Export {
		return exporter.Columns
	}
	return importer.Columns
}

// beginTransfer describes the result of IMPORT or EXPORT, and returns its options and the way to give a row.
func beginTransfer(c *Context, s *ast.Transfer) (options datum.Value, emit func(row ...datum.Value)) {
	names := TransferColumns(s)
	c.Describe(names...)
	columns := make([]batch.Vector, len(names))
	return Evaluate(c, BindList(c, []ast.Expr{s.Options}, false))[0], func(row ...datum.Value) {
		for i := range columns {
			columns[i] = append(columns[i][:0], row[i])
		}
		c.Emit(columns, 1, nil)
	}
}

func importFiles(c *Context, s *ast.Transfer) {
	c.Enter(c.State().GraphInUse().Graph)
	options, emit := beginTransfer(c, s)
	spec := importer.ParseSpec(options)
	c.OnlyRead = spec.Preview
	refreshJoinIndex(c, c.Graph)
	for _, file := range spec.Files {
		if file.As != importer.Table && !spec.Preview {
			mustHoldItsData(c.Graph, fault.Nowhere)
		}
	}
	importer.Run(importer.Host{Run: c.Run, Environment: c.Environment(), Emit: emit, Tables: importedTables{c}}, spec)
}
