package datum

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOneEntityOutOfPlaceIsNoticedWhereverItIs(t *testing.T) {
	for n := 2; n < 12; n++ {
		entities := make([]Value, n)
		for i := range entities {
			entities[i] = Entity(KindVertex, int64(100*i), Ref(5+i))
		}
		require.True(t, AreConsecutive(entities))
		for i, right := range entities {
			for _, wrong := range []Value{Entity(KindEdge, 0, right.Ref()), Entity(KindVertex, 0, right.Ref()+1), Null} {
				entities[i] = wrong
				require.False(t, AreConsecutive(entities), "%d of %d", i, n)
			}
			entities[i] = right
		}
	}
}
