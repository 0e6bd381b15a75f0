package kernel

import (
	"math"
	"math/bits"

	"github.com/ebbgraph/ebb/executor/hashtable"
)

// Random is the state of a SplitMix64 generator. Any value is a seed.
type Random uint64

func (r *Random) next() uint64 {
	*r += 0x9E3779B97F4A7C15
	return hashtable.Mix(uint64(*r))
}

func (r *Random) below(n int) int {
	high, _ := bits.Mul64(r.next(), uint64(n))
	return int(high)
}

// exponential draws from the exponential distribution with a mean of one.
func (r *Random) exponential() float64 {
	return -math.Log((float64(r.next()>>12) + 0.5) / (1 << 52))
}
