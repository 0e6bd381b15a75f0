//go:build js && wasm

// Command worker is the Go half of the Cloudflare Worker. index.js starts it afresh for
// each request; docs/worker.md is its manual.
//
// The routes are stable.
package main

import (
	"strings"

	"github.com/syumai/workers"
	"github.com/syumai/workers/cloudflare/kv"

	"github.com/ebbgraph/ebb/wasm/worker/api"
)

func main() {
	var shares api.Store
	if namespace, err := kv.NewNamespace("SHARES"); err == nil {
		shares = store{namespace}
	}
	workers.ServeNonBlock(api.Handler(shares))
	workers.Ready()
	// Serve would return while the library is still inside a call that reads the reply.
	// index.js drops the instance instead.
	select {}
}

// form starts each stored value. It also tells one from the "<null>" that kv gives for a missing key.
const form = "v1\n"

type store struct{ namespace *kv.Namespace }

func (s store) Put(id, text string) error { return s.namespace.PutString(id, form+text, nil) }

func (s store) Get(id string) (text string, found bool, err error) {
	value, err := s.namespace.GetString(id, nil)
	text, found = strings.CutPrefix(value, form)
	return text, found, err
}
