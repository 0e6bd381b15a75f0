package fulltext

import (
	"encoding/binary"

	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/index/image"
)

// Write writes each term, as its field plus one, its text, its occurrences and a zero, and then another
// zero. Nothing of a hidden document is written, so that deleted words leave the file.
func (p *Postings) Write(w *image.Writer) {
	for i := range p.terms.Len() {
		t, previous, isBegun := &p.terms.Items()[i], uint32(0), false
		for c := open(t); c.document != noDocument; c.advance() {
			if !p.isShown.Items()[c.document] {
				continue
			}
			if !isBegun {
				w.Number(uint64(t.field) + 1)
				w.Number(uint64(t.length))
				w.Bytes(ctx.Slice[byte](t.text, int(t.length)))
			}
			w.Number(uint64(c.document-previous)<<1 | 1)
			w.Bytes(c.occurrences[c.start:c.end])
			previous, isBegun = c.document, true
		}
		if isBegun {
			w.Number(0)
		}
	}
	w.Number(0)
}

// Read fills empty Postings with count hidden documents. If the reader fails, they must not be used.
func (p *Postings) Read(r *image.Reader, count int, spend func(units int)) {
	p.cover(count)
	for field := r.Below(len(p.fields)+1) - 1; field >= 0; field = r.Below(len(p.fields)+1) - 1 {
		t := p.intern(field, r.Text())
		r.Require(t.documents == 0)
		all := r.Rest
		p.readOccurrences(r, t, count)
		if r.Failed {
			return
		}
		size := len(all) - len(r.Rest)
		copy(t.occurrences.Extend(p.mem, size), all)
		r.Require(r.Number() == 0)
		spend(1 + size/8)
	}
}

// readOccurrences checks all that a cursor takes on trust, and counts the documents' lengths.
func (p *Postings) readOccurrences(r *image.Reader, t *term, count int) {
	for len(r.Rest) > 0 && r.Rest[0] != 0 {
		before := len(r.Rest)
		number := r.Number()
		r.Require(before-len(r.Rest) <= binary.MaxVarintLen32)
		if number&1 != 0 {
			r.Require(uint64(t.lastDocument)+number>>1 < uint64(count) && (number > 1 || t.documents == 0))
			t.lastDocument += uint32(number >> 1)
			t.documents++
			r.Number()
		}
		r.Require(t.documents > 0)
		if !r.Failed {
			p.lengthsOf(t.lastDocument)[t.field]++
		}
	}
}
