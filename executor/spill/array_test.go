package spill

import (
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hostio"
)

type tempIn string

func (dir tempIn) Create() (hostio.TempFile, error) { return os.CreateTemp(string(dir), "") }

func TestAnArrayGivesBackWhatItWasGiven(t *testing.T) {
	arena := ctx.NewArena(1 << 30)
	defer arena.Close()
	space := NewSpace(arena.Root(), Share(tempIn(t.TempDir())), 64<<10)
	defer space.Close()
	random := rand.New(rand.NewPCG(1, 2))
	for range 2 { // the second takes the first's pages, and must not see their bytes
		array, want := space.NewArray(arena.Root(), "array"), make([]byte, 1<<20)
		for range 20_000 {
			at, writes := random.IntN(len(want)/64)*64, random.IntN(2) == 0
			found := ctx.At[byte](array.At(at, writes))
			require.Equal(t, want[at], *found)
			if writes {
				want[at] = byte(random.Uint32())
				*found = want[at]
			}
		}
		require.Less(t, arena.Root().TreeBytes(), int64(128<<10))
		array.Delete()
	}
}
