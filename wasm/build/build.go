// Package build says how ebb.wasm is compiled, for the Makefile and the tests alike.
package build

import "path/filepath"

// Package is the module's main package, from the root of the checkout.
const Package = "./wasm"

// Toolchain is the one version of Go whose output relink knows. The go command fetches it if need be.
const Toolchain = "go1.27.3"

// Env is added to the environment of go build. msgp imports encoding/json, whose second version is linked even if nothing calls it.
var Env = []string{"GOTOOLCHAIN=" + Toolchain, "GOEXPERIMENT=simd,nojsonv2", "GOOS=wasip1", "GOARCH=wasm"}

// Flags returns those of go build, which is to run in the root of the checkout. It writes the files that they name.
func Flags(checkout string) ([]string, error) {
	modFile, err := writeModFile(checkout, filepath.Join(checkout, "bin", "module"))
	return append([]string{"-modfile=" + modFile}, flags...), err
}

var flags = []string{
	"-buildmode=c-shared", "-trimpath", "-buildvcs=false",
	// -w drops the debug data. -s would also drop the function names, which relink needs.
	// The module has one thread, so its collector stops the world, and our code then needs no write
	// barriers. The linker ignores a symbol that it does not know, so the module reads the mode back when it starts,
	// from another private symbol.
	"-ldflags=-w -checklinkname=0 -X runtime.godebugDefault=gcstoptheworld=1",
	"-gcflags=github.com/ebbgraph/ebb/...=-wb=false",
	// These run once for a definition or a question about the catalog, so inlining would only add to the download.
	"-gcflags=github.com/ebbgraph/ebb/core/internal/ddl=-wb=false -l",
	"-gcflags=github.com/ebbgraph/ebb/core/internal/catalog=-wb=false -l",
	"-gcflags=github.com/ebbgraph/ebb/core/internal/syscatalog=-wb=false -l",
}
