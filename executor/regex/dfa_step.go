package regex

import (
	"slices"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/ctx"
)

// stepper moves a set of threads over one character, for the DFA to remember.
type stepper struct {
	code           []instruction
	visited        []uint64 // a bit for each instruction
	pending, taken []int32
	asked          []answer
}

// step is good until the next one.
type step struct {
	threads    []int32 // in order
	hasMatched bool
	// asked lists the tests on which the step depends.
	asked []answer
}

// answer is 1 if an assertion or a lookaround held, and otherwise 0.
type answer struct{ test, outcome int32 }

// These stand for an outcome that every test is assumed to have, or else that each is to be asked.
const allFail, allHold, askEach = 0, 1, 2

func (s *stepper) open(mem *ctx.Context, code []instruction) {
	n := len(code) + 1
	*s = stepper{
		code: code, visited: ctx.Make[uint64](mem, n>>6+1), asked: ctx.Make[answer](mem, n),
		pending: ctx.Make[int32](mem, 2*n), taken: ctx.Make[int32](mem, n),
	}
}

func startsAnchored(code []instruction) bool {
	return len(code) > 0 && code[0].kind == test && code[0].node.isStart
}

// step asks the tests only if they could matter. So \bx looks for a boundary only before an x.
func (s *stepper) step(m *Matcher, from []int32, r rune, at int, anywhere bool) step {
	result := s.try(m, from, r, at, anywhere, allHold)
	if len(result.asked) > 0 {
		// A test that holds can only add threads, so their number tells whether any did.
		most, couldMatch := len(result.threads), result.hasMatched
		result = s.try(m, from, r, at, anywhere, allFail)
		if len(result.threads) == most && result.hasMatched == couldMatch {
			result.asked = nil
		} else {
			result = s.try(m, from, r, at, anywhere, askEach)
		}
	}
	slices.Sort(result.threads)
	return result
}

func (s *stepper) try(m *Matcher, from []int32, r rune, at int, anywhere bool, assumed int32) step {
	clear(s.visited)
	result, steps := step{threads: s.taken[:0], asked: s.asked[:0]}, len(s.visited)
	pending := s.pending[:copy(s.pending, from)]
	if anywhere && !startsAnchored(s.code) {
		pending = append(pending, 0)
	}
	for len(pending) > 0 {
		pc := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		// A thread that takes a character, or fails, stays where it is and so ends the loop.
		for ; !positions(s.visited).has(int(pc)); steps++ {
			s.visited[pc>>6] |= 1 << (pc & 63)
			if int(pc) == len(s.code) {
				result.hasMatched = anywhere || r < 0
				break
			}
			switch i := &s.code[pc]; i.kind {
			case take:
				if chars := &i.node.chars; r >= utf8.RuneSelf && chars.class(r) || r >= 0 && r < utf8.RuneSelf && chars.ascii.has(r) {
					result.threads = append(result.threads, pc+1)
				}
				steps += i.node.chars.cost
			case fork:
				pending, pc = append(pending, i.to), pc+1
			case jump:
				pc = i.to
			case test, look:
				outcome := assumed
				if assumed == askEach {
					outcome = m.outcome(i, at)
				}
				result.asked, pc = append(result.asked, answer{pc, outcome}), pc+outcome
			}
		}
	}
	m.owed += steps
	return result
}

// outcome is that of an assertion or a lookaround at a position, as in an answer.
func (m *Matcher) outcome(i *instruction, at int) int32 {
	if i.kind == test && i.node.holds(m.text, at) || i.kind == look && m.lookarounds[i.node.number*m.words():].has(at) != i.node.negated {
		return 1
	}
	return 0
}
