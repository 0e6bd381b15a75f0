package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/diskfile"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/host/internal/render"
)

func recoverCommand(database *databaseFlags) *cobra.Command {
	var output string
	command := &cobra.Command{
		Use:   "recover FILE -o NEW",
		Short: "Save the whole commits of a damaged database to a new file",
		Long: `Save to NEW the database in FILE as it was at its last whole commit before any damage,
and say what is missing. FILE is not changed, and NEW must not exist.`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return runRecover(command.Context(), database, args[0], output)
		},
	}
	command.Flags().StringVarP(&output, "output", "o", "", "the new database's `file`")
	return command
}

// recovery offers the engine a file to load, and one to keep the result in.
type recovery map[hostio.Purpose]hostio.DatabaseFile

func (r recovery) OpenDatabase(purpose hostio.Purpose) (hostio.DatabaseFile, error) {
	return r[purpose], nil
}

func runRecover(ctx context.Context, database *databaseFlags, path, output string) error {
	switch {
	case output == "":
		return usagef("name the new database's file with -o")
	case database.path != "" || database.role != "" || database.settings != nil:
		return usagef("recover takes no --db, --role or --set")
	}
	if _, err := os.Stat(path); err != nil {
		return usagef("cannot read %s: %w", path, errors.Unwrap(err))
	}
	if _, err := os.Lstat(output); !errors.Is(err, fs.ErrNotExist) {
		return usagef("%s exists already; name a new file with -o", output)
	}
	start, err := database.starter(ctx)
	if err != nil {
		return err
	}
	damaged, err := diskfile.Open(path)
	if err != nil {
		return fmt.Errorf("cannot open %s: %w", path, err)
	}
	defer damaged.Close()
	recovered, err := diskfile.Open(output)
	if err != nil {
		return fmt.Errorf("cannot make %s: %w", output, err)
	}
	conn, err := client.OpenContext(ctx, start, client.Options{Storage: recovery{hostio.Load: damaged, hostio.Keep: recovered}, Salvage: true})
	if err != nil {
		err = fmt.Errorf("cannot recover %s: %s", path, client.Describe(err).Message)
		return errors.Join(err, recovered.Close(), os.Remove(output))
	}
	return errors.Join(reportRecovery(ctx, conn, output), conn.Close())
}

func reportRecovery(ctx context.Context, conn *client.Conn, output string) error {
	if conn.Warning == "" {
		fmt.Println("Nothing is missing.")
	} else {
		fmt.Printf("Not all could be recovered: %s.\n", conn.Warning)
	}
	fmt.Printf("%s holds:\n", render.Printable(output))
	err := eachRow(ctx, conn, "SHOW GRAPHS", func(row []any) {
		fmt.Printf("  graph %s: %d vertices, %d edges\n", render.Printable(fmt.Sprint(row[0])), row[2], row[3])
	})
	return errors.Join(err, eachRow(ctx, conn, "SHOW TABLES", func(row []any) {
		name := render.Printable(fmt.Sprint(row[0]))
		if row[1] == nil {
			fmt.Printf("  view %s\n", name)
		} else {
			fmt.Printf("  table %s: %d rows\n", name, row[1])
		}
	}))
}
