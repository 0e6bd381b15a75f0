package fulltext

import (
	"math"

	"github.com/ebbgraph/ebb/ctx"
)

// Search is one search's own state, so that searches can interleave.
type Search struct {
	// Parts are scored as one collection.
	Parts []*Postings
	Mem   *ctx.Context // a Bump
	Spend func(units int)

	// part is the one being searched.
	part   *Postings
	tokens tokenizer
	terms  int
	// tallies has one for each depth of groups, which those of that depth take turns with.
	tallies []tally
}

// Run gives the documents that match, some at a time and in no useful order.
func (s *Search) Run(q *Query, found func(part int, hits []Hit)) {
	s.tokens = newTokenizer(s.Parts[0].tokens.Analyzer, s.Mem)
	hits := ctx.Make[Hit](s.Mem, window)
	for i, part := range s.Parts {
		s.part, s.terms = part, 0
		m := s.compile(q, 1, 0)
		for first := 0; m != nil && first < part.isShown.Len(); first += window {
			found(i, m.match(uint32(first), hits[:0]))
		}
	}
}

// compile returns nil for a clause that has no terms, as one of stop words has not. Such a clause is left out.
func (s *Search) compile(q *Query, boost float64, depth int) matcher {
	const mostBoost = 1e20 // which keeps every sum finite
	boost = min(boost*float64(q.boost), mostBoost)
	g := &groupMatcher{Search: s, depth: depth}
	switch {
	case q.form == group:
		for i := range q.clauses {
			g.add(s.compile(&q.clauses[i], boost, depth+1), q.clauses[i].occur)
		}
	case q.field == allFields:
		for field := range s.part.fields {
			g.add(s.inField(q, field, boost, depth+1), optional)
		}
	default:
		return s.inField(q, q.field, boost, depth)
	}
	return g.simplified()
}

func (s *Search) inField(q *Query, field int, boost float64, depth int) matcher {
	switch q.form {
	case wildcard:
		return s.wildcard(q.text, field, boost)
	case fuzzy:
		return s.fuzzy(q, field, boost, depth)
	default:
	}
	g, ph, idf := &groupMatcher{Search: s, depth: depth}, &phraseMatcher{slop: int64(q.leeway)}, 0.0
	for s.tokens.rest, s.tokens.isPaired = q.text, false; s.tokens.next(); {
		s.terms++
		if s.terms > maxClauses*len(s.part.fields) {
			panic(tooManyTerms())
		}
		text := s.tokens.term
		own := s.idf(field, s.countShown(field, text))
		if q.form == words {
			g.add(&termMatcher{s.newScorer(field, boost*own), s.open(field, text)}, optional)
		} else {
			ph.terms = append(ph.terms, phraseTerm{cursor: s.open(field, text), offset: int64(s.tokens.position)})
			idf += own
		}
	}
	if len(ph.terms) == 0 {
		return g.simplified()
	}
	ph.scorer = s.newScorer(field, boost*idf)
	return ph
}

func (s *Search) open(field int, text string) cursor {
	return open(s.part.find(field, text, hashOf(field, text)))
}

func (s *Search) countShown(field int, text string) (count int64) {
	for _, part := range s.Parts {
		count += part.countShown(part.find(field, text, hashOf(field, text)), s.Spend)
	}
	return count
}

func (s *Search) totals(field int) (sum fieldTotals) {
	for _, part := range s.Parts {
		sum.documents += part.fields[field].documents
		sum.terms += part.fields[field].terms
	}
	return sum
}

func (s *Search) idf(field int, documents int64) float64 {
	return math.Log(1 + (float64(s.totals(field).documents-documents)+0.5)/(float64(documents)+0.5))
}

// BM25's parameters, as Lucene has them.
const (
	k1 = 1.2
	b  = 0.75
)

// scorer is BM25 for one term or phrase.
type scorer struct {
	*Search
	isShown []bool
	// lengths starts at the field's, in the first document.
	lengths         []uint32
	fields          int
	weight, average float32
}

func (s *Search) newScorer(field int, weight float64) scorer {
	totals, lengths := s.totals(field), s.part.lengths.Items()
	return scorer{
		s, s.part.isShown.Items(), lengths[min(field, len(lengths)):], len(s.part.fields),
		float32(min(weight, math.MaxFloat32)), float32(float64(max(totals.terms, 1)) / float64(max(totals.documents, 1))),
	}
}

// score rounds at the same steps as Lucene, so that the last digits are Neo4j's too.
func (s *scorer) score(document uint32, frequency float64) Hit {
	inverseNorm := 1 / (k1 * (1 - b + b*float32(s.lengths[int(document)*s.fields])/s.average))
	return Hit{document, s.weight - s.weight/(1+float32(float32(frequency)*inverseNorm))}
}

// folded is a wildcard or a fuzzy term as the analyzer would write it, short of stemming.
func (s *Search) folded(text string) string {
	var term []byte
	for _, r := range text {
		term = s.tokens.fold(term, r)
	}
	return string(term)
}
