package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/folder"
	"github.com/ebbgraph/ebb/core/native"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/host/embedded"
	"github.com/ebbgraph/ebb/host/internal/fetch"
	"github.com/ebbgraph/ebb/host/module"
)

// databaseFlags say how every command opens its database.
type databaseFlags struct {
	path     string
	settings []string
	engine   string
	files    *string // nil unless --files was given
	role     string
	fetch    []string
}

func (f *databaseFlags) register(flags *pflag.FlagSet) {
	flags.Func("db", "keep the database in this `file`, which is made if there is none (default: in memory)", func(path string) error {
		f.path = path
		if path == "" {
			// An unset variable in a script must not throw the writes away.
			return errors.New("the name is empty")
		}
		return nil
	})
	flags.StringArrayVar(&f.settings, "set", nil, "change a setting first, as `name=value`; may be repeated")
	flags.StringVar(&f.engine, "engine", "", "the `engine`: wasm (the default) or native")
	flags.Func("files", "the one `folder` that statements may read (default: the current one, or none with --role)", func(dir string) error {
		f.files = &dir
		return nil
	})
	flags.StringArrayVar(&f.fetch, "fetch", nil, "let statements read the URLs of this `host`; may be repeated")
	flags.Func("role", "run as the role of this `name`, which no statement can leave", func(name string) error {
		f.role = name
		if name == "" {
			// An unset variable in a script must not give the owner's rights.
			return errors.New("the name is empty")
		}
		return nil
	})
}

// folder is the one that statements may read, or empty for none.
func (f *databaseFlags) folder() string {
	switch {
	case f.files != nil:
		return *f.files
	case f.role != "":
		return "" // the current folder may hold secrets, which are the owner's
	}
	return "."
}

func (f *databaseFlags) open(ctx context.Context) (*client.Conn, error) {
	// Refuse what we can before the wait for a compilation.
	statements := make([]string, len(f.settings))
	for i, setting := range f.settings {
		var ok bool
		statements[i], ok = setStatement(setting)
		if !ok {
			return nil, usagef("--set %s: write it as name=value, such as work_mem=16MB", setting)
		}
	}
	if _, err := folder.Offer(f.folder()); err != nil {
		return nil, usagef("--files: %w", err)
	}
	start, err := f.starter(ctx)
	if err != nil {
		return nil, err
	}
	conn, err := connect(ctx, f.withFetch(start), client.Options{Path: f.path, Files: f.folder(), Role: f.role})
	if err != nil {
		return nil, err
	}
	for i, text := range statements {
		if err := eachRow(ctx, conn, text, func([]any) {}); err != nil {
			_ = conn.Close()
			return nil, usagef("--set %s: %s", f.settings[i], client.Describe(err).Message)
		}
	}
	return conn, nil
}

// connect opens a database, and prints any warning about its file.
func connect(ctx context.Context, start client.Starter, options client.Options) (*client.Conn, error) {
	conn, err := client.OpenContext(ctx, start, options)
	if err != nil {
		return nil, errors.New(client.Describe(err).Message)
	}
	if conn.Warning != "" {
		fmt.Fprintln(os.Stderr, "ebb: warning:", conn.Warning)
	}
	return conn, nil
}

// withFetch lets statements read the URLs that --fetch allows.
func (f *databaseFlags) withFetch(start client.Starter) client.Starter {
	return func(host hostio.Host) (client.Transport, error) {
		host.Files = fetch.Files{Files: host.Files, Hosts: f.fetch}
		return start(host)
	}
}

func (f *databaseFlags) starter(ctx context.Context) (client.Starter, error) {
	switch f.engine {
	case "native":
		return native.Start, nil
	case "", "wasm":
	default:
		return nil, usagef("--engine %s: choose wasm or native", f.engine)
	}
	wasm, ok := embedded.Module()
	if !ok && f.engine == "" {
		return native.Start, nil
	}
	if !ok {
		return nil, usagef("--engine wasm: this ebb was built without the module; 'make build' in a clone gives one with it")
	}
	compiled, err := module.Compile(ctx, wasm, func() {
		fmt.Fprintln(os.Stderr, "ebb: compiling the engine for this machine; later starts reuse it")
	})
	if err != nil {
		return nil, err
	}
	return compiled.Start, nil
}

var (
	settingPattern = regexp.MustCompile(`^\s*([A-Za-z_]\w*)\s*=\s*(?:'(.*)'|"(.*)"|(.*?))\s*$`)
	integerPattern = regexp.MustCompile(`^-?\d+$`)
	stringEscapes  = strings.NewReplacer(`\`, `\\`, `'`, `\'`)
)

// setStatement quotes the value, so that whatever it holds stays a value.
func setStatement(setting string) (text string, ok bool) {
	match := settingPattern.FindStringSubmatch(setting)
	if match == nil {
		return "", false
	}
	value := match[2] + match[3] + match[4]
	if !integerPattern.MatchString(value) {
		value = "'" + stringEscapes.Replace(value) + "'"
	}
	return "SET " + match[1] + " = " + value, true
}

func eachRow(ctx context.Context, conn *client.Conn, text string, visit func(row []any)) error {
	cursor, err := conn.Start(ctx, client.Statement{Text: text})
	if err != nil {
		return err
	}
	for cursor.Next() {
		visit(cursor.Values())
	}
	return cursor.Err()
}
