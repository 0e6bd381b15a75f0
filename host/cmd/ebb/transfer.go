package main

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/host/internal/render"
)

// options is the argument of IMPORT or EXPORT, or that of one file.
type options = map[string]any

// optionFlags makes flags for a statement's options: --keep-case sets keepCase.
type optionFlags struct {
	flags   *pflag.FlagSet
	options options
}

func (o optionFlags) setter(flag string, parse func(string) (any, error)) func(string) error {
	words := strings.Split(flag, "-")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return func(text string) (err error) {
		o.options[strings.Join(words, "")], err = parse(text)
		return err
	}
}

func (o optionFlags) parsed(flag, usage string, parse func(string) (any, error)) {
	o.flags.Func(flag, usage, o.setter(flag, parse))
}

func (o optionFlags) text(flag, usage string) {
	o.parsed(flag, usage, func(text string) (any, error) { return text, nil })
}

func (o optionFlags) truth(flag, usage string) {
	o.flags.BoolFunc(flag, usage, o.setter(flag, func(text string) (any, error) { return strconv.ParseBool(text) }))
}

// runTransfer runs IMPORT or EXPORT. It reports a failure of the statement itself.
func runTransfer(ctx context.Context, database *databaseFlags, verb string, o options, files map[string]io.ReaderAt, take func(row []any) error) (changes wire.Changes, err error) {
	conn, err := database.open(ctx)
	if err != nil {
		return changes, err
	}
	defer func() { err = errors.Join(err, conn.Close()) }()
	withdraw := conn.Lend(files)
	defer withdraw()
	ctx, stop := untilInterrupt(ctx)
	defer stop()

	cursor, err := conn.Start(ctx, client.Statement{Text: verb + " $options", Params: options{"options": o}})
	if err != nil {
		return changes, transferError(err)
	}
	defer cursor.Close()
	for cursor.Next() {
		if row := cursor.Values(); row != nil {
			if err := take(row); err != nil {
				return changes, err
			}
		}
	}
	changes, _ = cursor.Outcome()
	return changes, transferError(cursor.Err())
}

// transferError rewrites a statement's error to name the command's flags, and not its options.
func transferError(err error) error {
	if err == nil {
		return nil
	}
	failure := client.Describe(err)
	message := render.OptionsAsFlags(failure.Message)
	if failure.Code == "InvalidOption" {
		return usagef("%s", message)
	}
	return errors.New(message)
}
