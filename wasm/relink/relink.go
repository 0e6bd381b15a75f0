// Package relink rewrites the module that Go's linker gives, so that it runs faster
// and compresses better. What the module does stays the same, but for the detail with which it reports a bug.
//
// A goroutine must be able to resume in the middle of a function, so Go's port makes
// each function one loop around a br_table, and sends every jump through that table.
// An engine then sees no real loop, keeps few values in registers, and pays an indirect
// jump for each branch taken. This package rebuilds the loops and branches, and leaves
// the tables only to find where a call resumes.
package relink

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/ebbgraph/ebb/wasm/build"
)

const (
	header = "\x00asm\x01\x00\x00\x00"

	customSection   = 0
	typeSection     = 1
	importSection   = 2
	functionSection = 3
	exportSection   = 7
	startSection    = 8
	elementSection  = 9
	codeSection     = 10
	dataSection     = 11
)

// Report says what was done.
type Report struct {
	// Rebuilt and Kept count the functions that jump.
	Rebuilt int
	// Kept have a loop with two ways in.
	Kept int
	// strange counts those that are not in the shape that build.Toolchain gives them, simplified the instructions
	// saved, and shortened the calls that were.
	strange, simplified, shortened int
}

// A few functions have a loop with two entries. If more than one in this many does, calls that never return were missed.
const fewestPerKept = 100

// missed returns an error if a rewrite did not happen. Each one matches the output of one version of Go, so
// a new version could otherwise give a module that works, but is slower and larger.
func (r Report) missed(exits *exits) error {
	switch {
	case r.strange > 0:
		return fmt.Errorf("%d functions do not have the expected shape", r.strange)
	case exits.unseen() != "":
		return fmt.Errorf("no call of %s was found among the module's function names", exits.unseen())
	case exits.missed > 0:
		return fmt.Errorf("%d calls of a panic do not have the expected shape", exits.missed)
	case r.Rebuilt <= fewestPerKept*r.Kept:
		return fmt.Errorf("the branches of only %d of %d functions could be rebuilt", r.Rebuilt, r.Rebuilt+r.Kept)
	case r.simplified == 0:
		return errors.New("no instruction could be simplified")
	case r.shortened < r.Rebuilt:
		return fmt.Errorf("only %d calls were found", r.shortened)
	default:
		return nil
	}
}

// File rewrites a module, and puts it in place whole. debug keeps the names that profilers
// show, and the files and lines of tracebacks.
func File(from, to string, debug bool) (Report, error) {
	linked, err := os.ReadFile(from)
	if err != nil {
		return Report{}, err
	}
	module, report, err := rewrite(linked, debug)
	if err != nil {
		return report, fmt.Errorf("%s: %w", from, err)
	}
	draft := fmt.Sprintf("%s.%d", to, os.Getpid())
	if err := os.WriteFile(draft, module, 0o644); err != nil {
		return report, err
	}
	return report, os.Rename(draft, to)
}

func rewrite(linked []byte, debug bool) (module []byte, report Report, err error) {
	defer func() {
		if raised := recover(); raised != nil {
			module, err = nil, fmt.Errorf("not a module that Go's linker made: %v", raised)
		}
	}()
	rest, ok := bytes.CutPrefix(linked, []byte(header))
	if !ok {
		panic("it has no WebAssembly header")
	}
	var sections [dataSection + 1][]byte
	for in := (reader{rest}); len(in.rest) > 0; {
		id, content := in.byte(), in.sized()
		if id != customSection || string((&reader{content}).sized()) == "name" {
			sections[id] = content
		}
	}

	image := readImage(sections[dataSection])
	var symbols *symbolTable
	if !debug {
		symbols, ok = readSymbols(image)
		if !ok {
			return nil, report, notRewritten(errors.New("the tables of lines were not found"))
		}
	}
	names := functionNames(sections[customSection])
	exits := newExits(names, debug)
	sections[codeSection] = rewriteCode(sections[codeSection], itemsIn(sections[importSection]), symbols, exits, &report)
	if missed := report.missed(exits); missed != nil {
		return nil, report, notRewritten(missed)
	}
	if !debug {
		reorder(sections[:], names)
		arrays, spare := symbols.write()
		runAtStart(sections[:], storeByColumn(image, arrays, spare))
	}
	sections[dataSection] = writeImage(image)

	module = []byte(header)
	for id := typeSection; id <= dataSection; id++ {
		if sections[id] != nil {
			module = appendSized(append(module, byte(id)), sections[id])
		}
	}
	if debug {
		module = appendSized(append(module, customSection), sections[customSection])
	}
	return module, report, nil
}

func notRewritten(cause error) error {
	return fmt.Errorf("%w: relink knows only the output of GOTOOLCHAIN=%s", cause, build.Toolchain)
}

func itemsIn(section []byte) int { return int((&reader{section}).unsigned()) }

func withItem(section, item []byte) []byte {
	in := reader{section}
	return slices.Concat(binary.AppendUvarint(nil, in.unsigned()+1), in.rest, item)
}

func functionNames(section []byte) map[int64]string {
	const ofFunctions = 1
	names, in := map[int64]string{}, reader{section}
	if section == nil {
		return nil
	}
	in.sized() // the section's own name
	for len(in.rest) > 0 {
		kind, list := in.byte(), reader{in.sized()}
		if kind == ofFunctions {
			for range list.unsigned() {
				index := int64(list.unsigned())
				names[index] = string(list.sized())
			}
		}
	}
	return names
}

// rewriteCode leaves the places as they are if symbols is nil.
func rewriteCode(section []byte, imports int, symbols *symbolTable, exits *exits, report *Report) []byte {
	in := reader{section}
	bodies, callees := make([][]byte, in.unsigned()), map[int64]bool{}
	for n := range bodies {
		f := decodeFunction(in.sized())
		var s *symbol
		if symbols != nil {
			s = &symbols.symbols[n]
		}
		if f.jumpsThroughTable() {
			f.rebuild(s, exits, report)
		}
		before := len(f.code)
		f.code = simplify(f.code)
		report.simplified += before - len(f.code)
		report.shortened += f.shortenCalls(n, callees)
		bodies[n] = f.encode()
	}
	out := binary.AppendUvarint(nil, uint64(len(bodies)))
	for n, body := range bodies {
		if callees[int64(imports+n)] {
			f := decodeFunction(body)
			if !f.acceptAddress() {
				report.strange++
			}
			body = f.encode()
		}
		out = appendSized(out, body)
	}
	return out
}
