package tuplestore

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/spill"
)

// Sorter orders rows by their first columns, keeping the order of equal ones.
// Past work_mem it writes sorted runs to tapes, and merges them as it is read.
type Sorter struct {
	Usage
	run        *batch.Run
	mem, rows  *ctx.Context
	width      int
	descending []bool // for each key

	// needed is how many of the first rows will be read. If that is few, the sorter
	// keeps only rows that can still be among them; cutoff is the last of those.
	needed int
	cutoff sortEntry

	entries ctx.Vec[sortEntry]
	claim   batch.Claim
	given   int
	runs    []*spill.Tape
	onTapes int64
	merger  merger

	appending *spill.Tape // the last of runs, or nil
	writer    rowWriter
}

// sortEntry has enough of the first key to settle most comparisons without a call.
type sortEntry struct {
	prefix uint64
	tuple  Tuple
}

// AllRows is the count for a sorter that will be read to its end.
const AllRows = math.MaxInt / 4

// NewSorter makes a sorter for rows of a width, with a key for each of descending.
func NewSorter(run *batch.Run, parent *ctx.Context, name string, width int, descending []bool) *Sorter {
	return &Sorter{run: run, width: width, descending: descending, needed: AllRows, mem: parent.NewChild(name, ctx.AllocSet, ctx.SmallSizes)}
}

// KeepFirst tells an empty sorter that only so many rows will be read.
func (s *Sorter) KeepFirst(count int) { s.needed = count }

// Clear drops every row.
func (s *Sorter) Clear() {
	s.given = 0
	if s.rows == nil && len(s.runs) == 0 {
		return
	}
	s.merger.close()
	s.appending = nil
	for _, run := range s.runs {
		run.Clear()
	}
	s.forgetEntries()
	s.runs, s.onTapes = s.runs[:0], 0
}

func (s *Sorter) forgetEntries() {
	if s.rows != nil {
		s.rows.Reset()
	}
	s.entries.Free(s.mem)
	s.run.GiveUp(&s.claim)
	s.cutoff = sortEntry{}
}

// Add copies in a row of columns.
func (s *Sorter) Add(columns []batch.Vector, row int) {
	const leastSlack = 64
	prefix := s.prefix(columns[0][row])
	if s.needed == 0 || s.cutoff.tuple != 0 && (prefix > s.cutoff.prefix || prefix == s.cutoff.prefix && !s.beatsCutoff(columns, row)) {
		return
	}
	if s.entries.Len() == 0 {
		s.chooseContext()
	}
	s.entries.Append(s.mem, sortEntry{prefix, Pack(s.rows, columns, row)})
	if s.entries.Len() >= s.needed+max(s.needed, leastSlack) {
		s.prune()
	}
	// Count the array twice, since growing it or sorting it needs a second one.
	if s.run.MustSpill(&s.claim, s.rows.TreeBytes()+int64(3*s.entries.Len()*ctx.SizeOf[sortEntry]())) {
		s.writeRun()
	}
}

// chooseContext keeps the rows in a Bump, unless a top-N sort will free them one at a time.
func (s *Sorter) chooseContext() {
	kind := ctx.AllocSet
	if s.needed == AllRows {
		kind = ctx.Bump
	}
	if s.rows != nil && s.rows.Kind() != kind {
		s.rows.Delete()
		s.rows = nil
	}
	if s.rows == nil {
		s.rows = s.mem.NewChild("tuples", kind, s.run.Spill.Sizes())
	}
}

func (s *Sorter) prefix(first datum.Value) uint64 {
	if s.descending[0] {
		return ^datum.SortPrefix(first)
	}
	return datum.SortPrefix(first)
}

func (s *Sorter) beatsCutoff(columns []batch.Vector, row int) bool {
	for i, last := range s.cutoff.tuple.Values(len(s.descending)) {
		if key := columns[i][row]; key != last {
			if order := datum.Order(key, last); order != 0 {
				return order < 0 != s.descending[i]
			}
		}
	}
	return false
}

// prune drops all but the needed rows. Doing so only when they have doubled costs
// what a heap would, and keeps the sort stable.
func (s *Sorter) prune() {
	s.sortEntries()
	entries := s.entries.Items()
	for _, dropped := range entries[s.needed:] {
		s.rows.Free(ctx.Ptr(dropped.tuple))
	}
	s.entries.Truncate(s.needed)
	s.cutoff = entries[s.needed-1]
}

func (s *Sorter) writeRun() {
	s.sortEntries()
	tape := new(s.run.Spill.NewTape(s.mem))
	s.runs = append(s.runs, tape)
	for _, entry := range s.entries.Items()[:min(s.entries.Len(), s.needed)] {
		writeTuple(tape, entry.tuple, s.width)
		s.run.Spend(1)
	}
	s.seal(tape)
	s.forgetEntries()
}

func (s *Sorter) seal(run *spill.Tape) {
	run.Seal()
	s.OnDisk, s.onTapes = true, s.onTapes+run.Size()
	s.note(s.onTapes)
}

// AppendToRun is Add for rows that come in order until EndRun, which need only be merged.
func (s *Sorter) AppendToRun(columns []batch.Vector, row int) {
	if s.appending == nil {
		s.appending = new(s.run.Spill.NewTape(s.mem))
		s.runs = append(s.runs, s.appending)
	}
	s.writer.write(s.mem, s.appending, columns, row)
}

// EndRun must follow the last AppendToRun of each run.
func (s *Sorter) EndRun() {
	if s.appending != nil {
		s.seal(s.appending)
		s.appending = nil
	}
}

// Sort ends the adding. Next then gives the rows.
func (s *Sorter) Sort() {
	if len(s.runs) == 0 {
		s.sortEntries()
		return
	}
	if s.entries.Len() > 0 {
		s.writeRun()
	}
	fanIn := max(2, int(s.run.Spill.WorkMem())/s.run.Spill.PageSize()/2)
	for len(s.runs) > fanIn {
		s.mergePass(fanIn)
	}
	s.merger.open(s, s.runs)
}

// Next implements Source.
func (s *Sorter) Next() (tuple Tuple, lasts bool) {
	s.given++
	switch {
	case s.given > s.needed:
		return 0, false
	case len(s.runs) > 0:
		return s.merger.next(), false
	case s.given > s.entries.Len():
		return 0, false
	default:
		return s.entries.Items()[s.given-1].tuple, true
	}
}

// order compares tuples by their keys.
func (s *Sorter) order(a, b Tuple) int {
	others := b.Values(len(s.descending))
	for i, key := range a.Values(len(s.descending)) {
		if key == others[i] {
			continue
		}
		if order := datum.Order(key, others[i]); order != 0 && s.descending[i] {
			return -order
		} else if order != 0 {
			return order
		}
	}
	return 0
}
