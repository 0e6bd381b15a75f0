// Package embedded holds what `make build` stages for the binary: the module and
// the playground. In a plain `go build` of a fresh clone, both are absent.
package embedded

import (
	"embed"
	"io/fs"
	"sync"
)

// The two are apart so that the linker drops the page from programs that never serve it.
var (
	//go:embed all:module
	module embed.FS
	//go:embed all:page
	page embed.FS
)

var readModule = sync.OnceValues(func() ([]byte, error) { return module.ReadFile("module/ebb.wasm") })

// Module returns ebb.wasm, if this build has it. The bytes are shared.
func Module() (wasm []byte, ok bool) {
	wasm, err := readModule()
	return wasm, err == nil
}

// Page returns the playground's files, if this build has them.
func Page() (files fs.FS, ok bool) {
	files, err := fs.Sub(page, "page")
	if err == nil {
		_, err = fs.Stat(files, "index.html")
	}
	return files, err == nil
}
