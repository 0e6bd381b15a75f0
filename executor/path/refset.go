package path

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/access"
)

// refSet is a set of vertices or edges. Its bits are in pages that are made on first use, so that
// a small search in a large graph takes little memory, and a large one stays in the cache.
type refSet struct{ pages ctx.Vec[ctx.Ptr] }

const pageShift = 12

type page [1 << pageShift / 64]uint64

func (s *refSet) has(ref datum.Ref) bool {
	pages := s.pages.Items()
	return int(ref>>pageShift) < len(pages) && pages[ref>>pageShift] != 0 && *word(pages[ref>>pageShift], ref)&(1<<(ref&63)) != 0
}

func word(p ctx.Ptr, ref datum.Ref) *uint64 { return &ctx.At[page](p)[ref>>6%datum.Ref(len(page{}))] }

func (s *refSet) add(mem *ctx.Context, ref datum.Ref) {
	number := int(ref >> pageShift)
	if number >= s.pages.Len() || s.pages.Items()[number] == 0 {
		s.addPage(mem, number)
	}
	*word(s.pages.Items()[number], ref) |= 1 << (ref & 63)
}

func (s *refSet) addPage(mem *ctx.Context, number int) {
	clear(s.pages.Extend(mem, max(0, number+1-s.pages.Len())))
	s.pages.Items()[number] = mem.AllocZero(ctx.SizeOf[page]())
}

func (s *refSet) remove(ref datum.Ref) {
	if pages := s.pages.Items(); int(ref>>pageShift) < len(pages) && pages[ref>>pageShift] != 0 {
		*word(pages[ref>>pageShift], ref) &^= 1 << (ref & 63)
	}
}

// without drops the arcs that lead to a vertex in the set.
func (s *refSet) without(arcs []access.Arc) []access.Arc {
	pages, kept := s.pages.Items(), 0
	for i := range arcs {
		to := arcs[i].To
		if number := int(to >> pageShift); number >= len(pages) || pages[number] == 0 || *word(pages[number], to)&(1<<(to&63)) == 0 {
			arcs[kept] = arcs[i]
			kept++
		}
	}
	return arcs[:kept]
}
