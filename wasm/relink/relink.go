// Package relink rewrites the module that Go's linker gives, so that it runs faster
// and compresses better. What the module does stays the same.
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
	"fmt"
	"os"
	"slices"
)

const (
	header = "\x00asm\x01\x00\x00\x00"

	customSection   = 0
	typeSection     = 1
	importSection   = 2
	functionSection = 3
	codeSection     = 10
	dataSection     = 11
)

// Report says what was done.
type Report struct {
	DroppedLines bool
	// Rebuilt and Kept count the functions that jump.
	Rebuilt int
	// Kept are not in the shape that Go 1.26 gives them, or have a loop with two ways in.
	Kept int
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

	exits := newExits(functionNames(sections[customSection]), itemsIn(sections[importSection])+itemsIn(sections[functionSection]))
	sections[codeSection] = rewriteCode(sections[codeSection], exits, &report)
	exits.addStubs(sections[:])
	image := readImage(sections[dataSection])
	if table, found := findSymbolTable(image); found && !debug {
		table.dropLines()
		report.DroppedLines = true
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

func itemsIn(section []byte) int { return int((&reader{section}).unsigned()) }

func withItem(section, item []byte) []byte {
	in := reader{section}
	return slices.Concat(binary.AppendUvarint(nil, in.unsigned()+1), in.rest, item)
}

func functionNames(section []byte) map[int64]string {
	const ofFunctions = 1
	names, in := map[int64]string{}, reader{section}
	for in.sized(); len(in.rest) > 0; {
		if kind, list := in.byte(), (reader{in.sized()}); kind == ofFunctions {
			for range list.unsigned() {
				index := int64(list.unsigned())
				names[index] = string(list.sized())
			}
		}
	}
	return names
}

func rewriteCode(section []byte, exits *exits, report *Report) []byte {
	in := reader{section}
	count := in.unsigned()
	out := binary.AppendUvarint(nil, count)
	for range count {
		f := decodeFunction(in.sized())
		if f.jumpsThroughTable() {
			if f.rebuild(exits) {
				report.Rebuilt++
			} else {
				report.Kept++
			}
		}
		f.code = simplify(f.code)
		out = appendSized(out, f.encode())
	}
	return out
}
