package relink

import (
	"encoding/binary"
	"fmt"
)

// The opcodes that this package looks at.
const (
	opUnreachable    = 0x00
	opNop            = 0x01
	opBlock          = 0x02
	opLoop           = 0x03
	opIf             = 0x04
	opEnd            = 0x0b
	opBr             = 0x0c
	opBrIf           = 0x0d
	opBrTable        = 0x0e
	opReturn         = 0x0f
	opCall           = 0x10
	opCallIndirect   = 0x11
	opLocalGet       = 0x20
	opLocalSet       = 0x21
	opLocalTee       = 0x22
	opGlobalGet      = 0x23
	opGlobalSet      = 0x24
	opI32Load        = 0x28
	opI64Load        = 0x29
	opI32Load8U      = 0x2d
	opI64Load8S      = 0x30
	opI64Load8U      = 0x31
	opLastLoad       = 0x35
	opI64Store       = 0x37
	opI32Store8      = 0x3a
	opLastStore      = 0x3e
	opMemorySize     = 0x3f
	opMemoryGrow     = 0x40
	opI32Const       = 0x41
	opI64Const       = 0x42
	opF32Const       = 0x43
	opF64Const       = 0x44
	opI32Eqz         = 0x45
	opI64Eqz         = 0x50
	opI64LessS       = 0x53
	opI64AtLeastU    = 0x5a
	opFirstUnary     = 0x67
	opI32Add         = 0x6a
	opI32Sub         = 0x6b
	opI32ShiftRightU = 0x76
	opLastI32Binary  = 0x78
	opI64Add         = 0x7c
	opI64And         = 0x83
	opI64Or          = 0x84
	opLastI64Binary  = 0x8a
	opI32Wrap        = 0xa7
	opI64ExtendU     = 0xad
	opLastNumeric    = 0xc4
	opPrefix         = 0xfc
	opVector         = 0xfd

	noResult     = 0x40 // as a block's type
	typeI32      = 0x7f
	typeFunction = 0x60
)

// instruction has the one operand that may be changed as a number, and any others as they were encoded.
type instruction struct {
	op     byte
	value  int64
	others string
}

type function struct {
	locals []localRun
	code   []instruction
}

type localRun struct {
	count uint64
	kind  byte
}

// reader panics if it runs out.
type reader struct{ rest []byte }

func (r *reader) take(n int) []byte {
	taken := r.rest[:n:len(r.rest)]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) byte() byte    { return r.take(1)[0] }
func (r *reader) sized() []byte { return r.take(int(r.unsigned())) }

func (r *reader) unsigned() uint64 {
	value, n := binary.Uvarint(r.rest)
	if n <= 0 {
		panic("a number is cut short")
	}
	r.take(n)
	return value
}

func (r *reader) signed() (value int64) {
	for shift := 0; ; shift += 7 {
		b := r.byte()
		if b < 0x80 {
			return value | int64(int8(b<<1)>>1)<<shift
		}
		value |= int64(b&0x7f) << shift
	}
}

func appendSigned(out []byte, value int64) []byte {
	for ; value < -64 || value > 63; value >>= 7 {
		out = append(out, byte(value)|0x80)
	}
	return append(out, byte(value)&0x7f)
}

func appendSized(out, content []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(content))), content...)
}

func decodeFunction(body []byte) *function {
	in, f := reader{body}, &function{code: make([]instruction, 0, len(body)/2)}
	for range in.unsigned() {
		f.locals = append(f.locals, localRun{in.unsigned(), in.byte()})
	}
	for len(in.rest) > 0 {
		f.code = append(f.code, in.instruction())
	}
	return f
}

func hasIndex(op byte) bool {
	return op >= opBlock && op <= opIf || op == opBr || op == opBrIf || op == opCall || op >= opLocalGet && op <= opGlobalSet
}

func isMemoryAccess(op byte) bool { return op >= opI32Load && op <= opLastStore }

func (r *reader) instruction() instruction {
	i := instruction{op: r.byte()}
	start := r.rest
	switch op := i.op; {
	case hasIndex(op):
		return instruction{op: op, value: int64(r.unsigned())}
	case op == opI32Const || op == opI64Const:
		return instruction{op: op, value: r.signed()}
	case isMemoryAccess(op):
		alignment := string(r.take(1))
		return instruction{op, int64(r.unsigned()), alignment}
	case op == opBrTable:
		for range r.unsigned() + 1 {
			r.unsigned()
		}
	case op == opCallIndirect:
		r.unsigned()
		r.unsigned()
	case op == opMemorySize || op == opMemoryGrow:
		r.byte()
	case op == opF32Const:
		r.take(4)
	case op == opF64Const:
		r.take(8)
	case op == opPrefix:
		// Saturating truncations have no operand, memory.copy two, and memory.fill one.
		r.take([]int{10: 2, 11: 1}[r.unsigned()])
	case op == opVector:
		r.skipVectorOperands(r.unsigned())
	case op > opLastNumeric:
		panic(fmt.Sprintf("unknown opcode %#x", op))
	}
	i.others = string(start[:len(start)-len(r.rest)])
	return i
}

// skipVectorOperands passes what follows the opcode of a SIMD instruction.
func (r *reader) skipVectorOperands(op uint64) {
	const (
		store, constant, shuffle           = 0x0b, 0x0c, 0x0d
		firstOfLane, lastOfLane            = 0x15, 0x22
		firstLaneAccess, lastLaneAccess    = 0x54, 0x5b
		lastZeroingLoad, lastDeterministic = 0x5d, 0xff
	)
	if op <= store || op >= firstLaneAccess && op <= lastZeroingLoad {
		r.unsigned() // the alignment
		r.unsigned() // the offset
	}
	switch {
	case op == constant || op == shuffle:
		r.take(16)
	case op >= firstOfLane && op <= lastOfLane, op >= firstLaneAccess && op <= lastLaneAccess:
		r.byte()
	case op > lastDeterministic: // relaxed SIMD, which wazero and some browsers lack
		panic(fmt.Sprintf("unknown SIMD opcode %#x", op))
	}
}

func (f *function) encode() []byte {
	out := binary.AppendUvarint(nil, uint64(len(f.locals)))
	for _, run := range f.locals {
		out = append(binary.AppendUvarint(out, run.count), run.kind)
	}
	for _, i := range f.code {
		out = append(append(out, i.op), i.others...)
		if hasIndex(i.op) || isMemoryAccess(i.op) {
			out = binary.AppendUvarint(out, uint64(i.value))
		} else if i.op == opI32Const || i.op == opI64Const {
			out = appendSigned(out, i.value)
		}
	}
	return out
}

// brTable makes the instruction whose last label is its default.
func brTable(labels []int) instruction {
	encoded := binary.AppendUvarint(nil, uint64(len(labels)-1))
	for _, label := range labels {
		encoded = binary.AppendUvarint(encoded, uint64(label))
	}
	return instruction{op: opBrTable, others: string(encoded)}
}

func (i instruction) labels() []int {
	in := reader{[]byte(i.others)}
	labels := make([]int, in.unsigned()+1)
	for at := range labels {
		labels[at] = int(in.unsigned())
	}
	return labels
}
