package semantic

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/index/fulltext"
	"github.com/ebbgraph/ebb/executor/index/image"
)

// texts is the structure of a full-text index.
type texts struct {
	x        *Index
	postings *fulltext.Postings
}

func newTexts(x *Index) *texts { return &texts{x, fulltext.New(x.entryMem, x.Analyzer, len(x.Keys))} }

func (t *texts) add(number uint32, values []datum.Value, _ *ctx.Context, spend func(units int)) {
	t.postings.Add(number, values, spend)
}

func (t *texts) show(number uint32, isShown bool) { t.postings.Show(number, isShown) }

func (t *texts) write(w *image.Writer) { t.postings.Write(w) }

func (t *texts) read(r *image.Reader, _ *ctx.Context, spend func(units int)) {
	t.postings.Read(r, t.x.entries.Len(), spend)
}

// search scores as if the entities that the role can see were all that there are.
func (t *texts) search(s *search) {
	query := fulltext.Parse(s.query.Str(), s.Keys)
	run := fulltext.Search{Parts: []*fulltext.Postings{t.visible(s)}, Mem: s.mem, Spend: s.spend}
	var pending ctx.Vec[datum.Ref]
	if s.pending > 0 {
		mem := s.mem.NewChild("pending texts", ctx.AllocSet, ctx.SmallSizes)
		defer mem.Delete()
		part := fulltext.New(mem, s.Analyzer, len(s.Keys))
		s.eachVisiblePending(func(ref datum.Ref) {
			number := uint32(pending.Len())
			pending.Append(mem, ref)
			part.Add(number, s.values, s.spend)
			part.Show(number, true)
		})
		run.Parts = append(run.Parts, part)
	}
	run.Run(query, func(part int, hits []fulltext.Hit) {
		entries := s.entries.Items()
		for _, hit := range hits {
			var ref datum.Ref
			if part == 0 {
				ref = entries[hit.Document].ref
			} else {
				ref = pending.Items()[hit.Document]
			}
			if s.isAmong(ref) {
				s.found(ref, hit.Score)
			}
		}
	})
}

func (t *texts) visible(s *search) *fulltext.Postings {
	if s.Hide == nil {
		return t.postings
	}
	view := t.postings.AllHidden(s.mem)
	visible := s.newSieve(func(_ datum.Ref, number uint32) { view.Show(number, true) })
	for number, e := range s.entries.Items() {
		if e.isShown {
			visible.add(e.ref, uint32(number))
		}
		s.spend(1)
	}
	visible.flush()
	return view
}
