package spatial

import "math"

// earthRadius is in metres. It is the one that Neo4j uses.
const earthRadius = 6378140.0

const radiansPerDegree = math.Pi / 180

// Distance measures between two points of one system. On the Earth it is in metres, along a great circle at
// the points' mean height, which Pythagoras' rule then combines with the difference in height.
//
// Each product is rounded before it is added, since some processors would fuse the two and answer differently.
func Distance(p, q Point) float64 {
	a, b := p.Coordinates, q.Coordinates
	if !p.CRS.IsGeographic() {
		return math.Sqrt(square(a[0]-b[0]) + square(a[1]-b[1]) + square(a[2]-b[2]))
	}
	from, to := radians(a[1]), radians(b[1])
	across := square(math.Sin((radians(b[0]) - radians(a[0])) / 2))
	haversine := min(square(math.Sin((to-from)/2))+float64(math.Cos(from)*math.Cos(to)*across), 1)
	arc := (earthRadius + (a[2]+b[2])/2) * (2 * math.Atan2(math.Sqrt(haversine), math.Sqrt(1-haversine)))
	if p.CRS == WGS84 {
		return arc
	}
	return math.Sqrt(square(arc) + square(a[2]-b[2]))
}

func square(f float64) float64 { return float64(f * f) }

func radians(degrees float64) float64 { return float64(degrees * radiansPerDegree) }

// Box is the points of one system between two corners, edges included. On the Earth it runs east from
// its low longitude to its high one, and so crosses the 180th meridian if the first is the greater.
type Box struct {
	CRS       CRS
	Low, High [3]float64
}

// Wraps reports whether b crosses the 180th meridian.
func (b Box) Wraps() bool { return b.CRS.IsGeographic() && b.Low[0] > b.High[0] }

// Holds takes a point of b's system.
func (b Box) Holds(p Point) bool {
	for i, c := range p.Coordinates {
		isBelow, isAbove := c < b.Low[i], c > b.High[i]
		if i == 0 && b.Wraps() {
			if isBelow && isAbove {
				return false
			}
		} else if isBelow || isAbove {
			return false
		}
	}
	return true
}
