package path

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/access"
)

// refSet is a set of vertices or edges. Its bits are in pages that are made on first use, so that
// a small search in a large graph takes little memory, and a large one stays in the cache.
type refSet struct {
	directory ctx.Vec[ctx.Ptr]
	pages     []ctx.Ptr // directory's items
}

const (
	pageShift = 12
	pageBytes = 1 << pageShift / 8
)

func (s *refSet) has(ref datum.Ref) bool {
	number := int(ref >> pageShift)
	return number < len(s.pages) && s.pages[number] != 0 && *word(s.pages[number], ref)&(1<<(ref&63)) != 0
}

func word(page ctx.Ptr, ref datum.Ref) *uint64 {
	return ctx.At[uint64](page + ctx.Ptr(ref>>3&(pageBytes-8)))
}

func (s *refSet) add(mem *ctx.Context, ref datum.Ref) {
	number := int(ref >> pageShift)
	if number >= len(s.pages) || s.pages[number] == 0 {
		s.addPage(mem, number)
	}
	*word(s.pages[number], ref) |= 1 << (ref & 63)
}

func (s *refSet) addPage(mem *ctx.Context, number int) {
	clear(s.directory.Extend(mem, max(0, number+1-len(s.pages))))
	s.pages = s.directory.Items()
	s.pages[number] = mem.AllocZero(pageBytes)
}

func (s *refSet) remove(ref datum.Ref) {
	if number := int(ref >> pageShift); number < len(s.pages) && s.pages[number] != 0 {
		*word(s.pages[number], ref) &^= 1 << (ref & 63)
	}
}

// filter keeps, in their own room, the arcs that lead to a vertex in the set, or those that do not.
func (s *refSet) filter(arcs []access.Arc, inSet bool) []access.Arc {
	set, kept := *s, 0
	for i := range arcs {
		if set.has(arcs[i].To) == inSet {
			arcs[kept] = arcs[i]
			kept++
		}
	}
	return arcs[:kept]
}
