package fulltext

import (
	"unicode/utf8"

	"github.com/ebbgraph/ebb/ctx"
)

// eachTerm visits the terms of a field, each of which takes some work.
func (s *Search) eachTerm(part *Postings, field, work int, visit func(t *term)) {
	const stride = 64
	for i := range part.terms.Len() {
		if t := &part.terms.Items()[i]; int(t.field) == field {
			visit(t)
		}
		if i%stride == 0 {
			s.Spend(stride * work)
		}
	}
}

// wildcard matches the documents that have any term which fits a pattern. As in Lucene, they all score alike.
func (s *Search) wildcard(pattern string, field int, boost float64) matcher {
	pattern = s.folded(pattern)
	m := &setMatcher{s, ctx.MakeZero[uint64](s.Mem, s.part.isShown.Len()/64+1), float32(boost)}
	s.eachTerm(s.part, field, 1, func(t *term) {
		if !s.fits(t.String(), pattern) {
			return
		}
		for c := open(t); c.document != noDocument; c.advance() {
			m.bits[c.document/64] |= 1 << (c.document % 64)
		}
		s.Spend(1 + int(t.documents)/2)
	})
	return m
}

// fits goes back only to the last star, which is enough.
func (s *Search) fits(text, pattern string) bool {
	afterStar, retry := -1, 0
	for at, p := 0, 0; at < len(text) || p < len(pattern); {
		if p < len(pattern) && pattern[p] == '*' {
			p++
			if p == len(pattern) {
				return true
			}
			afterStar, retry = p, at
			continue
		}
		if at < len(text) && p < len(pattern) {
			if pattern[p] == '?' {
				_, size := utf8.DecodeRuneInString(text[at:])
				at, p = at+size, p+1
				continue
			}
			if pattern[p] == '\\' && p+1 < len(pattern) {
				p++
			}
			if pattern[p] == text[at] {
				at, p = at+1, p+1
				continue
			}
		}
		if afterStar < 0 || retry == len(text) {
			return false
		}
		s.Spend((at - retry) / 8)
		_, size := utf8.DecodeRuneInString(text[retry:])
		retry += size
		at, p = retry, afterStar
	}
	return true
}

// These are Lucene's.
const (
	maxEdits      = 2
	maxExpansions = 50
)

type expansion struct {
	text       string
	similarity float64
	documents  int64
}

// fuzzy matches the terms that are most like one. All count as being as common as the commonest, so
// that a rare misspelling does not outrank the word itself.
func (s *Search) fuzzy(q *Query, field int, boost float64, depth int) matcher {
	sought := []rune(s.folded(q.text))
	most := int(min(q.leeway, maxEdits))
	if q.leeway > 0 && q.leeway < 1 { // the least similarity, as older Lucenes had it
		most = min(int((1-q.leeway)*float64(len(sought))), maxEdits)
	}
	var best []expansion
	runes := make([]rune, 0, len(sought)+maxEdits)
	for _, part := range s.Parts {
		s.eachTerm(part, field, 4, func(t *term) {
			if int(t.length) < len(sought)-most {
				return
			}
			runes = runes[:0]
			for _, r := range t.String() {
				if len(runes) == len(sought)+most {
					return
				}
				runes = append(runes, r)
			}
			if count := edits(sought, runes, most); count <= most {
				best = s.offer(best, field, expansion{text: t.String(), similarity: 1 - float64(count)/float64(max(1, min(len(sought), len(runes))))})
			}
		})
	}
	var documents int64
	for _, e := range best {
		documents = max(documents, e.documents)
	}
	g := &groupMatcher{Search: s, depth: depth}
	g.add(&termMatcher{s.newScorer(field, 0), open(nil)}, optional) // with no expansion, it is still a clause
	for _, e := range best {
		g.add(&termMatcher{s.newScorer(field, boost*max(e.similarity, 0)*s.idf(field, documents)), s.open(field, e.text)}, optional)
	}
	return g.simplified()
}

// offer keeps the best expansions in order. A term that only hidden documents have is none.
func (s *Search) offer(best []expansion, field int, e expansion) []expansion {
	at := 0
	for at < len(best) && (best[at].similarity > e.similarity || best[at].similarity == e.similarity && best[at].text < e.text) {
		at++
	}
	if at == maxExpansions || at < len(best) && best[at].text == e.text {
		return best
	}
	e.documents = s.countShown(field, e.text)
	if e.documents == 0 {
		return best
	}
	best = append(best, e)
	copy(best[at+1:], best[at:])
	best[at] = e
	return best[:min(len(best), maxExpansions)]
}

// edits counts the insertions, deletions, replacements and swaps of neighbours that turn one word
// into another. Beyond most, which is small, it returns one more than that.
func edits(a, b []rune, most int) int {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 {
		return min(len(a)+len(b), most+1)
	} else if most == 0 || len(a) > len(b)+most || len(b) > len(a)+most {
		return most + 1
	}
	rest := min(edits(a[1:], b[1:], most-1), edits(a[1:], b, most-1), edits(a, b[1:], most-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		rest = min(rest, edits(a[2:], b[2:], most-1))
	}
	return 1 + rest
}
