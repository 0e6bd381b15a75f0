package tuplestore

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
)

// collidingIntegers gives pairs that have one hash.
func collidingIntegers(random *rand.Rand, pairs int) (found []int64) {
	for byHash := map[uint32]int64{}; len(found) < 2*pairs; {
		i := random.Int64()
		if other, isTaken := byHash[datum.HashInt(i)]; isTaken {
			found = append(found, other, i)
		}
		byHash[datum.HashInt(i)] = i
	}
	return found
}

func TestASetKnowsEachRowThatItHasSeen(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	colliding := collidingIntegers(random, 8)
	forEachWorkMem(t, func(t *testing.T, run *batch.Run, spills bool) {
		set := NewSet(run, run.Mem, "seen", 1)
		for range 2 {
			seen := map[int64]bool{}
			for range 40_000 {
				i := random.Int64N(40_000)
				if random.IntN(500) == 0 {
					i = colliding[random.IntN(len(colliding))]
				}
				require.Equal(t, !seen[i], set.Add([]batch.Vector{{datum.Int(i)}}, 0))
				seen[i] = true
			}
			require.Equal(t, spills, set.spilled != nil)
			set.Clear()
		}
	})
}
