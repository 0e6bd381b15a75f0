package transfer

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/ebbgraph/ebb/core"
)

// ExportOptions are those of the statement EXPORT. The zero value asks for the database as a Cypher script.
type ExportOptions struct {
	// Format is "cypher", "csv", "graphml", "age" or "neo4j".
	Format string `ebb:",omitzero"`
	// Graph is one to export alone. Using a graph other than main asks for that too, unless All is set.
	Graph string `ebb:",omitzero"`
	All   bool   `ebb:",omitzero"`
}

// Export writes the database to w as it reads it, while writers wait. The notes tell what the
// format could not hold, and what became of it. After an error, w has only a part.
func Export(ctx context.Context, db *core.DB, w io.Writer, options ExportOptions) (notes []string, err error) {
	if strings.EqualFold(options.Format, "neo4j") {
		return nil, &core.Error{Class: "ArgumentError", Code: "InvalidOption", Message: "the format neo4j has several files; use ExportFiles"}
	}
	return export(ctx, db, func(string) (io.Writer, error) { return w, nil }, request{options, false})
}

// ExportFiles is [Export] for several files: those of the format neo4j, or nodes.csv and edges.csv.
// It asks create for each file when it has finished the one before, as a zip.Writer's Create requires.
func ExportFiles(ctx context.Context, db *core.DB, create func(name string) (io.Writer, error), options ExportOptions) (notes []string, err error) {
	return export(ctx, db, create, request{options, true})
}

type request struct {
	ExportOptions
	Split bool
}

func export(ctx context.Context, db *core.DB, create func(string) (io.Writer, error), asked request) (notes []string, err error) {
	rows, err := db.Stream(ctx, "EXPORT $options", Options{"options": asked})
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var current string
	var w io.Writer
	for rows.Next() {
		var file *string
		var part string
		if err := rows.Scan(&file, &part); err != nil {
			return nil, err
		}
		if file == nil {
			notes = append(notes, part)
			continue
		}
		if *file != current {
			current = *file
			w, err = create(current)
		}
		if err == nil {
			_, err = io.WriteString(w, part)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot write the export: %w", err)
		}
	}
	return notes, rows.Err()
}
