package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/ebbgraph/ebb/host/embedded"
	"github.com/ebbgraph/ebb/host/internal/serve"
)

// defaultAddress has no fallback port, because a browser keeps a separate database for each port.
const defaultAddress = "127.0.0.1:3771"

func serveCommand() *cobra.Command {
	var address string
	var open bool
	command := &cobra.Command{
		Use:   "serve",
		Short: "Serve the playground and print its URL",
		Long:  "Serve the playground and print its URL. The database runs in the browser's tab.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			for _, name := range []string{"db", "set", "engine", "files", "fetch", "role"} {
				if command.Flags().Changed(name) {
					return usagef("--%s does not apply to serve: the database runs in the browser", name)
				}
			}
			return servePage(command.Context(), address, open)
		},
	}
	command.Flags().StringVar(&address, "addr", defaultAddress, "listen on `host:port`")
	command.Flags().BoolVar(&open, "open", false, "open the page in a browser")
	return command
}

func servePage(ctx context.Context, address string, open bool) error {
	page, ok := embedded.Page()
	if !ok {
		return errors.New("this ebb was built without the playground; 'make build' in a clone gives one with it")
	}
	listener, err := listen(address)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()

	url := serve.URL(listener.Addr())
	fmt.Println(url)
	fmt.Fprintln(os.Stderr, "ebb: serving the playground; Ctrl-C stops it")
	if open {
		go func() {
			if err := serve.OpenBrowser(url); err != nil {
				fmt.Fprintf(os.Stderr, "ebb: cannot start a browser (%v); open the URL yourself\n", err)
			}
		}()
	}
	server := &http.Server{Handler: serve.Handler(page), ReadHeaderTimeout: time.Minute}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func listen(address string) (net.Listener, error) {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return nil, usagef("--addr %s: write it as host:port, such as %s", address, defaultAddress)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w\nIf ebb is serving there already, your database is at http://%s/\n"+
			"Otherwise free that address, or choose another with --addr; the browser keeps a separate database for each", err, address)
	}
	return listener, nil
}
