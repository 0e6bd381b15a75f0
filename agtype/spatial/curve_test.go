package spatial

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheNextCodeInARectangleIsTheLeast(t *testing.T) {
	const side = 16
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		x, y := random.Uint64N(side), random.Uint64N(side)
		right, top := x+random.Uint64N(side-x), y+random.Uint64N(side-y)
		inside := map[uint64]bool{}
		for i := x; i <= right; i++ {
			for j := y; j <= top; j++ {
				inside[spread(i)|spread(j)<<1] = true
			}
		}
		r, want := rectangle{spread(x) | spread(y)<<1, spread(right) | spread(top)<<1}, uint64(math.MaxUint64)
		for code := uint64(side * side); code != math.MaxUint64; code-- {
			if inside[code] {
				want = code
			}
			if got := r.from(code); got != want {
				t.Fatalf("from %d in %v: want %d, got %d", code, r, want, got)
			}
		}
	}
}

func TestTheCellsAroundAPointHaveAllThatIsWithinTheDistance(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...float64) float64 { return choices[random.IntN(len(choices))] }
	for range 100_000 {
		crs := CRS(random.IntN(4))
		near := func(c, limit float64) float64 {
			c += pick(0, 1e-200, 1e-9, 1e-3, 1, 100, 1e15) * random.NormFloat64()
			if crs.IsGeographic() {
				return min(max(c, -limit), limit)
			}
			return c
		}
		p := New(crs, []float64{near(pick(0, 180, -180, 12), 180), near(pick(0, 90, -90, 60), 90), pick(0, 8e3, -6e6, -7e6)}[:crs.Dimensions()])
		c := p.Coordinates
		q := New(crs, []float64{near(c[0], 1e9), near(c[1], 90), near(c[2], 1e7)}[:crs.Dimensions()])
		cells := p.Around(Distance(p, q)).Cells()
		if code, _ := cells.From(q.Code()); code != q.Code() {
			require.Failf(t, "a point is missed", "%v is %v from %v", q, Distance(p, q), p)
		}
	}
}
