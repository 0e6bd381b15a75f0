package fulltext

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/index/image"
)

func root(t testing.TB) *ctx.Context {
	arena := ctx.NewArena(1 << 28)
	t.Cleanup(arena.Close)
	return arena.Root()
}

func free(int) {}

func TestAnalyzers(t *testing.T) {
	mem := root(t)
	for _, c := range []struct {
		analyzer   Analyzer
		text, want string
	}{
		{standardNoStopWords, "The Nils-Erik don’t  U.S.A. e-mail, 1,000.50 x_1 ___ 'a' b2b 3.x", "the|nils|erik|don't|u.s.a|e|mail|1,000.50|x_1|a|b2b|3|x"},
		{standardNoStopWords, "STRAẞE Straße ΟΔΟΣ οδος İzmir ırmak ＡＢ１ Ёж", "strasse|strasse|οδοσ|οδοσ|izmir|ırmak|ab1|ёж"},
		{standardNoStopWords, "co\u00adop हिन्दी no\u00a0break ok👍🏽!", "coop|हिन्दी|no|break|ok|👍"},
		{standardNoStopWords, "東京タワーへgo 서울에서", "東|京|タワー|へ|go|서울에서"},
		{standardNoStopWords, strings.Repeat("x", 257), strings.Repeat("x", 255) + "|xx"},
		{standard, "It is the ebb of their tide", "ebb|tide"},
		{standardFolding, "Crème cre\u0300me Łódź Ærø Žižek Ştefan țară ÿ", "creme|creme|lodz|aero|zizek|stefan|tara|y"},
		{english, "The moon's tides were running", "moon|tide|were|run"},
		{cjk, "東京タワー、山 the Go言語", "東京|京タ|タワ|ワー|山|go|言語"},
		{whitespace, " A-b\u3000 c. ", "A-b|c."},
		{keyword, "New York", "New York"},
	} {
		var terms []string
		tokens := newTokenizer(c.analyzer, mem)
		for tokens.rest = c.text; tokens.next(); {
			terms = append(terms, strings.Clone(tokens.term))
		}
		assert.Equal(t, c.want, strings.Join(terms, "|"))
	}
}

func TestStems(t *testing.T) {
	for pair := range strings.FieldsSeq(`caresses:caress ponies:poni cats:cat feed:feed freed:freed refereed:refere plastered:plaster bled:bled
		motoring:motor sing:sing conflated:conflat sized:size hopping:hop falling:fall filing:file happy:happi sky:sky relational:relat
		rational:ration digitizer:digit hopefulness:hope electrical:electr adoption:adopt opinion:opinion replacement:replac
		probate:probat rate:rate cease:ceas controlling:control roll:roll generalizations:gener oscillators:oscil ies:i eed:eed
		toying:toi yyyed:yyi ayyyyed:ayyyi yoke:yoke syzygies:syzygi`) {
		word, want, _ := strings.Cut(pair, ":")
		assert.Equal(t, want, string(stem([]byte(word))), word)
	}
}

var fields = []string{"title", "body"}

func sample(mem *ctx.Context, analyzer Analyzer) *Postings {
	p := New(mem, analyzer, len(fields))
	for i, text := range []string{"a quick fox", "the fox is a quick fox", "", "東京 café slow"} {
		p.Add(uint32(i), []datum.Value{datum.String(mem, text), datum.String(mem, "slow "+text)}, free)
		p.Show(uint32(i), true)
	}
	return p
}

func mustBeSound(t *testing.T, p *Postings, q *Query) {
	mem := p.mem.NewChild("search", ctx.Bump, ctx.SmallSizes)
	defer mem.Delete()
	seen, s := map[uint32]bool{}, Search{Parts: []*Postings{p}, Mem: mem, Spend: free}
	s.Run(q, func(_ int, hits []Hit) {
		for _, h := range hits {
			require.False(t, seen[h.Document])
			require.True(t, h.Score >= 0 && h.Score <= math.MaxFloat32, h.Score)
			seen[h.Document] = true
		}
	})
}

func FuzzQuery(f *testing.F) {
	for _, seed := range []string{
		`fox AND (quick OR -slow)^2 NOT title:"quick fox"~2`, `+body:qu?c* fx~1 fox~0.8 *:*`, `a\:b \`, `"open`, `((a)`, `a) ^`, "東京 && !é || -", `[a TO b]`, "\\\xff*",
	} {
		f.Add(seed, uint8(len(seed)))
	}
	mem := root(f)
	var samples []*Postings
	for analyzer := range Analyzers {
		samples = append(samples, sample(mem, Analyzer(analyzer)))
	}
	f.Fuzz(func(t *testing.T, text string, analyzer uint8) {
		raised := fault.Catch(func() { mustBeSound(t, samples[int(analyzer)%len(samples)], Parse(text, fields)) })
		if raised != nil {
			require.Contains(t, []string{"InvalidFullTextQuery", "QueryTooLarge"}, raised.Code)
		}
	})
}

func FuzzImage(f *testing.F) {
	mem := root(f)
	w := &image.Writer{Part: make([]byte, 0, 1<<10), Emit: func(part []byte) { f.Add(part) }}
	sample(mem, standard).Write(w)
	w.Flush()
	f.Fuzz(func(t *testing.T, saved []byte) {
		own := mem.NewChild("postings", ctx.AllocSet, ctx.SmallSizes)
		defer own.Delete()
		p, r := New(own, standard, len(fields)), &image.Reader{Rest: append(ctx.Make[byte](own, len(saved))[:0], saved...)}
		p.Read(r, 4, free)
		if r.Failed {
			return
		}
		for document := range uint32(4) {
			p.Show(document, true)
		}
		mustBeSound(t, p, Parse(`fox "quick fox"~3 s* slaw~`, fields))
	})
}
