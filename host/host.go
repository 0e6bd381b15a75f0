// Package host runs Ebb's WebAssembly module under wazero: the same bytes that the
// browser runs, sandboxed, and with no cgo. It gives the same database as package core.
package host

import (
	"context"
	"errors"

	"github.com/ebbgraph/ebb/core"
	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/host/embedded"
	"github.com/ebbgraph/ebb/host/module"
)

// Options says how to open a database.
type Options struct {
	// Path, Files, MemoryCeiling and Role are as in [core.Options].
	Path          string
	Files         string
	MemoryCeiling int64
	Role          string

	// Module is the content of ebb.wasm. If it is nil, Open takes the module that
	// `make build` left in the checkout from which this program was built.
	Module []byte
	// OnCompile is called before the module is compiled to machine code, which takes
	// some seconds. It is not called when the compilation cache has the module.
	OnCompile func()
}

// Open is [core.Open] in a new instance of the module. ctx bounds the opening alone.
//
// A module is compiled once for each process, and kept for later ones in the folder
// that the environment's EBB_CACHE_DIR names, or else in the user's cache folder.
func Open(ctx context.Context, options Options) (*core.DB, error) {
	wasm := options.Module
	if wasm == nil {
		var ok bool
		wasm, ok = embedded.Module()
		if !ok {
			return nil, errors.New("this program has no module inside: pass the content of ebb.wasm as Options.Module, or use core.Open")
		}
	}
	compiled, err := module.Compile(ctx, wasm, options.OnCompile)
	if err != nil {
		return nil, err
	}
	conn, err := client.OpenContext(ctx, compiled.Start, client.Options{Path: options.Path, Files: options.Files, MemoryCeiling: options.MemoryCeiling, Role: options.Role})
	if failure, ok := errors.AsType[*client.Error](err); ok {
		err = &core.Error{Class: failure.Detail.Class, Code: failure.Detail.Code, Message: failure.Detail.Message}
	}
	return (*core.DB)(conn), err
}
