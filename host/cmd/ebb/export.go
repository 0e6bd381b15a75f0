package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ebbgraph/ebb/host/internal/render"
)

func exportCommand(database *databaseFlags) *cobra.Command {
	chosen, output := options{}, ""
	command := &cobra.Command{
		Use:   "export --db FILE [--format cypher|csv|graphml|age|neo4j] [-o PATH]",
		Short: "Write the database as a script for Ebb or for PostgreSQL with AGE, or a graph as CSV, as GraphML or for Neo4j",
		Long: `Write to standard output, or to PATH. The formats cypher and age hold the whole database: its
graphs, tables and property graphs. CSV and GraphML hold one graph, so a database with tables needs
--graph for them. Whatever else a format cannot hold is told on standard error.
CSV is one file, unless PATH is a folder: that gets nodes.csv and edges.csv.
The format neo4j needs a folder, for the files of Neo4j's bulk importer and its command.`,
		Example: `  ebb export --db air.ebb --format age | psql -v ON_ERROR_STOP=1
  ebb export --db air.ebb --format csv -o air/`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return runExport(command.Context(), database, chosen, output)
		},
	}
	flags := optionFlags{command.Flags(), chosen}
	flags.text("format", "the `format`: cypher (the default), csv, graphml, age or neo4j")
	flags.text("graph", "the `name` of a graph, to export that alone")
	command.Flags().StringVarP(&output, "output", "o", "", "write to this `path`: a file, or a folder if it is one or ends with /")
	return command
}

func runExport(ctx context.Context, database *databaseFlags, chosen options, output string) error {
	if database.path == "" {
		return usagef("name the database to export with --db")
	}
	stored, err := os.Stat(database.path)
	if err != nil {
		return usagef("cannot read %s: %w", database.path, errors.Unwrap(err))
	}
	out := exportFiles{path: output, database: stored, isFolder: strings.HasSuffix(filepath.ToSlash(output), "/")}
	if info, err := os.Stat(output); err == nil && info.IsDir() {
		out.isFolder = true
	}
	if format, _ := chosen["format"].(string); strings.EqualFold(format, "neo4j") {
		if output == "" || output == "-" {
			return usagef("the format neo4j has several files; name a folder for them with -o")
		}
		out.isFolder = true
	}
	chosen["split"] = out.isFolder
	_, err = runTransfer(ctx, database, "EXPORT", chosen, nil, func(row []any) error {
		name, isPart := row[0].(string)
		if !isPart {
			fmt.Fprintln(os.Stderr, "ebb: note:", render.Printable(row[1].(string)))
			return nil
		}
		return out.write(name, row[1].(string))
	})
	return out.finish(err)
}

// exportFiles writes each file beside its place and then moves it there, so that an export
// that fails leaves the last one whole.
type exportFiles struct {
	path     string // empty for standard output
	isFolder bool
	database os.FileInfo
	files    []exportFile
}

type exportFile struct {
	*os.File
	name string
	// place is the path that it is renamed to, or empty if it is written in place.
	place string
}

func (e *exportFiles) write(name, text string) (err error) {
	if len(e.files) == 0 || e.files[len(e.files)-1].name != name {
		err = e.begin(name)
	}
	if err == nil {
		_, err = e.files[len(e.files)-1].WriteString(text)
	}
	if err != nil {
		return fmt.Errorf("cannot write the export: %w", err)
	}
	return nil
}

func (e *exportFiles) begin(name string) (err error) {
	file, place := exportFile{File: os.Stdout, name: name}, e.path
	if e.isFolder {
		if err := os.MkdirAll(e.path, 0o777); err != nil {
			return err
		}
		place = filepath.Join(e.path, name)
	}
	if target, err := filepath.EvalSymlinks(place); err == nil && place != "" {
		place = target
	}
	switch info, missing := os.Stat(place); {
	case place == "" || place == "-":
	case missing == nil && os.SameFile(info, e.database):
		return fmt.Errorf("%s is the database itself", place)
	case missing == nil && !info.Mode().IsRegular(): // such as a pipe
		file.File, err = os.OpenFile(place, os.O_WRONLY, 0)
	default:
		mode := os.FileMode(0o666)
		if missing == nil {
			mode = info.Mode().Perm()
		}
		file.place = place
		file.File, err = os.OpenFile(fmt.Sprintf("%s.%d.part", place, os.Getpid()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	}
	if err == nil {
		e.files = append(e.files, file)
	}
	return err
}

// finish keeps the files if the export has not failed.
func (e *exportFiles) finish(failure error) error {
	for _, file := range e.files {
		if file.File != os.Stdout {
			failure = errors.Join(failure, file.Close())
		}
	}
	for _, file := range e.files {
		if file.place != "" && failure == nil {
			failure = os.Rename(file.Name(), file.place)
		}
		if file.place != "" && failure != nil {
			_ = os.Remove(file.Name()) // the failure says more
		}
	}
	return failure
}
