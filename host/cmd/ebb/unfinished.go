package main

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/ebbgraph/ebb/core/client"
)

// errOutputClosed ends the program quietly, as SIGPIPE would, when a reader such as
// head has left and no work is lost.
var errOutputClosed = errors.New("the reader of standard output has left")

// surviveClosedOutput makes a write to a closed pipe fail with EPIPE. By default it kills
// the program, which would drop the running statement's changes without a word.
func surviveClosedOutput() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

// checkNoTransaction fails if the input has ended inside a transaction, which closing rolls back.
func checkNoTransaction(conn *client.Conn) error {
	if conn.TransactionState() == "" {
		return nil
	}
	return errors.New("the input ended inside a transaction, which is rolled back; end it with COMMIT or ROLLBACK")
}
