// This command compiles the module and relinks it. It runs in the root of the checkout.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/ebbgraph/ebb/wasm/build"
	"github.com/ebbgraph/ebb/wasm/relink"
)

func main() {
	debug := flag.Bool("debug", false, "keep names for a profiler, and lines for tracebacks")
	flag.Parse()
	if flag.NArg() != 2 {
		fmt.Fprintln(os.Stderr, "usage: go run ./wasm/build/cmd [-debug] LINKED.wasm OUT.wasm")
		os.Exit(2)
	}
	if err := run(flag.Arg(0), flag.Arg(1), *debug); err != nil {
		fmt.Fprintln(os.Stderr, "build:", err)
		os.Exit(1)
	}
}

func run(linked, output string, debug bool) error {
	flags, err := build.Flags(".")
	if err != nil {
		return err
	}
	compile := exec.Command("go", slices.Concat([]string{"build", "-o", linked}, flags, []string{build.Package})...)
	compile.Env, compile.Stderr = append(os.Environ(), build.Env...), os.Stderr
	if err := compile.Run(); err != nil {
		return err
	}
	report, err := relink.File(linked, output, debug)
	if err != nil {
		return err
	}
	fmt.Printf("Rebuilt the branches of %d of %d functions.\n", report.Rebuilt, report.Rebuilt+report.Kept)
	return nil
}
