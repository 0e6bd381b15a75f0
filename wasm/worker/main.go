//go:build js && wasm

// Command worker is the Go half of the Cloudflare Worker. program.js starts it afresh for
// each script; docs/worker.md is its manual.
package main

import (
	"net/http"

	"github.com/syumai/workers"

	"github.com/ebbgraph/ebb/wasm/worker/api"
)

func main() {
	workers.ServeNonBlock(http.HandlerFunc(api.Run))
	workers.Ready()
	// Serve would return while the library is still inside a call that reads the reply.
	// program.js drops the instance instead.
	select {}
}
