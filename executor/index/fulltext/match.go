package fulltext

import (
	"math"
	"slices"

	"github.com/ebbgraph/ebb/ctx"
)

// window is how many documents are matched at once. It bounds a search's memory, and keeps its tallies in the cache.
const window = 2048

// Hit is a document that matches.
type Hit struct {
	Document uint32
	Score    float32
}

type matcher interface {
	// match appends the shown documents of a window that match, to an empty slice with room for all. Windows come in order.
	match(first uint32, out []Hit) []Hit
}

type termMatcher struct {
	scorer
	cursor
}

func (m *termMatcher) match(first uint32, out []Hit) []Hit {
	read := 0
	for ; m.document < first+window; m.advance() {
		read++
		if m.isShown[m.document] {
			out = append(out, m.score(m.document, float64(m.frequency)))
		}
	}
	m.Spend(1 + read)
	return out
}

// setMatcher gives one score to each document that has a bit.
type setMatcher struct {
	*Search
	bits  []uint64
	score float32
}

func (m *setMatcher) match(first uint32, out []Hit) []Hit {
	isShown := m.part.isShown.Items()
	for document := first; document < min(first+window, uint32(len(isShown))); document++ {
		if word := m.bits[document/64] >> (document % 64); word == 0 {
			document |= 63
		} else if word&1 != 0 && isShown[document] {
			out = append(out, Hit{document, m.score})
		}
	}
	m.Spend(1 + len(out))
	return out
}

type phraseMatcher struct {
	scorer
	terms []phraseTerm
	slop  int64
	room  ctx.Vec[uint32]
}

type phraseTerm struct {
	cursor
	offset int64
	// left has the positions in the document that are yet to be tried.
	left []uint32
}

func (m *phraseMatcher) match(first uint32, out []Hit) []Hit {
	for document := first; document < first+window; {
		highest, read := document, 0
		for i := range m.terms {
			t := &m.terms[i]
			for ; t.document < highest; t.advance() {
				read++
			}
			highest = t.document
			if highest >= first+window {
				break
			}
		}
		m.Spend(len(m.terms) + read/2)
		if highest > document {
			document = highest
			continue
		}
		if m.isShown[document] {
			if frequency := m.frequency(); frequency > 0 {
				out = append(out, m.score(document, frequency))
			}
		}
		document++
	}
	return out
}

// frequency counts the phrase in the document that all its terms are at. One whose terms are
// some moves out of place counts for one over one plus those.
func (m *phraseMatcher) frequency() (frequency float64) {
	total := 0
	for i := range m.terms {
		total += int(m.terms[i].frequency)
	}
	m.room.Truncate(0)
	room := m.room.Extend(m.Mem, total)
	for i := range m.terms {
		t := &m.terms[i]
		t.left, room = room[:t.frequency], room[t.frequency:]
		t.positions(t.left)
	}
	for {
		earliest, least, most := 0, int64(math.MaxInt64), int64(math.MinInt64)
		for i := range m.terms {
			start := int64(m.terms[i].left[0]) - m.terms[i].offset
			if start < least {
				earliest, least = i, start
			}
			most = max(most, start)
		}
		if moves := most - least; moves == 0 || moves <= m.slop && !m.sharesAWord() {
			frequency += 1 / float64(1+moves)
		}
		m.Spend(len(m.terms))
		t := &m.terms[earliest]
		t.left = t.left[1:]
		if len(t.left) == 0 {
			return frequency
		}
	}
}

// sharesAWord reports whether one word of the document stands for two of the phrase.
func (m *phraseMatcher) sharesAWord() bool {
	m.Spend(len(m.terms) * len(m.terms) / 8)
	for i := range m.terms {
		if slices.ContainsFunc(m.terms[:i], func(t phraseTerm) bool { return t.left[0] == m.terms[i].left[0] }) {
			return true
		}
	}
	return false
}

// groupMatcher sums the scores of its clauses. A document must match all that are required, none that is prohibited, and at least one.
type groupMatcher struct {
	*Search
	depth    int
	clauses  []clause
	required int
}

type clause struct {
	matcher
	occur occurrence
}

// tally has a cell for each document of a window. They are zero between uses.
type tally struct {
	cells []cell
	hits  []Hit
}

type cell struct {
	score               float32
	required            uint16
	isMet, isProhibited bool
}

func (m *groupMatcher) add(inner matcher, occur occurrence) {
	if inner == nil {
		return
	}
	m.clauses = append(m.clauses, clause{inner, occur})
	if occur == required {
		m.required++
	}
}

func (m *groupMatcher) simplified() matcher {
	switch {
	case len(m.clauses) == 0:
		return nil
	case len(m.clauses) == 1 && m.clauses[0].occur != prohibited:
		return m.clauses[0].matcher
	}
	m.tallies = append(m.tallies, make([]tally, max(0, m.depth+1-len(m.tallies)))...)
	if m.tallies[m.depth].cells == nil {
		m.tallies[m.depth] = tally{ctx.MakeZero[cell](m.Mem, window), ctx.Make[Hit](m.Mem, window)}
	}
	return m
}

func (m *groupMatcher) match(first uint32, out []Hit) []Hit {
	t := m.tallies[m.depth]
	for _, clause := range m.clauses {
		for _, h := range clause.match(first, t.hits[:0]) {
			c := &t.cells[h.Document-first]
			if !c.isMet {
				c.isMet, out = true, append(out, h)
			}
			c.score += h.Score
			if clause.occur == required {
				c.required++
			}
			c.isProhibited = c.isProhibited || clause.occur == prohibited
		}
	}
	kept := out[:0]
	for _, h := range out {
		c := &t.cells[h.Document-first]
		if int(c.required) == m.required && !c.isProhibited {
			kept = append(kept, Hit{h.Document, c.score})
		}
		*c = cell{}
	}
	return kept
}
