package regex

import "github.com/ebbgraph/ebb/ctx"

// PostgreSQL does not take the first match that backtracking would find. The whole match is
// the longest or the shortest at the first position that has one. It is then divided among
// the pattern's parts from the left, each taking as much or as little as it prefers.

// traits says what a node prefers, and whether it must be divided further.
type traits uint8

const (
	longer traits = 1 << iota
	shorter
	mixed     // it has parts that prefer each
	capturing // it has a capture

	preference = longer | shorter
)

// inherited is the traits that pass to a node's parent.
func (t traits) inherited() traits {
	if t&preference == preference {
		t |= mixed
	}
	return t &^ preference
}

// followedBy is the traits of a sequence, whose first preference counts.
func (t traits) followedBy(other traits) traits {
	if t&preference != 0 {
		return (t | other).inherited() | t&preference
	}
	return (t | other).inherited() | other&preference
}

// Span is a part of the text. A group that took no part in a match has a negative Start.
type Span struct{ Start, End int }

var noSpan = Span{notFound, notFound}

// Find returns the first match that begins at or after a position.
func (m *Matcher) Find(from int) (match Span, found bool) {
	p := m.pattern
	if m.starts == nil {
		if m.quickly(true) == failed {
			return noSpan, false
		}
		m.prepare()
		m.starts = ctx.MakeZero[uint64](m.mem, m.words())
		s := m.everywhere(&p.programs[backward], backward)
		s.record = m.starts
		m.run(&s)
	}
	for start := from; start <= len(m.text); start++ {
		switch {
		case !m.starts.has(start):
		case p.options&Postgres == 0:
			return Span{start, m.firstMatch(start)}, true
		default:
			s := m.scanOf(p.root, Span{start, len(m.text)})
			s.stopEarly = p.root.traits&shorter != 0
			return Span{start, m.run(&s)}, true
		}
	}
	return noSpan, false
}

// Divide fills groups, which has room for all, with the last match found and then each group's part of it.
func (m *Matcher) Divide(match Span, groups []Span) {
	for i := range groups {
		groups[i] = noSpan
	}
	groups[0] = match
	if m.pattern.groups == 0 {
		return
	}
	if m.pattern.options&Postgres == 0 {
		m.capturesOfFirst(groups)
		return
	}
	if m.rests == nil {
		m.rests = ctx.Make[uint64](m.mem, m.words())
	}
	m.divide(m.pattern.root, match, groups)
}

// scanOf runs a node forward from the start of a span.
func (m *Matcher) scanOf(n *node, span Span) scan {
	cuts := n.cuts[forward]
	return scan{code: m.pattern.programs[forward].code, entry: cuts[0], exit: cuts[len(cuts)-1], from: span.Start, to: span.End}
}

func (m *Matcher) matches(n *node, span Span) bool {
	s := m.scanOf(n, span)
	return m.run(&s) == span.End
}

// divide takes a span that the node matches.
func (m *Matcher) divide(n *node, span Span, groups []Span) {
	if n.traits&capturing == 0 {
		return
	}
	switch n.op {
	case opCapture:
		groups[n.number] = span
		m.divide(n.children[0], span, groups)
	case opChoice:
		for _, branch := range n.children {
			if m.matches(branch, span) {
				m.divide(branch, span, groups)
				return
			}
		}
	case opSequence:
		cuts := n.cuts[backward]
		for i, item := range n.children {
			end := span.End
			if later := len(n.children) - 1 - i; later > 0 {
				m.findRests(cuts[0], cuts[later], span)
				end = m.endBeforeRest(item, span)
			}
			m.divide(item, Span{span.Start, end}, groups)
			span.Start = end
		}
	case opRepeat:
		m.divideRepeat(n, span, groups)
	default:
	}
}

// divideRepeat finds the last turn, which alone captures. The parser leaves captures only in repeats whose min is 0.
func (m *Matcher) divideRepeat(n *node, span Span, groups []Span) {
	item, cuts := n.children[0], n.cuts[backward]
	if span.Start == span.End {
		if item.traits&shorter == 0 && m.matches(item, span) {
			m.divide(item, span, groups)
		}
		return
	}
	for turn := 1; ; turn++ {
		if n.max != unbounded {
			m.findRests(cuts[turn], cuts[len(cuts)-1], span)
		} else if turn == 1 {
			m.findRests(cuts[0], cuts[len(cuts)-1], span)
		}
		m.rests[span.Start>>6] &^= 1 << (span.Start & 63) // no turn is empty
		end := m.endBeforeRest(item, span)
		if end == span.End {
			m.divide(item, span, groups)
			return
		}
		span.Start = end
	}
}

// findRests records the positions from which some backward code matches the rest of a span.
func (m *Matcher) findRests(entry, exit int32, span Span) {
	clear(m.rests[span.Start>>6 : span.End>>6+1])
	m.run(&scan{
		code: m.pattern.programs[backward].code, entry: entry, exit: exit,
		direction: backward, from: span.End, to: span.Start, record: m.rests,
	})
}

// endBeforeRest returns where a node prefers to end, of the positions that findRests recorded.
func (m *Matcher) endBeforeRest(n *node, span Span) int {
	s := m.scanOf(n, span)
	s.among, s.stopEarly = m.rests, n.traits&shorter != 0
	return m.run(&s)
}
