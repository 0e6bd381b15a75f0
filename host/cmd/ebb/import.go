package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ebbgraph/ebb/host/internal/named"
	"github.com/ebbgraph/ebb/host/internal/render"
)

// importFlags gathers the argument of IMPORT.
type importFlags struct {
	options options
	lists   map[string][]options
	// bare has the options of the paths that no flag names, as far as any has been given.
	bare []options
}

func importCommand(database *databaseFlags) *cobra.Command {
	flags := importFlags{options: options{"progress": true}, lists: map[string][]options{}}
	command := &cobra.Command{
		Use:   "import --db FILE [--nodes FILE [--label L]]... [--edges FILE [--type T]]... [FILE]...",
		Short: "Load files as vertices, edges or tables",
		Long: `Load CSV, TSV, JSON, Excel, Parquet, GraphML, GEXF and GML files, and edge lists: all of
them, or nothing. The delimiter, the header and each column's type are worked out and reported.
The columns of a bare FILE tell what its rows stand for, unless --model says. The FILE - is
standard input.`,
		Example: `  ebb import --db air.ebb --nodes nodes.csv --edges edges.csv
  ebb import --db g.ebb --nodes people.csv --label Person --edges knows.csv --type KNOWS
  ebb import --db shop.ebb orders.xlsx --model '(:Customer {name: Customer})-[:BOUGHT {on: Date}]->(:Product {name: Product})'
  ebb import --preview --column-type zip=string people.csv`,
		RunE: func(command *cobra.Command, paths []string) error {
			for i, path := range paths {
				flags.bareOptions(i)["file"] = path
				flags.lists["files"] = flags.bare
			}
			return runImport(command.Context(), database, &flags)
		},
	}
	command.Flags().SortFlags = false
	flags.registerFiles(command.Flags())
	flags.registerOptions(command.Flags())
	return command
}

func (f *importFlags) registerFiles(flags *pflag.FlagSet) {
	for _, kind := range []struct{ flag, list, holds, nameFlag, option string }{
		{"nodes", "nodes", "vertices", "label", "label"},
		{"edges", "edges", "edges", "type", "type"},
		{"table", "tables", "a table's rows", "name", "table"},
	} {
		flags.Func(kind.flag, "a `file` of "+kind.holds+"; may be repeated", func(path string) error {
			f.lists[kind.list] = append(f.lists[kind.list], options{"file": path})
			return nil
		})
		flags.Func(kind.nameFlag, fmt.Sprintf("the `%s` for the --%s before it, or else for every file", kind.nameFlag, kind.flag), func(name string) error {
			target := f.options
			if files := f.lists[kind.list]; len(files) > 0 {
				target = files[len(files)-1]
			}
			if target[kind.option] != nil {
				return fmt.Errorf("put each --%s after its own --%s", kind.nameFlag, kind.flag)
			}
			target[kind.option] = name
			return nil
		})
	}
}

func (f *importFlags) bareOptions(i int) options {
	for len(f.bare) <= i {
		f.bare = append(f.bare, options{})
	}
	return f.bare[i]
}

// registerTrailing makes a flag that holds for the paths since its last use, or for every file if it comes before them all.
func (f *importFlags) registerTrailing(flags *pflag.FlagSet, name, usage string) {
	taken := 0
	flags.Func(name, usage+", for the bare FILEs before it, or else for every file", func(text string) error {
		switch {
		case flags.NArg() == taken && (taken > 0 || f.options[name] != nil):
			return fmt.Errorf("put each --%s after its own FILE", name)
		case flags.NArg() == 0:
			f.options[name] = text
		}
		for ; taken < flags.NArg(); taken++ {
			f.bareOptions(taken)[name] = text
		}
		return nil
	})
}

