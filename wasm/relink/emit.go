package relink

import "slices"

// emitter writes regions as blocks and loops.
type emitter struct {
	blocks []basicBlock
	code   []instruction
	labels []label
	// inlined blocks leave the function, and are written at the one branch that leads to them.
	inlined []bool
	jumps   []int // to each block
}

// label is an open block or loop. Branching to it reaches the head of a region, if it has one.
type label struct {
	reaches *region
	isLoop  bool
}

func emit(blocks []basicBlock, root *region) []instruction {
	e := &emitter{blocks: blocks, code: slices.Clone(loadStackPointer), inlined: make([]bool, len(blocks)), jumps: make([]int, len(blocks))}
	e.countJumps(root)
	root.parts = slices.DeleteFunc(root.parts, func(part *region) bool {
		e.inlined[part.head] = e.jumps[part.head] == 1 && part.places == nil && blocks[part.head].successors() == nil
		return e.inlined[part.head]
	})
	e.parts(root, nil)
	return append(e.code, instruction{op: opUnreachable}, instruction{op: opEnd})
}

func (e *emitter) countJumps(r *region) {
	for _, part := range r.parts {
		e.countJumps(part)
	}
	if !r.isLoop() {
		for _, next := range e.blocks[r.head].successors() {
			e.jumps[next]++
		}
	}
}

func (e *emitter) add(op byte, value int) {
	e.code = append(e.code, instruction{op: op, value: int64(value)})
}

func (e *emitter) open(op byte, l label) {
	e.add(op, noResult)
	e.labels = append(e.labels, l)
}

func (e *emitter) close() {
	e.add(opEnd, 0)
	e.labels = e.labels[:len(e.labels)-1]
}

// parts opens a block for each part but the first, and closes it where that part
// begins. after is what the last part falls into.
func (e *emitter) parts(r, after *region) {
	needsLabel := func(at int) bool {
		part, before := r.parts[at], r.parts[at-1]
		code := e.blocks[before.head].code
		isOnlyFallenInto := !before.isLoop() && e.jumps[part.head] == 1 &&
			code[len(code)-1] == instruction{op: opJump, value: int64(part.head)}
		return part.places != nil || !isOnlyFallenInto
	}
	for at := len(r.parts) - 1; at > 0; at-- {
		if needsLabel(at) {
			e.open(opBlock, label{reaches: r.parts[at]})
		}
	}
	e.resume(r)
	for at, part := range r.parts {
		if at > 0 && needsLabel(at) {
			e.close()
		}
		next := after
		if at+1 < len(r.parts) {
			next = r.parts[at+1]
		}
		if part.isLoop() {
			e.open(opLoop, label{part, true})
			e.parts(part, next)
			e.close()
		} else {
			e.block(part.head, next)
		}
	}
}

// resume branches to the part that holds the place in the parameter. Any other value goes on to the first part.
func (e *emitter) resume(r *region) {
	var places []int
	for _, part := range r.parts[1:] {
		places = append(places, part.places...)
	}
	if places == nil {
		return
	}
	first, last := slices.Min(places), slices.Max(places)
	e.add(opLocalGet, resumeLocal)
	e.open(opIf, label{})
	depths := make([]int, last-first+2)
	for _, part := range r.parts[1:] {
		for _, place := range part.places {
			depths[place-first], _ = e.find(part.head)
		}
	}
	e.add(opLocalGet, resumeLocal)
	e.add(opI32Const, first)
	e.add(opI32Sub, 0)
	e.code = append(e.code, brTable(depths))
	e.close()
}

func (e *emitter) find(head int) (depth int, found label) {
	for at, l := range slices.Backward(e.labels) {
		if l.reaches != nil && l.reaches.head == head {
			return len(e.labels) - 1 - at, l
		}
	}
	panic("a jump has no label")
}

// block writes a basic block, after which comes next.
func (e *emitter) block(number int, next *region) {
	code := e.blocks[number].code
	for at, i := range code {
		switch i.op {
		case opJump, opJumpIf:
			if at+1 < len(code) || next == nil || next.head != int(i.value) {
				e.jump(i)
			}
		case opUnwindIf:
			e.open(opIf, label{})
			e.add(opI32Const, 1)
			e.add(opReturn, 0)
			e.close()
		case opBlock, opLoop, opIf:
			e.code, e.labels = append(e.code, i), append(e.labels, label{})
		case opEnd:
			e.close()
		default:
			e.code = append(e.code, i)
		}
	}
}

func (e *emitter) jump(i instruction) {
	if e.inlined[i.value] {
		if i.op == opJumpIf {
			e.open(opIf, label{})
			defer e.close()
		}
		e.block(int(i.value), nil)
		return
	}
	depth, target := e.find(int(i.value))
	if target.isLoop && target.reaches.places != nil {
		// The loop's next iteration must not jump to the resume point again.
		e.add(opI32Const, 0)
		e.add(opLocalSet, resumeLocal)
	}
	if i.op == opJump {
		e.add(opBr, depth)
	} else {
		e.add(opBrIf, depth)
	}
}
