// This command fills a folder with what the Worker deploys. Run it at the top of the
// repository, after workers-assets-gen, and after the page is built.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ebbgraph/ebb/wasm/relink"
)

// maxMemory leaves a quarter of the isolate's 128 MB to JavaScript. memory_limit does not
// cover Go's own heap, and this does: past it one request fails, and not the isolate.
const maxMemory = 96 << 20

// shareTag tells the page that it can offer short links, so that it never has to probe.
const shareTag = `<meta name="ebb-share" content="api/share" />`

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: go run ./wasm/worker/pack LINKED.wasm FOLDER")
		os.Exit(2)
	}
	linked, folder := os.Args[1], os.Args[2]
	if err := errors.Join(packProgram(linked, folder), packPage(filepath.Join(folder, "page"))); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

func packProgram(linked, folder string) error {
	program := filepath.Join(folder, "worker.wasm")
	if _, err := relink.File(linked, program, false); err != nil {
		return err
	}
	return errors.Join(
		convert(program, program, func(module []byte) ([]byte, error) { return relink.LimitMemory(module, maxMemory) }),
		copyScripts(folder),
		// index.js stands in for the generator's own entry.
		os.Remove(filepath.Join(folder, "worker.mjs")), os.Remove(filepath.Join(folder, "runtime.mjs")),
	)
}

func copyScripts(folder string) error {
	scripts, err := filepath.Glob("wasm/worker/*.js")
	for _, script := range scripts {
		to := filepath.Join(folder, filepath.Base(script))
		err = errors.Join(err, convert(script, to, func(code []byte) ([]byte, error) { return code, nil }))
	}
	return err
}

func packPage(folder string) error {
	if err := os.CopyFS(folder, os.DirFS("site/playground/dist")); err != nil {
		return err
	}
	index := filepath.Join(folder, "index.html")
	return convert(index, index, func(page []byte) ([]byte, error) {
		head, rest, found := bytes.Cut(page, []byte("</head>"))
		if !found {
			return nil, errors.New("the page has no </head>")
		}
		return fmt.Appendf(nil, "%s  %s\n  </head>%s", head, shareTag, rest), nil
	})
}

func convert(from, to string, change func([]byte) ([]byte, error)) error {
	content, err := os.ReadFile(from)
	if err == nil {
		content, err = change(content)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o644)
}
