package relink

import "slices"

// A return address is its function's number, from firstFunction on, above the number of a place in that function.
const firstFunction, placeBits = 0x1000, 16

// baseLocal is the same in every function, so that the code around an address is too.
const baseLocal = stackLocal + 1

// splitAddresses writes the return addresses of the nth function as a base, which it sets once, plus
// a place. Whole, no two are alike, and each breaks a run of bytes that gzip has seen before.
// It returns how many it split.
func (f *function) splitAddresses(n int) (count int) {
	const leastWorthwhile = 3
	base := int64(firstFunction+n) << placeBits
	isAddress := func(i instruction) bool { return i.op == opI64Const && i.value>>placeBits<<placeBits == base }
	for _, i := range f.code {
		if isAddress(i) {
			count++
		}
	}
	if count < leastWorthwhile || f.locals[0] != (localRun{1, typeI32}) {
		return 0
	}
	code := append(make([]instruction, 0, len(f.code)+2*count+2), instruction{op: opI64Const, value: base}, instruction{op: opLocalSet, value: baseLocal})
	for _, i := range f.code {
		if i.op >= opLocalGet && i.op <= opLocalTee && i.value >= baseLocal {
			i.value++
		}
		if isAddress(i) {
			code = append(code, instruction{op: opLocalGet, value: baseLocal}, instruction{op: opI64Const, value: i.value - base})
			i = instruction{op: opI64Add}
		}
		code = append(code, i)
	}
	f.code, f.locals = code, slices.Insert(f.locals, 1, localRun{1, typeI64})
	return count
}
