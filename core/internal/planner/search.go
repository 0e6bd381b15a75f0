package planner

import (
	"cmp"
	"iter"
	"slices"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hashtable"
)

// search finds the cheapest order in which to find a pattern's elements. It is
// dynamic programming over the sets found so far, a level for each size of set.
// A level keeps only its most promising paths, so large patterns plan in
// quadratic time.
type search struct {
	*pattern
	planner    *planner
	mem, paths *ctx.Context
	levels     []level
}

// path is a way to have found some elements. It is followed in memory by their elementSet.
type path struct {
	before     ctx.Ptr
	move       move
	rows, cost float64
	ordered    int32 // as in an outcome
	// references counts the level that lists it and the paths that go on from it.
	references int32
}

type level struct {
	paths ctx.Vec[ctx.Ptr]
	bySet hashtable.Table
}

func at(p ctx.Ptr) *path { return ctx.At[path](p) }

func (s *search) foundBy(p ctx.Ptr) elementSet {
	return ctx.Slice[uint64](p+ctx.Ptr(ctx.SizeOf[path]()), len(s.given))
}

// cheapestMoves searches a pattern that is given about this many rows.
func (p *planner) cheapestMoves(pat *pattern, rows float64) []move {
	const searchBudget, widest = 100_000, 256
	size := len(pat.elements)
	width := min(max(searchBudget/(size*size), 1), widest)
	s := &search{pattern: pat, planner: p, levels: make([]level, size+1), mem: p.Mem.NewChild("join search", ctx.AllocSet, ctx.SmallSizes)}
	defer s.mem.Delete()
	s.paths = s.mem.NewChild("paths", ctx.Slab, ctx.Sizes{First: 8 << 10, Max: 8 << 10, Chunk: ctx.SizeOf[path]() + 8*len(pat.given)})

	found := slices.Clone(pat.given)
	s.offer(path{rows: rows, ordered: direct}, found)
	for i := range size {
		paths := s.levels[i].paths.Items()
		slices.SortStableFunc(paths, func(a, b ctx.Ptr) int { return cmp.Compare(at(a).cost+at(a).rows, at(b).cost+at(b).rows) })
		for _, before := range paths[:min(width, len(paths))] {
			for m := range pat.moves(s.foundBy(before)) {
				copy(found, s.foundBy(before))
				after := pat.advance(m, found, outcome{rows: at(before).rows, ordered: at(before).ordered})
				s.offer(path{before: before, move: m, ordered: after.ordered, rows: after.rows, cost: at(before).cost + after.cost}, found)
			}
			p.Spend(4 * size)
		}
		for _, done := range paths {
			s.release(done)
		}
		s.levels[i].paths.Free(s.mem)
		s.levels[i].bySet.Free(s.mem)
	}
	p.PeakBytes = max(p.PeakBytes, s.mem.TreePeak())
	if s.levels[size].paths.Len() == 0 {
		panic(fault.New(fault.Syntax, "UnsupportedFeature",
			"the paths of this pattern each depend on another of them, which is not supported; find them in separate MATCH clauses").At(pat.Clause.Offset))
	}
	var moves []move
	for last := at(s.levels[size].paths.Items()[0]); last.before != 0; last = at(last.before) {
		moves = append(moves, last.move)
	}
	slices.Reverse(moves)
	return moves
}

// offer keeps a path if it is the cheapest yet to its set. Of equal ones it keeps
// the first, which follows the order written.
func (s *search) offer(candidate path, found elementSet) {
	l, hash := &s.levels[found.size()], found.hash()
	item, next := l.bySet.Next(hash, l.bySet.Start(hash))
	for item >= 0 && !slices.Equal(s.foundBy(l.paths.Items()[item]), found) {
		item, next = l.bySet.Next(hash, next)
	}
	const tolerance = 1 - 1e-9
	if item >= 0 && s.rank(&candidate) >= tolerance*s.rank(at(l.paths.Items()[item])) {
		return
	}
	kept := s.paths.Alloc(ctx.SizeOf[path]() + 8*len(found))
	s.planner.PathsMade++
	*at(kept) = candidate
	at(kept).references = 1
	copy(s.foundBy(kept), found)
	if candidate.before != 0 {
		at(candidate.before).references++
	}
	if item >= 0 {
		s.release(l.paths.Items()[item])
		l.paths.Items()[item] = kept
		return
	}
	l.bySet.Insert(s.mem, hash, l.paths.Len())
	l.paths.Append(s.mem, kept)
}

// rank orders the paths to one set. They all give the same rows, unless rows have multiplicities.
func (s *search) rank(p *path) float64 {
	const laterCost = 2 // of a row
	if s.folding == nil {
		return p.cost
	}
	return p.cost + laterCost*p.rows
}

// release drops one reference, and frees the paths that then have none.
func (s *search) release(p ctx.Ptr) {
	for p != 0 && !s.planner.KeepPaths {
		at(p).references--
		if at(p).references > 0 {
			return
		}
		before := at(p).before
		s.paths.Free(p)
		s.planner.PathsFreed++
		p = before
	}
}

// moves gives the moves worth trying. While an edge can be followed, nothing is
// scanned: that would be a cartesian product.
func (p *pattern) moves(found elementSet) iter.Seq[move] {
	return func(yield func(move) bool) {
		canFollow := false
		for i := len(p.Vertices); i < len(p.elements); i++ {
			e := &p.elements[i]
			left, right := found.has(e.left), found.has(e.right)
			if found.has(i) || !found.hasAll(e.after) {
				continue
			}
			// A search between two ends may be so much cheaper that it pays to scan for the other.
			canFollow = canFollow || (left || right) && !e.isSelective()
			if left && !yield(move{int32(i), int32(e.left)}) || right && !yield(move{int32(i), int32(e.right)}) {
				return
			}
		}
		for i := range p.elements {
			e := &p.elements[i]
			if found.has(i) || e.isPath() {
				continue
			}
			isKeyed := slices.ContainsFunc(e.equalities, func(eq equality) bool {
				// An edge with a known end is followed from there, by a Shortcut if need be.
				followed := !eq.isSeek() && e.edge != nil && (found.has(e.left) || found.has(e.right))
				return !followed && found.hasAll(eq.needs)
			})
			if (isKeyed || !canFollow) && !yield(move{int32(i), direct}) {
				return
			}
		}
	}
}
