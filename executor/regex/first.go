package regex

import (
	"slices"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
)

// Java takes the match that backtracking would find first. So here the threads are kept in the order in which
// backtracking would try them, each with its own captures, and one that matches ends all those after it.

// ordered is the state of that search. A thread is the address of its instruction, and then two positions for each group.
type ordered struct {
	width         int
	threads, next []int32
	// captures are those of the thread in hand, and best those of the match.
	captures, best []int32
	// pending is a stack of the branches yet to follow, and of the captures to put back before each.
	pending []int32
}

// GroupNamed returns the number of one of a Java pattern's groups, or -1.
func (p *Pattern) GroupNamed(name string) int {
	if at := slices.Index(p.names, name); at >= 0 && name != "" {
		return at + 1
	}
	return -1
}

// firstMatch takes a position at which some match begins, and returns where the first ends.
func (m *Matcher) firstMatch(start int) (end int) {
	code, o := m.pattern.programs[forward].code, &m.ordered
	if o.captures == nil {
		o.width = 1 + 2*m.pattern.groups
		room := o.width * (len(code) + 1)
		o.threads, o.next = ctx.Make[int32](m.mem, room), ctx.Make[int32](m.mem, room)
		o.captures, o.best = ctx.Make[int32](m.mem, o.width), ctx.Make[int32](m.mem, o.width)
		o.pending = ctx.Make[int32](m.mem, 2*len(code)+2)
	}
	for i := range o.captures {
		o.captures[i] = notFound
	}
	m.nextStamp()
	o.next = o.next[:0]
	m.follow(0, start)
	for at := start; len(o.next) > 0; {
		r, size := utf8.DecodeRuneInString(m.text[at:])
		m.nextStamp()
		o.threads, o.next = o.next, o.threads[:0]
		for thread := o.threads; len(thread) > 0; thread = thread[o.width:] {
			pc := thread[0]
			if int(pc) == len(code) {
				end = at
				copy(o.best, thread)
				break
			}
			chars := &code[pc].node.chars
			if size > 0 && (r < utf8.RuneSelf && chars.ascii.has(r) || r >= utf8.RuneSelf && chars.class(r)) {
				copy(o.captures, thread)
				m.follow(pc+1, at+size)
			}
			m.owe(o.width)
		}
		at += size
	}
	return end
}

// follow adds a thread at each instruction that takes a character, or the end, that pc leads to.
func (m *Matcher) follow(pc int32, at int) {
	code, o := m.pattern.programs[forward].code, &m.ordered
	pending := o.pending[:0]
	for pending = append(pending, 0, pc); len(pending) > 0; {
		slot, value := pending[len(pending)-2], pending[len(pending)-1]
		pending = pending[:len(pending)-2]
		if slot > 0 {
			o.captures[slot] = value
			continue
		}
		for pc := value; m.visited[pc] != m.stamp; {
			m.visited[pc] = m.stamp
			m.owed++
			if int(pc) == len(code) || code[pc].kind == take {
				o.captures[0] = pc
				o.next = append(o.next, o.captures...)
				break
			}
			switch i := &code[pc]; {
			case i.kind == fork && i.prefersTo:
				pending, pc = append(pending, 0, pc+1), i.to
			case i.kind == fork:
				pending, pc = append(pending, 0, i.to), pc+1
			case i.kind == jump && i.slot > 0:
				pending, pc = append(pending, int32(i.slot), o.captures[i.slot]), i.to
				o.captures[i.slot] = int32(at)
			case i.kind == jump:
				pc = i.to
			case i.kind == test && i.node.holds(m.text, at), i.kind == look && m.lookarounds[i.node.number*m.words():].has(at) != i.node.negated:
				pc++
			}
		}
	}
}

// capturesOfFirst is Divide for the match that firstMatch last found.
func (m *Matcher) capturesOfFirst(groups []Span) {
	if m.pattern.capturesInLookaround {
		panic(unsupportedCapture())
	}
	for i := range groups[1:] {
		groups[1+i] = Span{int(m.ordered.best[1+2*i]), int(m.ordered.best[2+2*i])}
	}
}

func unsupportedCapture() *fault.Error {
	return fault.New(fault.Argument, "InvalidRegularExpression", "reading a group that is within a lookaround is not supported")
}
