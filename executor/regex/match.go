package regex

import (
	"math"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/ctx"
)

// Matcher runs a pattern on one text. Positions are byte offsets.
type Matcher struct {
	pattern *Pattern
	text    string
	mem     *ctx.Context
	spend   func(units int)
	// owed counts the steps that spend has not been told of.
	owed int

	// visited has, for each instruction, the stamp of the last position at which a thread was there.
	visited       []uint32
	stamp         uint32
	threads, next []int32
	// lookarounds has, for each of the pattern's, a bit for each position where its body matches.
	lookarounds positions
	// starts has the positions where a match begins, once Find has needed them.
	starts positions
	// rests is where Divide records the positions at which the rest of a sequence can begin.
	rests positions
	// ordered finds where a match of Java's ends.
	ordered ordered

	// dfa lasts from one text to the next. untilDFA counts the bytes that the threads are to read before it is worth making.
	dfa      dfa
	untilDFA int
}

// positions is a set of positions, or several, one after another.
type positions []uint64

func (p positions) has(at int) bool { return p[at>>6]&(1<<(at&63)) != 0 }

func (m *Matcher) words() int { return len(m.text)>>6 + 1 }

const (
	stepsPerUnit  = 16
	stepsPerSpend = 1 << 14
	notFound      = -1

	bytesBeforeDFA     = 512
	bytesAfterGivingUp = 16 << 20
)

// Start readies m for a text. What it allocates stays in mem, which must be a Bump, or in a child of mem.
func (m *Matcher) Start(p *Pattern, text string, mem *ctx.Context, spend func(units int)) {
	if p != m.pattern {
		m.dfa.close()
		m.untilDFA = bytesBeforeDFA
	}
	m.pattern, m.text, m.mem, m.spend = p, text, mem, spend
	m.visited, m.starts, m.rests, m.ordered.captures = nil, nil, nil, nil
}

// prepare makes room for threads, and answers the lookarounds.
func (m *Matcher) prepare() {
	p := m.pattern
	if m.visited != nil {
		return
	}
	longest := len(p.programs[forward].code)
	for _, n := range p.lookarounds {
		longest = max(longest, len(n.program.code))
	}
	longest++ // for the end, and for a new thread
	lists := ctx.Make[int32](m.mem, 2*longest)
	m.visited, m.stamp, m.threads, m.next = ctx.MakeZero[uint32](m.mem, longest), 0, lists[:longest], lists[longest:]
	m.owed += longest / stepsPerUnit
	if p.lookarounds == nil {
		return
	}
	// One pass against its direction answers a lookaround for every position, which keeps the time linear.
	m.lookarounds = ctx.MakeZero[uint64](m.mem, len(p.lookarounds)*m.words())
	for i, n := range p.lookarounds {
		s := m.everywhere(n.program, 1-n.looks)
		s.record = m.lookarounds[i*m.words():]
		m.run(&s)
	}
}

// MatchesWhole reports whether the pattern matches all of the text.
func (m *Matcher) MatchesWhole() bool {
	if verdict := m.quickly(false); verdict != unknown {
		return verdict == matched
	}
	m.prepare()
	code := m.pattern.programs[forward].code
	return m.run(&scan{code: code, exit: int32(len(code)), to: len(m.text)}) == len(m.text)
}

// MatchesPart reports whether the pattern matches anywhere in the text.
func (m *Matcher) MatchesPart() bool {
	if verdict := m.quickly(true); verdict != unknown {
		return verdict == matched
	}
	m.prepare()
	s := m.everywhere(&m.pattern.programs[forward], forward)
	s.stopEarly = true
	return m.run(&s) != notFound
}

// quickly asks the prefilter and the DFA. If it gives unknown, the threads must be run.
func (m *Matcher) quickly(anywhere bool) move {
	if m.lacksRequiredText() {
		return failed
	}
	if m.untilDFA > len(m.text) {
		m.untilDFA -= len(m.text) + 1
		return unknown
	}
	if m.dfa.pattern == nil || m.dfa.anywhere != anywhere {
		m.dfa.close()
		m.dfa.open(m.pattern, anywhere, m.mem)
		m.untilDFA = 0
		m.owe(m.pattern.size)
	}
	if m.pattern.lookarounds != nil {
		m.prepare()
	}
	verdict := m.dfa.run(m)
	if verdict == unknown {
		m.dfa.close()
		m.untilDFA = bytesAfterGivingUp
	}
	return verdict
}

