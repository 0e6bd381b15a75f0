// Package fulltext is an inverted index of numbered documents, with Lucene's query syntax and its BM25.
// Documents are only ever added. One that is hidden neither matches nor counts in any score.
package fulltext

import (
	"encoding/binary"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hashtable"
)

// Postings says where each term of each field occurs.
type Postings struct {
	mem, textMem *ctx.Context
	tokens       tokenizer

	terms  ctx.Vec[term]
	byText hashtable.Table
	// lengths counts the terms in each field of each document.
	lengths ctx.Vec[uint32]
	isShown ctx.Vec[bool]
	shown   int
	// fields sums up the documents that are shown.
	fields []fieldTotals
}

type term struct {
	text          ctx.Ptr
	length, field uint32
	// documents counts hidden ones too. The last occurrence is at lastPosition in lastDocument.
	documents, lastDocument, lastPosition uint32
	// occurrences is LEB128s. A document's first is twice the step from the document before, plus one, and then
	// a position. Each other is twice the step from the position before.
	occurrences ctx.Vec[byte]
}

func (t *term) String() string { return ctx.String(t.text, int(t.length)) }

type fieldTotals struct{ documents, terms int64 }

// New makes empty Postings, whose memory is mem, an AllocSet, and a child of it.
func New(mem *ctx.Context, analyzer Analyzer, fields int) *Postings {
	p := &Postings{mem: mem, tokens: tokenizer{Analyzer: analyzer}, fields: make([]fieldTotals, fields)}
	p.textMem = mem.NewChild("terms", ctx.Bump, ctx.Sizes{First: 1 << 10, Max: 64 << 10})
	return p
}

func hashOf(field int, text string) uint32 {
	hash := uint32(field)
	for i := range len(text) {
		hash = (hash ^ uint32(text[i])) * 0x01000193
	}
	return datum.HashInt(int64(hash))
}

// find returns nil if there is no such term.
func (p *Postings) find(field int, text string, hash uint32) *term {
	for item, at := p.byText.Next(hash, p.byText.Start(hash)); item >= 0; item, at = p.byText.Next(hash, at) {
		if t := &p.terms.Items()[item]; int(t.field) == field && t.String() == text {
			return t
		}
	}
	return nil
}

func (p *Postings) intern(field int, text string) *term {
	hash := hashOf(field, text)
	if t := p.find(field, text, hash); t != nil {
		return t
	}
	own := ctx.Make[byte](p.textMem, len(text))
	copy(own, text)
	p.terms.Reserve(p.mem, 1)
	p.byText.Insert(p.mem, hash, p.terms.Len())
	p.terms.Append(p.mem, term{text: ctx.AddressOf(own), length: uint32(len(text)), field: uint32(field)})
	return &p.terms.Items()[p.terms.Len()-1]
}

func (p *Postings) cover(documents int) {
	clear(p.lengths.Extend(p.mem, documents*len(p.fields)-p.lengths.Len()))
	clear(p.isShown.Extend(p.mem, documents-p.isShown.Len()))
}

func (p *Postings) lengthsOf(document uint32) []uint32 {
	return p.lengths.Items()[int(document)*len(p.fields):][:len(p.fields)]
}

// itemGap keeps a phrase from running on from one item of a list to the next.
const itemGap = 100

// Add adds a hidden document, whose number must be above all the others. It has a value for each
// field, of which only strings and lists of them count. After a failure, the number must not be shown.
func (p *Postings) Add(document uint32, values []datum.Value, spend func(units int)) {
	if p.tokens.buffer == nil {
		p.tokens = newTokenizer(p.tokens.Analyzer, p.mem)
	}
	p.cover(int(document) + 1)
	for field, value := range values {
		p.tokens.position = 0
		p.addText(document, field, value, spend)
		for i := 0; value.Kind() == datum.KindList && i < value.Len(); i++ {
			p.addText(document, field, value.Item(i), spend)
			p.tokens.position += itemGap
		}
	}
}

