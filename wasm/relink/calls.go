package relink

import "slices"

// A return address is its function's number, from firstFunction on, above the number of a place in that function.
const firstFunction, placeBits = 0x1000, 16

// baseLocal is the same in every function, so that the code around an address is too.
const baseLocal = stackLocal + 1

// directCall is how the compiler calls a function.
func directCall(returnAddress instruction, callee int64) []instruction {
	return slices.Concat(beforeAddress, []instruction{returnAddress, {op: opI64Store, others: "\x03"}, {op: opI32Const}, {op: opCall, value: callee}})
}

// directCallAt returns the return address and the callee of the direct call that some code begins with, if it does.
func directCallAt(code []instruction) (address instruction, callee int64, ok bool) {
	if len(code) < callLength || code[callLength-1].op != opCall {
		return address, 0, false
	}
	address, callee = code[len(beforeAddress)], code[callLength-1].value
	return address, callee, slices.Equal(code[:callLength], directCall(address, callee))
}

var callLength = len(directCall(instruction{}, 0))

// shortenCalls makes the nth function pass each return address as the parameter of a direct call, for the callee
// to push, and notes those callees. It also writes the addresses as a base, which it sets once, plus a place.
// Whole, no two are alike, and each breaks a run of bytes that gzip has seen before.
func (f *function) shortenCalls(n int, callees map[int64]bool) (shortened int) {
	const leastWorthSplitting = 3
	base, count := int64(firstFunction+n)<<placeBits, 0
	isAddress := func(i instruction) bool { return i.op == opI64Const && i.value>>placeBits<<placeBits == base }
	for _, i := range f.code {
		if isAddress(i) {
			count++
		}
	}
	code, splits := make([]instruction, 0, len(f.code)), count >= leastWorthSplitting && f.isGo()
	if splits {
		code = append(append(code, loadStackPointer...), instruction{op: opI32Const, value: int64(int32(base))}, instruction{op: opLocalSet, value: baseLocal})
		f.code = f.code[len(loadStackPointer):]
		f.locals = slices.Insert(f.locals, 1, localRun{1, typeI32})
	}
	addAddress := func(address int64) {
		if splits {
			code = append(code, instruction{op: opLocalGet, value: baseLocal}, instruction{op: opI32Const, value: address - base}, instruction{op: opI32Add})
		} else {
			code = append(code, instruction{op: opI32Const, value: int64(int32(address))})
		}
	}
	for at := 0; at < len(f.code); at++ {
		i := f.code[at]
		switch address, callee, isCall := directCallAt(f.code[at:]); {
		case isCall && isAddress(address):
			addAddress(address.value)
			at += callLength - 1
			i, callees[callee] = f.code[at], true
			shortened++
		case splits && isAddress(i):
			addAddress(i.value)
			i = instruction{op: opI64ExtendU}
		case splits && i.op >= opLocalGet && i.op <= opLocalTee && i.value >= baseLocal:
			i.value++
		}
		code = append(code, i)
	}
	f.code = code
	return shortened
}

// pushesAddress begins a function whose parameter may be a return address, and not a place at which to resume.
var pushesAddress = slices.Concat(
	[]instruction{{op: opLocalGet, value: resumeLocal}, {op: opI32Const, value: placeBits}, {op: opI32ShiftRightU}, {op: opIf, value: noResult}},
	beforeAddress,
	[]instruction{{op: opLocalGet, value: resumeLocal}, {op: opI64ExtendU}, {op: opI64Store, others: "\x03"}},
	[]instruction{{op: opI32Const}, {op: opLocalSet, value: resumeLocal}, {op: opEnd}},
)

// acceptAddress readies a function for shortened calls. It reports false if that does not begin as Go's functions do.
func (f *function) acceptAddress() bool {
	if !f.isGo() {
		return false
	}
	f.code = slices.Insert(f.code, len(loadStackPointer), pushesAddress...)
	return true
}

// isGo reports whether a function has the one parameter, and the local for the stack pointer, that Go's have.
func (f *function) isGo() bool {
	return len(f.code) > len(loadStackPointer) && slices.Equal(f.code[:len(loadStackPointer)], loadStackPointer) && f.locals[0] == localRun{1, typeI32}
}
