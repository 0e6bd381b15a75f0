package relink

import (
	"encoding/binary"
	"slices"
)

// array is a run of items of one size in memory, with a stride from the start of each to the next.
type array struct{ address, itemSize, stride, count int }

// room is a part of memory that nothing uses.
type room struct{ start, end int }

// storeByColumn moves arrays to the spare room of an image, with the first byte of every item together, then the
// second, and so on. That takes gzip a third of the bytes. It returns a function that moves them back.
func storeByColumn(image []byte, arrays []array, spare room) *function {
	const from, to = 0, 1
	constant := func(value int) instruction { return instruction{op: opI32Const, value: int64(value)} }
	get := func(local int64) instruction { return instruction{op: opLocalGet, value: local} }
	restore := &function{locals: []localRun{{2, typeI32}}, code: []instruction{constant(spare.start), {op: opLocalSet, value: from}}}
	for _, a := range arrays {
		for first := a.address; first < a.address+a.itemSize; first++ {
			column := make([]byte, a.count)
			for n := range column {
				column[n], image[first+n*a.stride] = image[first+n*a.stride], 0
			}
			if slices.Max(column) == 0 {
				continue
			}
			spare.start += copy(image[spare.start:spare.start+a.count:spare.end], column)
			restore.code = append(restore.code, []instruction{
				constant(first), {op: opLocalSet, value: to},
				{op: opLoop, value: noResult},
				get(to), get(from), {op: opI32Load8U, others: "\x00"}, {op: opI32Store8, others: "\x00"},
				get(to), constant(a.stride), {op: opI32Add}, {op: opLocalSet, value: to},
				get(from), constant(1), {op: opI32Add}, {op: opLocalTee, value: from},
				constant(spare.start), {op: opI32Sub}, {op: opBrIf},
				{op: opEnd},
			}...)
		}
	}
	restore.code = append(restore.code, instruction{op: opEnd})
	return restore
}

// runAtStart adds a function with no parameters, which the host calls as it instantiates the module.
func runAtStart(sections [][]byte, f *function) {
	if sections[startSection] != nil {
		panic("it has a start function")
	}
	number := func(n int) []byte { return binary.AppendUvarint(nil, uint64(n)) }
	sections[startSection] = number(itemsIn(sections[importSection]) + itemsIn(sections[functionSection]))
	sections[functionSection] = withItem(sections[functionSection], number(itemsIn(sections[typeSection])))
	sections[typeSection] = withItem(sections[typeSection], []byte{typeFunction, 0, 0})
	sections[codeSection] = withItem(sections[codeSection], appendSized(nil, f.encode()))
}
