package relink

import "slices"

// simplify drops the conversions that come of Go keeping every value in 64 bits, and a few other detours.
func simplify(code []instruction) []instruction {
	out := code[:0]
	for _, i := range code {
		out = append(out, i)
		for shorter := simplifyEnd(out); shorter != nil; shorter = simplifyEnd(out) {
			out = shorter
		}
	}
	return out
}

// opposites has each comparison of integers, in its order of opcodes: eq, ne, lt, gt, le and ge, signed then not.
var opposites = [...]byte{1, 0, 8, 9, 6, 7, 4, 5, 2, 3}

// simplifyEnd returns the code with its last few instructions replaced by better ones, or nil.
func simplifyEnd(code []instruction) []instruction {
	back := func(n int) instruction {
		if n >= len(code) {
			return instruction{}
		}
		return code[len(code)-1-n]
	}
	replace := func(n int, with ...instruction) []instruction { return append(code[:len(code)-n], with...) }
	stack := instruction{op: opLocalGet, value: stackLocal}
	// inFrame reports whether an address in the frame was computed n instructions ago.
	inFrame := func(n int) bool {
		return back(n).op == opI32Add && back(n+1).op == opI32Const && back(n+1).value >= 0 && back(n+2) == stack
	}

	switch last, before := back(0), back(1); {
	case last.op == opI32Wrap && before.op == opI64ExtendU, last.op == opI64Add && before == instruction{op: opI64Const}:
		return replace(2)
	case last.op == opI32Wrap && before.op == opI64Const:
		return replace(2, instruction{op: opI32Const, value: int64(int32(before.value))})
	case last.op == opI32Wrap && before.op == opI64Load:
		return replace(2, instruction{opI32Load, before.value, "\x02"})
	case last.op == opI32Wrap && before.op == opI64Load8U:
		return replace(2, instruction{opI32Load8U, before.value, before.others})
	case last.op == opI32Wrap && before.op == opI64Add && back(2).op == opI64Const && back(3).op == opI64ExtendU:
		return replace(4, instruction{op: opI32Const, value: int64(int32(back(2).value))}, instruction{op: opI32Add})
	case last.op == opI64Eqz && before.op == opI64ExtendU:
		return replace(2, instruction{op: opI32Eqz})
	case last.op == opI32Eqz && before.op > opI64Eqz && int(before.op-opI64Eqz) <= len(opposites):
		return replace(2, instruction{op: opI64Eqz + 1 + opposites[before.op-opI64Eqz-1]})
	case (last.op == opIf || last.op == opBrIf) && before.op == opI32Eqz && back(2).op == opI32Eqz:
		return replace(3, last)
	// The first two instructions stay as they are, since later rewrites look for them.
	case last.op == opLocalGet && before == instruction{op: opLocalSet, value: last.value} && len(code) > len(loadStackPointer)+1:
		return replace(2, instruction{op: opLocalTee, value: last.value})
	case last.op >= opI64LessS && last.op <= opI64AtLeastU:
		return withZeroLast(code)
	case last.op == opI64And && before.op == opI64Const && zeroExtending(back(2).op, before.value) != 0:
		return replace(3, instruction{zeroExtending(back(2).op, before.value), back(2).value, back(2).others})
	case last.op == opGlobalSet && back(2).op == opI32Add && back(7).op == opI32Add &&
		slices.Equal(code[max(0, len(code)-10):], slices.Concat(popFrame(back(8).value), popFrame(8))):
		return replace(10, popFrame(back(8).value+8)...)
	case isMemoryAccess(last.op):
		value := 0
		if last.op > opLastLoad {
			value = lengthOfOperand(code[:len(code)-1])
		}
		if value < 0 || !inFrame(1+value) {
			return nil
		}
		code[len(code)-1].value += back(2 + value).value
		return slices.Delete(code, len(code)-3-value, len(code)-1-value)
	default:
		return nil
	}
}

// withZeroLast turns 0 < x into x > 0. wazero 1.12 compiles the first as if it were x < 0
// when x is the result of an and, and takes the wrong branch.
func withZeroLast(code []instruction) []instruction {
	last, zero := len(code)-1, instruction{op: opI64Const}
	switch length := lengthOfOperand(code[:last]); {
	case length < 0 && code[last-1].op == opI64And:
		return append(code[:last], zero, instruction{op: opI64Or}, code[last])
	case length < 0 || length == last || code[last-1-length] != zero || code[last-1] == zero:
		return nil
	default:
		// Less and greater are two opcodes apart.
		mirrored := instruction{op: opI64LessS + ((code[last].op - opI64LessS) ^ 2)}
		return append(slices.Delete(code[:last], last-1-length, last-length), zero, mirrored)
	}
}

func popFrame(size int64) []instruction {
	return []instruction{{op: opLocalGet, value: stackLocal}, {op: opI32Const, value: size}, {op: opI32Add}, {op: opLocalTee, value: stackLocal}, {op: opGlobalSet}}
}

// zeroExtending returns the load that does the work of another load and a mask, or 0.
func zeroExtending(load byte, mask int64) byte {
	// Each width has a signed load, and then an unsigned one.
	if width := int(load) - opI64Load8S; width >= 0 && load <= opLastLoad && mask == 1<<(8<<(width/2))-1 {
		return load | 1
	}
	return 0
}

// lengthOfOperand counts the last instructions that together push one value, or gives -1 if they do more.
func lengthOfOperand(code []instruction) int {
	for length, wanted := 1, 1; length <= len(code); length++ {
		switch op := code[len(code)-length].op; {
		case op == opLocalGet || op == opGlobalGet || op >= opI32Const && op <= opF64Const:
			wanted--
		case op >= opI32Load && op <= opLastLoad, op == opLocalTee, op == opI32Eqz, op == opI64Eqz, op >= opI32Wrap && op <= opLastNumeric:
		case op > opI32Eqz && op < opFirstUnary, op >= opI32Add && op <= opLastI32Binary, op >= opI64Add && op <= opLastI64Binary:
			wanted++
		default:
			return -1
		}
		if wanted == 0 {
			return length
		}
	}
	return -1
}
