package regex

// program is an automaton. A thread starts at the first instruction, and has matched once it
// is past the last. Each node's code is such a program too, so a part can be run by itself.
type program struct {
	code []instruction
	// firsts has the ASCII characters that a match can begin with, or all if it may be empty.
	firsts asciiSet
}

// instruction goes on to the next one, unless it says otherwise.
type instruction struct {
	kind instructionKind
	// These two are for firstMatch. slot, if not zero, is where a jump notes its position among the captures.
	prefersTo bool
	slot      uint16
	to        int32
	node      *node
}

type instructionKind uint8

const (
	take instructionKind = iota // a character of the node's
	fork                        // goes both to the next instruction and to the address in to
	jump                        // goes to that address alone
	test                        // the node's condition
	look                        // the node's lookaround
)

type assembler struct {
	*Pattern
	direction direction
	code      []instruction
}

func (p *Pattern) assemble(root *node, d direction) program {
	a := &assembler{Pattern: p, direction: d}
	a.node(root)
	return program{a.code, firstsOf(a.code)}
}

func (a *assembler) here() int32 { return int32(len(a.code)) }

// emit returns the instruction's address.
func (a *assembler) emit(i instruction) int32 {
	a.code = append(a.code, i)
	return a.here() - 1
}

// land points some forks and jumps at the next instruction.
func (a *assembler) land(addresses ...int32) {
	for _, address := range addresses {
		a.code[address].to = a.here()
	}
}

func (a *assembler) node(n *node) {
	a.size++
	if a.size > maxSize {
		panic(tooLarge("this regular expression is too large: with its repeats written out, it has more than %d parts", maxSize))
	}
	cuts := n.cuts[a.direction][:0]
	switch n.op {
	case opChar:
		cuts = append(cuts, a.emit(instruction{kind: take, node: n}))
	case opAssert:
		cuts = append(cuts, a.emit(instruction{kind: test, node: n}))
	case opLookaround:
		a.lookaround(n)
		cuts = append(cuts, a.emit(instruction{kind: look, node: n}))
	case opSequence, opCapture:
		a.note(n, 2*n.number-1)
		for i := range n.children {
			if a.direction == backward {
				i = len(n.children) - 1 - i
			}
			cuts = append(cuts, a.here())
			a.node(n.children[i])
		}
		a.note(n, 2*n.number)
	case opChoice:
		cuts = append(cuts, a.here())
		a.choice(n.children)
	case opRepeat:
		cuts = a.repeat(n, cuts)
	}
	n.cuts[a.direction] = append(cuts, a.here())
}

// note marks an end of one of Java's groups.
func (a *assembler) note(n *node, slot int) {
	if n.op == opCapture && a.options&Postgres == 0 {
		a.emit(instruction{kind: jump, slot: uint16(slot), to: a.here() + 1})
	}
}

func (a *assembler) lookaround(n *node) {
	if n.program == nil {
		n.program = new(a.assemble(n.children[0], 1-n.looks))
		n.number = len(a.lookarounds)
		a.lookarounds = append(a.lookarounds, n)
	}
}

func (a *assembler) choice(branches []*node) {
	var exits []int32
	for _, branch := range branches[:len(branches)-1] {
		other := a.emit(instruction{kind: fork})
		a.node(branch)
		exits = append(exits, a.emit(instruction{kind: jump}))
		a.land(other)
	}
	a.node(branches[len(branches)-1])
	a.land(exits...)
}

func (a *assembler) repeat(n *node, cuts []int32) []int32 {
	item := n.children[0]
	for range n.min {
		cuts = append(cuts, a.here())
		a.node(item)
	}
	switch {
	case n.max == unbounded && n.min > 0:
		a.emit(instruction{kind: fork, prefersTo: !n.reluctant, to: cuts[len(cuts)-1]})
	case n.max == unbounded:
		loop := a.emit(instruction{kind: fork, prefersTo: n.reluctant})
		a.node(item)
		a.emit(instruction{kind: jump, to: loop})
		a.land(loop)
		cuts = append(cuts, loop)
	default:
		for range n.max - n.min {
			cuts = append(cuts, a.emit(instruction{kind: fork, prefersTo: n.reluctant}))
			a.node(item)
		}
		a.land(cuts[n.min:]...)
	}
	return cuts
}

func firstsOf(code []instruction) (firsts asciiSet) {
	seen := make([]bool, len(code))
	for pending := []int32{0}; len(pending) > 0; {
		pc := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if int(pc) == len(code) {
			return allASCII
		}
		if seen[pc] {
			continue
		}
		seen[pc] = true
		switch i := code[pc]; i.kind {
		case take:
			firsts = firsts.or(i.node.chars.ascii)
		case fork:
			pending = append(pending, pc+1, i.to)
		case jump:
			pending = append(pending, i.to)
		case test, look:
			pending = append(pending, pc+1)
		}
	}
	return firsts
}
