// Package transfer imports files into a database and exports it, as the commands ebb import and
// ebb export do. It works on a database from core.Open or from host.Open. It is a package of its
// own so that only the programs which need them link the readers of Excel, Parquet and XML.
package transfer

import (
	"context"
	"io"
	"maps"

	"github.com/ebbgraph/ebb/core"
	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/host/internal/named"
)

// Options are those of the statement IMPORT, such as "label", "model" or "skipBadRows".
type Options = map[string]any

// File is one to import.
type File struct {
	// Path is any that the program may read. It need not be in the database's Files folder.
	Path string
	// Content, if set, is read in place of the file. Path then only names it, and may tell its format.
	Content io.Reader
	Options Options
}

// Request has the files of one import, by what their rows stand for.
type Request struct {
	Nodes, Edges, Tables []File
	// Files are those that have a model, or whose columns are to tell what they hold.
	Files []File
	// Options hold for each file that lacks its own.
	Options Options
}

// Report is what an import made of its files.
type Report struct {
	// Files has a file twice if it holds both vertices and edges.
	Files []FileReport
	// Skipped has the first 1,000 rows that the option skipBadRows passed over.
	Skipped []SkippedRow
	Changes core.Changes
}

// FileReport is how one file was read.
type FileReport struct {
	Name, Format  string
	Rows, Skipped int64
	Columns       []ColumnReport
	// Model is what a row stands for. A table has none.
	Model string
	// Notes tell what may surprise, beside the notes on columns.
	Notes []string
}

// ColumnReport is how one column was read. Key is the property that has its values, if any does.
type ColumnReport struct{ Name, Role, Key, Type, Note string }

// SkippedRow is a row that could not be imported.
type SkippedRow struct {
	File            string
	Line            int64
	Column, Message string
}

const mostSkipped = 1000

// Import loads all of the files, or nothing.
func Import(ctx context.Context, db *core.DB, request Request) (*Report, error) {
	var files named.Files
	defer files.Close()
	options := clone(request.Options)
	for _, list := range []struct {
		name  string
		files []File
	}{{"nodes", request.Nodes}, {"edges", request.Edges}, {"tables", request.Tables}, {"files", request.Files}} {
		var entries []Options
		for _, file := range list.files {
			entry := clone(file.Options)
			entry["file"] = file.Path
			if err := files.Add(entry, request.Options, file.Content); err != nil {
				return nil, &core.Error{Class: "FileError", Code: named.Code(err), Message: err.Error()}
			}
			entries = append(entries, entry)
			options[list.name] = entries
		}
	}
	withdraw := (*client.Conn)(db).Lend(files.ByName())
	defer withdraw()

	rows, err := db.Stream(ctx, "IMPORT $options", Options{"options": options})
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	report := new(Report)
	for rows.Next() {
		if row := rows.Values(); row != nil {
			report.add(row)
		}
	}
	if err := rows.Err(); err != nil {
		return nil, err
	}
	report.Changes = rows.Summary().Changes
	return report, nil
}

func clone(options Options) Options {
	copied := Options{}
	maps.Copy(copied, options)
	return copied
}

// add takes a row of IMPORT: event, file, line, column and detail.
func (r *Report) add(row []any) {
	file, column := text(row[1]), text(row[3])
	detail, _ := row[4].(map[string]any)
	last := len(r.Files) - 1
	switch row[0] {
	case "file":
		r.Files = append(r.Files, FileReport{Name: file, Format: text(detail["format"]), Rows: count(detail["rows"]), Skipped: count(detail["skipped"])})
	case "column":
		r.Files[last].Columns = append(r.Files[last].Columns,
			ColumnReport{column, text(detail["role"]), text(detail["key"]), text(detail["type"]), text(detail["note"])})
	case "model":
		r.Files[last].Model = text(row[4])
	case "note":
		r.Files[last].Notes = append(r.Files[last].Notes, text(row[4]))
	case "skipped":
		if len(r.Skipped) < mostSkipped {
			r.Skipped = append(r.Skipped, SkippedRow{file, count(row[2]), column, text(row[4])})
		}
	}
}

// text and count give zero for null.

func text(cell any) string {
	s, _ := cell.(string)
	return s
}

func count(cell any) int64 {
	n, _ := cell.(int64)
	return n
}
