package relink

import "slices"

// A function from Go's compiler has this shape. Its one parameter says where to begin.
//
//	global.get 0, local.set 1        the stack pointer
//	block                            only if it calls: leaving it unwinds the stack
//	  loop                           only if it jumps
//	    block … block
//	      local.get 0, br_table
//	    end  (basic block 0)  end  (basic block 1)  …
//	  end
//	  unreachable
//	end
//	i32.const 1
//
// A jump is i32.const, local.set 0, and a br to the loop.
const (
	resumeLocal = 0
	stackLocal  = 1
)

// These stand for branches while their depths are unknown. A jump's value is a block's number.
const (
	opJump = 0xf0 + iota
	opJumpIf
	opUnwindIf
)

var (
	loadStackPointer = []instruction{{op: opGlobalGet}, {op: opLocalSet, value: stackLocal}}
	// startOfCall makes room for the return address.
	startOfCall = []instruction{{op: opLocalGet, value: stackLocal}, {op: opI32Const, value: 8}, {op: opI32Sub}}
	// beforeAddress is all of a call that comes before its return address.
	beforeAddress = slices.Concat(startOfCall, []instruction{{op: opLocalTee, value: stackLocal}, {op: opGlobalSet}, {op: opLocalGet, value: stackLocal}})
)

// basicBlock's code ends in a jump, a return or a trap. It never falls through.
type basicBlock struct {
	code []instruction
	// places are the values of the parameter that resume here.
	places []int
}

func (f *function) table() int {
	return slices.IndexFunc(f.code, func(i instruction) bool { return i.op == opBrTable })
}

func (f *function) jumpsThroughTable() bool { return f.table() >= 0 }

// rebuild also renumbers the places, if it is given the symbol of a function that is not special to the runtime.
func (f *function) rebuild(s *symbol, exits *exits, report *Report) {
	blocks, ok := f.basicBlocks(exits)
	if !ok {
		report.strange++
		return
	}
	root, ok := nestLoops(blocks)
	if !ok {
		report.Kept++
		return
	}
	if s != nil && s.id == 0 && s.flags == 0 {
		*s = renumber(blocks, *s, exits)
		root, _ = nestLoops(blocks) // fewer places cannot give a loop more ways in
	}
	f.freeResumeLocal(blocks)
	f.code = emit(blocks, root)
	report.Rebuilt++
}

func (f *function) basicBlocks(exits *exits) ([]basicBlock, bool) {
	at := f.table()
	if at < 4 || !slices.Equal(f.code[:2], loadStackPointer) || f.code[at-1] != (instruction{op: opLocalGet}) {
		return nil, false
	}
	table, opened := f.code[at].labels(), f.code[2:at-1]
	blocks := make([]basicBlock, table[len(table)-1]+1)
	around := len(opened) - len(blocks)
	if around < 0 || around > 2 {
		return nil, false
	}
	hasLoop := around > 0 && opened[around-1].op == opLoop
	rest, ok := f.code[at+2:], true
	for number := 0; ok && number < len(blocks); number++ {
		var code []instruction
		code, rest, ok = readBlock(rest, len(blocks)-1-number, hasLoop, table)
		code = exits.shorten(code)
		if len(code) == 0 || !isTerminal(code[len(code)-1].op) {
			next := instruction{op: opJump, value: int64(number + 1)}
			if number+1 == len(blocks) {
				next = instruction{op: opUnreachable}
			}
			code = append(code, next)
		}
		blocks[number].code = code
	}
	if ok {
		markPlaces(blocks, table)
		skipBareJumps(blocks)
	}
	return blocks, ok
}

func isTerminal(op byte) bool { return op == opJump || op == opReturn || op == opUnreachable }

// readBlock reads up to the end of a basic block, which is inside those that follow it.
func readBlock(code []instruction, following int, hasLoop bool, table []int) (block, rest []instruction, ok bool) {
	depth := 0
	for at, i := range code {
		outward, n := int(i.value)-depth-following, len(block)
		switch {
		case i.op == opBlock || i.op == opLoop || i.op == opIf:
			depth++
		case i.op == opEnd && depth == 0:
			return block, code[at+1:], true
		case i.op == opEnd && block[n-1].op == opJump && block[n-2].op == opIf:
			block = append(block[:n-2], instruction{op: opJumpIf, value: block[n-1].value})
			depth--
			continue
		case i.op == opEnd:
			depth--
		case i.op == opNop:
			continue
		case i.op == opBrTable:
			return nil, nil, false
		case i.op != opBr && i.op != opBrIf || int(i.value) < depth:
		case i.op == opBr && hasLoop && outward == 0 && n >= 2 &&
			block[n-2].op == opI32Const && block[n-1] == (instruction{op: opLocalSet}):
			i, block = instruction{op: opJump, value: int64(table[min(int(block[n-2].value), len(table)-1)])}, block[:n-2]
		case i.op == opBrIf && (hasLoop && outward == 1 || !hasLoop && outward == 0):
			i = instruction{op: opUnwindIf}
		default:
			return nil, nil, false
		}
		block = append(block, i)
	}
	return nil, nil, false
}

// markPlaces finds the blocks at which the runtime may enter a function: its first, those
// that follow a call, and one that begins with a bare call, since a recovered panic goes
// on at the call of runtime.deferreturn.
func markPlaces(blocks []basicBlock, table []int) {
	entered := make([]bool, len(blocks))
	for number := range blocks {
		code := blocks[number].code
		n := len(code)
		entered[number] = entered[number] || n > len(startOfCall) && slices.Equal(code[:len(startOfCall)], startOfCall)
		if n >= 2 && code[n-2].op == opUnwindIf && code[n-1].op == opJump {
			entered[code[n-1].value] = true
		}
	}
	for place, number := range table {
		if number > 0 && entered[number] {
			blocks[number].places = append(blocks[number].places, place)
		}
	}
}

// skipBareJumps sends whatever goes to a block that only jumps on to where that leads.
func skipBareJumps(blocks []basicBlock) {
	destination := func(number int64) int64 {
		for hops := 0; blocks[number].code[0].op == opJump && hops < len(blocks); hops++ {
			number = blocks[number].code[0].value
		}
		return number
	}
	for number := range blocks {
		block := &blocks[number]
		for at, i := range block.code {
			if i.op == opJump || i.op == opJumpIf {
				block.code[at].value = destination(i.value)
			}
		}
		if to := &blocks[destination(int64(number))]; to != block {
			to.places, block.places = append(to.places, block.places...), nil
		}
	}
}

// freeResumeLocal gives indirect calls, which use the parameter as scratch, a local of their own.
func (f *function) freeResumeLocal(blocks []basicBlock) {
	scratch, used := int64(1), false
	for _, run := range f.locals {
		scratch += int64(run.count)
	}
	for _, block := range blocks {
		for at, i := range block.code {
			if i.op >= opLocalGet && i.op <= opLocalTee && i.value == resumeLocal {
				block.code[at].value, used = scratch, true
			}
		}
	}
	if used {
		f.locals = append(f.locals, localRun{1, typeI32})
	}
}

func (b *basicBlock) successors() (numbers []int) {
	for _, i := range b.code {
		if i.op == opJump || i.op == opJumpIf {
			numbers = append(numbers, int(i.value))
		}
	}
	return numbers
}
