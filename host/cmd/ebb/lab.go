package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/diskfile"
	"github.com/ebbgraph/ebb/core/folder"
	"github.com/ebbgraph/ebb/core/lab"
	"github.com/ebbgraph/ebb/core/lab/report"
	"github.com/ebbgraph/ebb/host/internal/labtext"
	"github.com/ebbgraph/ebb/lexer"
)

type labFlags struct {
	database *databaseFlags
	format   string
	params   []string
	describe bool

	// These are for compare.
	statement, setUp, a, b string
}

func labCommand(database *databaseFlags) *cobra.Command {
	flags := labFlags{database: database}
	command := &cobra.Command{
		Use:   "lab [NAME]",
		Short: "List or run the memory experiments",
		Long: `List the memory experiments, or run one. Each has databases of its own.
The experiment compare measures a statement of yours under two sets of settings,
on copies of --db if that is given.`,
		Example: `  ebb lab write-memory --param statement=delete
  ebb lab tuplestore --format json
  ebb lab compare --setup load.cypher -c 'MATCH (n) SET n.k = 0' --b batch_rows=1`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, names []string) error {
			return flags.run(command.Context(), command.Flags(), names)
		},
	}
	set := command.Flags()
	set.StringVar(&flags.format, "format", "table", "write results in this `format`: table, json, csv")
	set.StringArrayVar(&flags.params, "param", nil, "give the experiment a parameter as `name=value`; may be repeated")
	set.BoolVar(&flags.describe, "describe", false, "explain the experiment and its parameters, and do not run it")
	set.StringVarP(&flags.statement, "command", "c", "", "for compare: the `statement` to measure")
	set.StringVar(&flags.setUp, "setup", "", "for compare: a `file` of statements to run before it, untimed")
	set.StringVar(&flags.a, "a", "", "for compare: the first `settings`, as name=value with commas between")
	set.StringVar(&flags.b, "b", "", "for compare: the second `settings`")
	return command
}

func (f *labFlags) run(ctx context.Context, given *pflag.FlagSet, names []string) error {
	if !slices.Contains([]string{"table", "json", "csv"}, f.format) {
		return usagef("--format %s: choose one of table, json, csv", f.format)
	}
	parameters, err := f.parameters(given, names)
	if err != nil {
		return err
	}
	conn, err := f.open(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	experiments, err := conn.Experiments(ctx)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		return f.write(labtext.List(experiments), experiments, []string{"name", "title", "question"}, listRecords(experiments))
	}
	at := slices.IndexFunc(experiments, func(e report.Experiment) bool { return e.Name == names[0] })
	if at >= 0 && f.describe {
		e := &experiments[at]
		return f.write(labtext.Describe(e, terminalWidth(os.Stdout)), e, []string{"parameter", "default", "help"}, parameterRecords(e))
	}

	ctx, stop := untilInterrupt(ctx)
	defer stop()
	progress := newScreen()
	progress.begin(time.Now())
	result, err := conn.RunExperiment(ctx, names[0], parameters, progress.showExperiment)
	progress.eraseProgress()
	if err != nil {
		return f.explain(ctx, err)
	}
	return f.write(labtext.Report(&experiments[at], result, terminalWidth(os.Stdout)), result, labtext.Columns, labtext.Records(result))
}

func (f *labFlags) open(ctx context.Context) (*client.Conn, error) {
	if f.database.role != "" {
		return nil, usagef("--role: experiments run as the owner; a set-up may end with SET ROLE")
	}
	if _, err := folder.Offer(f.database.folder()); err != nil {
		return nil, usagef("--files: %w", err)
	}
	options := client.Options{Files: f.database.folder()}
	if path := f.database.path; path != "" {
		image, err := readDatabase(path)
		if err != nil {
			return nil, usagef("cannot read %s: %w", path, err)
		}
		options.Storage = image
	}
	start, err := f.database.starter(ctx)
	if err != nil {
		return nil, err
	}
	return connect(ctx, f.database.withFetch(start), options)
}

// readDatabase holds the file's lock while it reads, so that no commit is half there.
func readDatabase(path string) (lab.Image, error) {
	if _, err := os.Stat(path); err != nil { // opening would make it
		return nil, errors.Unwrap(err)
	}
	file, err := diskfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.NewSectionReader(file, 0, math.MaxInt64))
}

func (f *labFlags) parameters(given *pflag.FlagSet, names []string) (map[string]string, error) {
	for _, name := range []string{"command", "setup", "a", "b", "db"} {
		if given.Changed(name) && !slices.Equal(names, []string{"compare"}) {
			return nil, usagef("--%s goes with 'ebb lab compare'", name)
		}
	}
	if len(names) == 0 && len(f.params) > 0 {
		return nil, usagef("--param needs the name of an experiment; 'ebb lab' lists them")
	}
	parameters := map[string]string{"settings": strings.Join(f.database.settings, ", ")}
	// The example's set-up and settings must not mix with the user's own.
	if given.Changed("command") {
		parameters["statement"] = f.statement
	}
	if given.Changed("command") || given.Changed("db") {
		parameters["setup"] = ""
	}
	if given.Changed("a") || given.Changed("b") {
		parameters["a"], parameters["b"] = f.a, f.b
	}
	if given.Changed("setup") {
		script, err := readSource(f.setUp)
		if err != nil {
			return nil, err
		}
		parameters["setup"], f.setUp = script.text, script.name
	}
	for _, param := range f.params {
		name, value, ok := strings.Cut(param, "=")
		if !ok {
			return nil, usagef("--param %s: write it as name=value", param)
		}
		parameters[name] = value
	}
	return parameters, nil
}

func (f *labFlags) explain(ctx context.Context, err error) error {
	switch failure := client.Describe(err); {
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "ebb: the experiment was cancelled")
	case failure.Code == "InvalidLabParameter" || failure.Code == "UnknownExperiment":
		return usagef("%s", failure.Message)
	case failure.Line == 0:
		reportError("", lexer.Statement{}, err)
	case strings.HasPrefix(failure.Message, report.InSetUp) && f.setUp != "":
		reportError(f.setUp, lexer.Statement{Line: 1, Column: 1}, err)
	default:
		reportError("<command>", lexer.Statement{Line: 1, Column: 1}, err)
	}
	return errReported
}
