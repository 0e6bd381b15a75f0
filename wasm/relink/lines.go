package relink

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
)

// These follow pcHeader, moduledata and _func in Go's runtime package.
const (
	tableMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"

	headerFunctions = 8
	headerNames     = 32 // then the offsets of four more tables

	moduleFunctionData = 43 * 8

	funcName, funcStack, funcFile, funcLine       = 4, 16, 20, 24
	funcTables, funcUnit, funcStartLine           = 28, 32, 36
	funcID, funcDataCount, funcSize               = 40, 43, 44
	unsafePoints, inlinedAt, liveArgumentsAt      = 0, 2, 3
	inlineTree, argumentLayout, argumentsLiveness = 3, 5, 6
	noData                                        = 1<<32 - 1
)

// symbolTable is what the runtime knows of each function.
type symbolTable struct {
	names, files, steps, data []byte
	functions                 [][]byte
}

func findSymbolTable(image []byte) (t symbolTable, found bool) {
	word := func(at int) int { return int(binary.LittleEndian.Uint64(image[at:])) }
	header := bytes.Index(image, []byte(tableMagic))
	if header < 0 {
		return t, false
	}
	var starts [5]int
	for i := range starts {
		starts[i] = header + word(header+headerNames+8*i)
	}
	module := bytes.Index(image, binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, uint64(header)), uint64(starts[0])))
	if module < 0 {
		return t, false
	}
	list, data := starts[4], word(module+moduleFunctionData)
	if data < list || data > word(module+moduleFunctionData+8) { // it lies elsewhere in another version of Go
		return t, false
	}
	t = symbolTable{names: image[starts[0]:starts[1]], files: image[starts[1]:starts[3]], steps: image[starts[3]:list], data: image[data:]}
	for i := range word(header + headerFunctions) {
		t.functions = append(t.functions, image[list+field(image, list+8*i+4):])
	}
	return t, true
}

func field(record []byte, at int) int { return int(binary.LittleEndian.Uint32(record[at:])) }
func setField(record []byte, at, value int) {
	binary.LittleEndian.PutUint32(record[at:], uint32(value))
}

// dropLines removes what only a traceback reads: files, lines, arguments, inlined calls and most
// names. The runtime knows its own goroutines, and a wrapper's method, by name.
func (t symbolTable) dropLines() {
	steps, movedTo := []byte{0}, map[int]int{0: 0}
	keepSteps := func(f []byte, at int) {
		old := field(f, at)
		if _, known := movedTo[old]; !known {
			movedTo[old], steps = len(steps), append(steps, stepsAt(t.steps[old:])...)
		}
		setField(f, at, movedTo[old])
	}
	names, isRead := make([]byte, len(t.names)), map[int]bool{}
	for _, f := range t.functions {
		name, _, _ := bytes.Cut(t.names[field(f, funcName):], []byte{0})
		if bytes.HasPrefix(name, []byte("runtime.")) || f[funcID] != 0 {
			copy(names[field(f, funcName):], name)
		} else {
			setField(f, funcName, 0)
		}
		for _, at := range []int{funcFile, funcLine, funcUnit, funcStartLine} {
			setField(f, at, 0)
		}
		// recover counts frames, and must see those that are inlined in a wrapper.
		isSpecial, tables := f[funcID] != 0, field(f, funcTables)
		keepSteps(f, funcStack)
		for i := range tables {
			if i == unsafePoints || i == liveArgumentsAt || i == inlinedAt && !isSpecial {
				setField(f, funcSize+4*i, 0)
			}
			keepSteps(f, funcSize+4*i)
		}
		for i := range int(f[funcDataCount]) {
			at, drop := funcSize+4*(tables+i), i == argumentLayout || i == argumentsLiveness || i == inlineTree && !isSpecial
			if offset := field(f, at); offset != noData {
				isRead[offset] = isRead[offset] || !drop
			}
			if drop {
				setField(f, at, noData)
			}
		}
	}
	copy(t.names, names)
	clear(t.files)
	clear(t.steps[copy(t.steps, steps):])
	offsets := slices.Sorted(maps.Keys(isRead))
	for i := 1; i < len(offsets); i++ {
		if !isRead[offsets[i-1]] {
			clear(t.data[offsets[i-1]:offsets[i]])
		}
	}
}

// stepsAt returns one table: pairs of a change of value and a distance, up to a later change of zero.
func stepsAt(table []byte) []byte {
	in := reader{table}
	in.unsigned()
	for in.unsigned(); in.unsigned() != 0; {
		in.unsigned()
	}
	return table[:len(table)-len(in.rest)]
}
