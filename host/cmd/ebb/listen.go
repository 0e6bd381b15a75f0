package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/ebbgraph/ebb/core"
	"github.com/ebbgraph/ebb/host/server"
)

const defaultBolt, defaultPostgres = "127.0.0.1:7687", "127.0.0.1:5432"

type listenFlags struct {
	options          server.Options
	certificate, key string
}

func listenCommand(database *databaseFlags) *cobra.Command {
	var f listenFlags
	command := &cobra.Command{
		Use:   "listen [--bolt HOST:PORT] [--postgres HOST:PORT]",
		Short: "Serve the database to Neo4j's drivers and PostgreSQL's clients",
		Long: `Serve the database to Neo4j's drivers and PostgreSQL's clients, and print a URL for
each once it is ready. With neither address, it opens ` + defaultBolt + ` and ` + defaultPostgres + `.

The owner's password is EBB_PASSWORD, or else a random one that is printed. A user
who is no role is the owner. Statements read no files unless --files is given.`,
		Example: `  EBB_PASSWORD=secret ebb listen --db shop.ebb
  ebb listen --no-auth --bolt 127.0.0.1:0`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := f.complete(command); err != nil {
				return err
			}
			database.files = cmp.Or(database.files, new(""))
			return runServer(command.Context(), database, f.options)
		},
	}
	flags, o := command.Flags(), &f.options
	flags.StringVar(&o.Bolt, "bolt", "", "serve Bolt on `host:port`; port 0 takes a free one")
	flags.StringVar(&o.Postgres, "postgres", "", "serve PostgreSQL's protocol on `host:port`")
	flags.BoolVar(&o.NoAuth, "no-auth", false, "ask the owner for no password; on loopback alone")
	flags.StringVar(&f.certificate, "tls-cert", "", "require TLS, with the certificate in this PEM `file`")
	flags.StringVar(&f.key, "tls-key", "", "the PEM `file` with the certificate's private key")
	flags.BoolVar(&o.NoTLS, "no-tls", false, "allow an address beyond loopback without TLS")
	flags.IntVar(&o.MaxConnections, "max-connections", server.DefaultMaxConnections, "the most clients at once")
	flags.DurationVar(&o.IdleTimeout, "idle-timeout", server.DefaultIdleTimeout, "roll back a client that leaves a transaction or a result waiting this long")
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return command
}

// complete fills in the options, and refuses what it can before the database is opened.
func (f *listenFlags) complete(command *cobra.Command) error {
	o, changed := &f.options, command.Flags().Changed
	password, hasPassword := os.LookupEnv("EBB_PASSWORD")
	switch {
	case changed("role"):
		return usagef("--role does not apply to listen: a client's user name chooses its role")
	case changed("bolt") && o.Bolt == "", changed("postgres") && o.Postgres == "":
		return usagef("an address is empty; write it as host:port")
	case o.MaxConnections < 1 || o.IdleTimeout <= 0:
		return usagef("--max-connections and --idle-timeout must be above zero")
	case hasPassword && password == "" && !o.NoAuth:
		return usagef("EBB_PASSWORD is empty; give one, unset it for a random one, or use --no-auth")
	case !o.NoAuth:
		o.Password = password
	}
	if o.Bolt == "" && o.Postgres == "" {
		o.Bolt, o.Postgres = defaultBolt, defaultPostgres
	}
	if changed("tls-cert") {
		certificate, err := tls.LoadX509KeyPair(f.certificate, f.key)
		if err != nil {
			return usagef("--tls-cert and --tls-key: %w", err)
		}
		o.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	switch err := o.Check(); {
	case errors.Is(err, server.ErrNeedsTLS):
		return usagef("%w: give --tls-cert and --tls-key, or --no-tls on a network that you trust", err)
	case errors.Is(err, server.ErrNeedsPassword):
		return usagef("%w, so --no-auth cannot be used", err)
	case err != nil:
		return usageError{err}
	default:
		return nil
	}
}

func runServer(ctx context.Context, database *databaseFlags, options server.Options) (err error) {
	conn, err := database.open(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, conn.Close()) }()
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()

	options.DB = (*core.DB)(conn)
	running, err := server.Start(options)
	if err != nil {
		return err
	}
	if running.Password != options.Password {
		fmt.Println("password:", running.Password)
	}
	for _, url := range []string{running.BoltURL, running.PostgresURL} {
		if url != "" {
			fmt.Println(url)
		}
	}
	fmt.Fprintln(os.Stderr, "ebb: listening; Ctrl-C stops it")
	<-ctx.Done()
	stop() // a second signal ends the program at once
	return running.Close()
}
