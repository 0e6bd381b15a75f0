// This command runs package relink on a file.
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/ebbgraph/ebb/wasm/relink"
)

func main() {
	debug := flag.Bool("debug", false, "keep names for a profiler, and lines for tracebacks")
	if flag.Parse(); flag.NArg() != 2 {
		fmt.Fprintln(os.Stderr, "usage: go run ./wasm/relink/cmd [-debug] LINKED.wasm OUT.wasm")
		os.Exit(2)
	}
	report, err := relink.File(flag.Arg(0), flag.Arg(1), *debug)
	if err != nil {
		fmt.Fprintln(os.Stderr, "relink:", err)
		os.Exit(1)
	}
	fmt.Printf("Rebuilt the branches of %d of %d functions.\n", report.Rebuilt, report.Rebuilt+report.Kept)
}
