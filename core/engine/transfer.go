package engine

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/transfer/exporter"
	"github.com/ebbgraph/ebb/executor/transfer/importer"
)

// transfer runs IMPORT or EXPORT.
func (s *statement) transfer(c *ast.Transfer) {
	if s.columns = importer.Columns; c.Export {
		s.columns, s.onlyReads = exporter.Columns, true
	}
	options := s.arguments([]ast.Expr{c.Options})[0]
	s.useOperatorsOf(s.ownWorkspace())
	columns := make([]batch.Vector, len(s.columns))
	emit := func(row ...datum.Value) {
		for i := range columns {
			columns[i] = append(columns[i][:0], row[i])
		}
		s.emit(columns, 1, nil)
	}
	if c.Export {
		s.export(exporter.ParseSpec(options, s.db.inUse, mainGraph), emit)
		return
	}
	spec := importer.ParseSpec(options)
	s.onlyReads = spec.Preview
	s.importFiles(spec, emit)
}

func (s *statement) importFiles(spec importer.Spec, emit func(row ...datum.Value)) {
	s.refreshJoinIndex(s.Graph)
	for _, file := range spec.Files {
		if file.As != importer.Table && !spec.Preview {
			mustHoldItsData(s.Graph, fault.Nowhere)
		}
	}
	importer.Run(importer.Host{Run: s.Run, Environment: s.environment(), Emit: emit, Tables: importedTables{s}}, spec)
}
