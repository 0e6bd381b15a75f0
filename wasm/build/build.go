// Package build says how ebb.wasm is compiled, for the Makefile and the tests alike.
package build

import (
	"path/filepath"
	"slices"
)

// Package is the module's main package, from the root of the checkout.
const Package = "./wasm"

// Toolchain is the one version of Go whose output relink knows. The go command fetches it if need be.
const Toolchain = "go1.27.3"

// Env is added to the environment of go build. msgp imports encoding/json, whose second version is linked even if nothing calls it.
var Env = []string{"GOTOOLCHAIN=" + Toolchain, "GOEXPERIMENT=simd,nojsonv2", "GOOS=wasip1", "GOARCH=wasm"}

// Flags returns those of go build, which is to run in the root of the checkout. It writes the files that they name.
func Flags(checkout string) ([]string, error) {
	all := slices.Clone(flags)
	for _, name := range coldPackages {
		all = append(all, "-gcflags=github.com/ebbgraph/ebb/"+name+"=-wb=false -l")
	}
	modFile, err := writeModFile(checkout, filepath.Join(checkout, "bin", "module"))
	return append(all, "-modfile="+modFile), err
}

var flags = []string{
	"-buildmode=c-shared", "-trimpath", "-buildvcs=false",
	// -w drops the debug data. -s would also drop the function names, which relink needs.
	// The module has one thread, so its collector stops the world, and our code then needs no write
	// barriers. The linker ignores a symbol that it does not know, so the module reads the mode back when it starts,
	// from another private symbol.
	"-ldflags=-w -checklinkname=0 -X runtime.godebugDefault=gcstoptheworld=1",
	"-gcflags=github.com/ebbgraph/ebb/...=-wb=false",
}

// coldPackages do no work for each row, so inlining in them would only add to the download.
var coldPackages = []string{
	"core/internal/catalog", "core/internal/command", "core/internal/ddl", "core/internal/explain", "core/internal/sqlbinder",
	"core/internal/sqlparser", "core/internal/syscatalog",
}