func (m *Matcher) nextStamp() {
	if m.stamp == math.MaxUint32 {
		clear(m.visited)
		m.stamp = 0
	}
	m.stamp++
}

func (m *Matcher) owe(steps int) {
	m.owed += steps
	if m.owed >= stepsPerSpend {
		m.pay()
	}
}

func (m *Matcher) pay() {
	units := m.owed / stepsPerUnit
	m.owed = 0
	m.spend(units)
}

// scan is a run of some code over some of the text.
type scan struct {
	code        []instruction
	entry, exit int32
	direction   direction
	from, to    int
	// firsts, if set, lets a match begin at any position. It is the program's.
	firsts *asciiSet
	// among, if set, has the only positions where a match may end, and record gets those where one does.
	among, record positions
	stopEarly     bool
}

func (m *Matcher) everywhere(p *program, d direction) scan {
	s := scan{code: p.code, exit: int32(len(p.code)), direction: d, to: len(m.text), firsts: &p.firsts}
	if d == backward {
		s.from, s.to = s.to, s.from
	}
	return s
}

// run moves all threads through the text together. It returns the last position at which
// one reached the exit or, with stopEarly, the first. The loop is one function because calls are dear in the module.
func (m *Matcher) run(s *scan) (found int) {
	found = notFound
	code, visited, threads, next := s.code, m.visited, m.threads, m.next
	threads[0] = s.entry
	for at, count := s.from, 1; count > 0; {
		r, step := rune(-1), 0
		switch {
		case at == s.to:
		case s.direction == forward:
			r, step = rune(m.text[at]), 1
			if r >= utf8.RuneSelf {
				r, step = utf8.DecodeRuneInString(m.text[at:])
			}
		default:
			r, step = utf8.DecodeLastRuneInString(m.text[:at])
			step = -step
		}
		m.nextStamp()
		stamp, taken, steps := m.stamp, 0, 0
		// alike has the characters that would move the threads just as r does.
		alike, wasAlone, first := allASCII, count == 1, threads[0]
		for count > 0 {
			count--
			// A thread that takes a character, or fails, stays where it is and so ends the loop.
			for pc := threads[count]; visited[pc] != stamp; steps++ {
				visited[pc] = stamp
				if pc == s.exit {
					break
				}
				switch i := &code[pc]; i.kind {
				case take:
					chars := &i.node.chars
					takes := r >= 0 && chars.ascii.has(r)
					if r >= utf8.RuneSelf {
						takes, steps = chars.class(r), steps+chars.cost
					}
					if takes {
						alike = alike.and(chars.ascii)
						next[taken] = pc + 1
						taken++
					} else {
						alike = alike.and(chars.ascii.complement())
					}
				case fork:
					threads[count] = i.to
					count++
					pc++
				case jump:
					pc = i.to
				case test:
					alike = asciiSet{}
					if i.node.holds(m.text, at) {
						pc++
					}
				case look:
					alike = asciiSet{}
					if m.lookarounds[i.node.number*m.words():].has(at) != i.node.negated {
						pc++
					}
				}
			}
		}
		if visited[s.exit] == stamp && (s.among == nil || s.among.has(at)) {
			found = at
			if s.record != nil {
				s.record[at>>6] |= 1 << (at & 63)
			}
			if s.stopEarly {
				break
			}
		}
		m.owe(steps + 1)
		threads, next, count, at = next, threads, taken, at+step
		switch {
		case step == 0:
		case s.firsts != nil:
			if count == 0 {
				at = m.skip(s, at, s.firsts.complement())
			}
			threads[count] = s.entry
			count++
		case wasAlone && count == 1 && threads[0] == first && s.among == nil && s.record == nil:
			at = m.skip(s, at, alike) // the one thread is in a loop, as in .*
		}
	}
	return found
}

// skip passes the characters of a set, as far as the next checkpoint.
func (m *Matcher) skip(s *scan, at int, set asciiSet) int {
	step, ahead := 1, 0
	if s.direction == backward {
		step, ahead = -1, -1
	}
	text, from := m.text, at
	for left := stepsPerSpend; left > 0 && at != s.to; left-- {
		if r := rune(text[at+ahead]); r >= utf8.RuneSelf || !set.has(r) {
			break
		}
		at += step
	}
	m.owed += (at - from) * step / 4
	return at
}
