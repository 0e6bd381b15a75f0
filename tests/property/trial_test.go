package property

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/tests/harness"
)

var (
	firstSeed  = flag.Uint64("seed", 1, "the seed of the first trial")
	trialCount = flag.Int("trials", 0, "how many trials each test makes, if not its usual number")
)

// dice makes a trial's choices.
type dice struct{ *rand.Rand }

func (d dice) chance(percent int) bool     { return d.IntN(100) < percent }
func (d dice) between(least, most int) int { return least + d.IntN(most-least+1) }

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

// verdict is how a trial went.
type verdict struct {
	fault   string // a report, if it found one
	telling bool   // its statement succeeded and had something to do
}

// runTrials fails if any trial finds a fault, or if most could not have found one.
func runTrials(t *testing.T, reduced, full int, trial func(dice) verdict) {
	t.Parallel()
	type failure struct {
		seed   uint64
		report string
	}
	var failures []failure
	trials, telling := cmp.Or(*trialCount, harness.Size(reduced, full)), 0
	for i := range uint64(trials) {
		seed := *firstSeed + i
		v := trial(dice{rand.New(rand.NewPCG(seed, 0))})
		if v.fault != "" {
			failures = append(failures, failure{seed, v.fault})
		}
		if v.telling {
			telling++
		}
	}
	t.Logf("%d trials: %d had something to do, %d failed", trials, telling, len(failures))
	slices.SortStableFunc(failures, func(a, b failure) int { return len(a.report) - len(b.report) })
	for _, f := range failures[:min(len(failures), 6)] {
		t.Errorf("seed %d\n%.6000s", f.seed, f.report)
	}
	if trials >= 100 {
		assert.Greater(t, telling, trials/2, "most statements failed, or matched nothing")
	}
}