func (p *Postings) addText(document uint32, field int, text datum.Value, spend func(units int)) {
	const stride, termWork = 256, 4
	if text.Kind() != datum.KindString {
		return
	}
	count := 0
	for p.tokens.rest, p.tokens.isPaired = text.Str(), false; p.tokens.next(); {
		p.intern(field, p.tokens.term).occur(p.mem, document, p.tokens.position)
		count++
		if count%stride == 0 {
			spend(stride * termWork)
		}
	}
	p.lengthsOf(document)[field] += uint32(count)
	spend(1 + count%stride*termWork)
}

func (t *term) occur(mem *ctx.Context, document, position uint32) {
	const most = 2 * binary.MaxVarintLen32
	before := t.occurrences.Len()
	room := t.occurrences.Extend(mem, most)[:0]
	if t.documents > 0 && t.lastDocument == document {
		room = binary.AppendUvarint(room, uint64(position-t.lastPosition)<<1)
	} else {
		room = binary.AppendUvarint(binary.AppendUvarint(room, uint64(document-t.lastDocument)<<1|1), uint64(position))
		t.documents++
	}
	t.occurrences.Truncate(before + len(room))
	t.lastDocument, t.lastPosition = document, position
}

// Show shows a document that is hidden, or hides one that is shown. It takes no memory.
func (p *Postings) Show(document uint32, isShown bool) {
	change := int64(-1)
	if isShown {
		change = 1
	}
	p.isShown.Items()[document] = isShown
	p.shown += int(change)
	for field, length := range p.lengthsOf(document) {
		p.fields[field].documents += change * int64(min(length, 1))
		p.fields[field].terms += change * int64(length)
	}
}

// AllHidden returns a view of the same documents, in which to show some for one search.
func (p *Postings) AllHidden(mem *ctx.Context) *Postings {
	view := *p
	view.isShown, view.shown, view.fields = ctx.Vec[bool]{}, 0, make([]fieldTotals, len(p.fields))
	clear(view.isShown.Extend(mem, p.isShown.Len()))
	return &view
}

// cursor goes through the documents that have a term, hidden or not.
type cursor struct {
	occurrences []byte
	// The document's positions are from start up to end. At the end of all, it is noDocument.
	document, frequency uint32
	start, end          int
}

const noDocument = ^uint32(0)

// open takes nil for a term that occurs nowhere.
func open(t *term) (c cursor) {
	if t != nil {
		c.occurrences = t.occurrences.Items()
	}
	c.advance()
	return c
}

func (c *cursor) advance() {
	bytes, at := c.occurrences, c.end
	if at == len(bytes) {
		c.document = noDocument
		return
	}
	step := uint32(0)
	for shift := 0; ; shift += 7 {
		b := bytes[at]
		at++
		step |= uint32(b&0x7F) << (shift & 31)
		if b < 0x80 {
			break
		}
	}
	c.document, c.start, c.frequency = c.document+step>>1, at, 0
	for {
		for bytes[at] >= 0x80 {
			at++
		}
		at++
		c.frequency++
		if at == len(bytes) || bytes[at]&1 != 0 {
			break
		}
	}
	c.end = at
}

// positions fills out, which has room for the frequency.
func (c *cursor) positions(out []uint32) {
	bytes := c.occurrences[c.start:c.end]
	for i := range out {
		number, size := binary.Uvarint(bytes)
		out[i], bytes = uint32(number), bytes[size:]
		if i > 0 {
			out[i] = out[i-1] + uint32(number>>1)
		}
	}
}

// countShown counts the shown documents that have a term.
func (p *Postings) countShown(t *term, spend func(units int)) (count int64) {
	if t == nil {
		return 0
	} else if p.shown == p.isShown.Len() {
		return int64(t.documents)
	}
	for c := open(t); c.document != noDocument; c.advance() {
		if p.isShown.Items()[c.document] {
			count++
		}
	}
	spend(1 + int(t.documents)/4)
	return count
}