func (f *importFlags) registerOptions(flags *pflag.FlagSet) {
	f.registerTrailing(flags, "model", "the `pattern` of vertices and edges that a row stands for")
	f.registerTrailing(flags, "sheet", "the `name` of a workbook's sheet")
	o := optionFlags{flags, f.options}
	o.truth("preview", "report on the files, with their first rows, and change nothing")
	o.truth("skip-bad-rows", "list bad rows and go on, where the import would fail")
	flags.Func("column-type", "read a column as a type, or skip it: `header=type`; may be repeated", func(pair string) error {
		at := strings.LastIndexByte(pair, '=')
		if at < 0 {
			return errors.New("write it as header=type, such as zip=string")
		}
		if f.options["types"] == nil {
			f.options["types"] = options{}
		}
		f.options["types"].(options)[pair[:at]] = pair[at+1:]
		return nil
	})
	o.text("id", "the `column` with a vertex's id")
	o.text("source", "the `column` with the id of an edge's start")
	o.text("target", "the `column` with the id of an edge's end")
	o.text("label-column", "the `column` with a vertex's labels or an edge's type")
	o.text("key", "the `property` by which edges find the graph's vertices (default id)")
	o.text("source-label", "the `label` of the vertices at which edges start")
	o.text("target-label", "the `label` of the vertices at which edges end")
	o.truth("create-missing", "make the vertex that an edge to an unknown id needs")
	o.text("format", "the files' `format`: csv, tsv, edgelist, json, jsonl, xlsx, parquet, graphml, gexf or gml")
	o.text("encoding", "the files' `encoding`, such as windows-1250 or shift_jis (default utf-8)")
	o.text("delimiter", "the `character` between fields, or tab")
	o.truth("no-quotes", "read quotes as characters like any other")
	o.parsed("header-line", "the `number` of the header's line", func(text string) (any, error) { return strconv.ParseInt(text, 10, 32) })
	o.parsed("names", "the columns' `names`, with commas between, for files that have no header", func(text string) (any, error) {
		var names []any
		for name := range strings.SplitSeq(text, ",") {
			names = append(names, strings.TrimSpace(name))
		}
		return names, nil
	})
	o.text("decimal", "the decimal `mark`: . or ,")
	o.text("dates", "the `order` of dates such as 01/02/2024: dmy or mdy")
	o.truth("keep-case", "keep headers such as NAME from becoming the key name")
}

func runImport(ctx context.Context, database *databaseFlags, flags *importFlags) error {
	if len(flags.lists) == 0 {
		return usagef("name a file to import, as in --nodes people.csv --edges knows.csv")
	}
	files := named.Files{Stdin: os.Stdin}
	defer files.Close()
	for list, entries := range flags.lists {
		var items []any
		for _, entry := range entries {
			if err := flags.offer(&files, entry); err != nil {
				return err
			}
			items = append(items, entry)
		}
		flags.options[list] = items
	}
	preview := flags.options["preview"] == true
	if _, err := os.Stat(database.path); preview && err != nil {
		database.path = "" // or it would be made
	}
	surviveClosedOutput() // the import goes on, whether or not anyone reads its report
	report := render.NewImportReport(os.Stdout, os.Stderr, canEraseProgress())
	report.IsPreview = preview
	changes, err := runTransfer(ctx, database, "IMPORT", flags.options, files.ByName(), report.Add)
	report.End()
	if err != nil {
		return err
	}
	switch imported := render.Changes(changes); {
	case preview:
	case database.path == "":
		fmt.Fprintln(os.Stderr, "ebb: warning: the files can be imported, but nothing was kept; give --db FILE to keep it")
	case imported != "":
		fmt.Printf("(%s)\n", imported)
	}
	return nil
}

// offer opens a file, and names it in its options as the engine will know it.
func (f *importFlags) offer(files *named.Files, entry options) error {
	err := files.Add(entry, f.options, nil)
	if _, isUnreadable := errors.AsType[named.Unreadable](err); isUnreadable {
		return usageError{err}
	}
	if err != nil {
		return errors.New(render.OptionsAsFlags(err.Error()))
	}
	return nil
}
