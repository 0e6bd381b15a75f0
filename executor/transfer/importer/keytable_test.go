package importer

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/spill"
	"github.com/ebbgraph/ebb/executor/store"
)

func TestTheKeyTableAgreesWithMaps(t *testing.T) {
	arena := ctx.NewArena(1 << 30)
	defer arena.Close()
	mem := arena.Root()
	table := newKeyTable(&job{Host: Host{Run: &batch.Run{Spill: spill.NewSpace(mem, nil, 1<<30), Pause: func() {}}}, mem: mem})
	forms := []string{"%d", "%d.0", "%03d", "-%d", "a%d", "a%02d", "a0%d", "%da", "a%d0000000000", "SO-%d", "%d000000", "1.%d", "a longer stem %d"}
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		space, pairs := table.newSpace(), table.newPairSet()
		want, wantPairs := map[string]datum.Ref{}, map[[2]datum.Ref]bool{}
		for ref := range datum.Ref(3000) {
			text := fmt.Sprintf(forms[random.IntN(len(forms))], random.IntN(1+random.IntN(400)))
			id := text
			if whole, isFloat := strings.CutSuffix(text, ".0"); isFloat {
				id = whole
			}
			had, isKnown := want[id]
			want[id] = several
			if !isKnown {
				had, want[id] = store.NoRef, ref
			}
			require.Equal(t, had, space.get(keyOfText(text)), text)
			space.put(keyOfText(text), ref)

			pair := [2]datum.Ref{datum.Ref(random.IntN(40)), datum.Ref(random.IntN(40)) | pretended*datum.Ref(random.IntN(2))}
			require.Equal(t, !wantPairs[pair], pairs.add(pair[0], pair[1]))
			wantPairs[pair] = true
		}
	}
}
