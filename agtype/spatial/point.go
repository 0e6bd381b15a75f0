// Package spatial has points in a plane, in space and on the Earth, with Neo4j's rules for them.
package spatial

import (
	"cmp"
	"math"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
)

// CRS is a coordinate reference system. The four are in the order of their SRIDs.
type CRS uint8

// The coordinate reference systems.
const (
	WGS84 CRS = iota
	WGS84In3D
	Cartesian
	CartesianIn3D
)

var systems = [...]struct {
	name string
	srid int64
}{{"wgs-84", 4326}, {"wgs-84-3d", 4979}, {"cartesian", 7203}, {"cartesian-3d", 9157}}

func (c CRS) String() string { return systems[c].name }

// SRID returns the system's number.
func (c CRS) SRID() int64 { return systems[c].srid }

// Dimensions returns 2 or 3.
func (c CRS) Dimensions() int { return 2 + int(c&1) }

// IsGeographic reports whether the coordinates are a longitude, a latitude and perhaps a height.
func (c CRS) IsGeographic() bool { return c < Cartesian }

// CRSNamed finds a system by its name in any letter case.
func CRSNamed(name string) CRS {
	for c := range systems {
		if strings.EqualFold(name, systems[c].name) {
			return CRS(c)
		}
	}
	if strings.EqualFold(name, "wgs-84-2d") {
		return WGS84
	}
	panic(invalid("there is no coordinate reference system %.40q; use cartesian, cartesian-3d, wgs-84 or wgs-84-3d", name))
}

// CRSNumbered finds a system by its SRID.
func CRSNumbered(srid int64) CRS {
	for c := range systems {
		if systems[c].srid == srid {
			return CRS(c)
		}
	}
	panic(invalid("there is no coordinate reference system with the SRID %d; use 7203, 9157, 4326 or 4979", srid))
}

// Point is a position. Its coordinates are x, y and z, or longitude, latitude and height. The last is zero in two dimensions.
type Point struct {
	CRS         CRS
	Coordinates [3]float64
}

// New checks a point's coordinates, and wraps its longitude into the range from -180 to 180.
func New(crs CRS, coordinates []float64) Point {
	if len(coordinates) != crs.Dimensions() {
		panic(invalid("a %s point has %d coordinates, not %d", crs, crs.Dimensions(), len(coordinates)))
	}
	p := Point{CRS: crs}
	copy(p.Coordinates[:], coordinates)
	x, y := &p.Coordinates[0], p.Coordinates[1]
	for _, c := range coordinates {
		if math.IsNaN(c) || math.IsInf(c, 0) {
			panic(invalid("a point's coordinates must be finite, but one is %v", c))
		}
	}
	if crs.IsGeographic() && math.Abs(y) > 90 {
		panic(invalid("a latitude must be from -90 to 90, but is %v", y))
	}
	if crs.IsGeographic() && math.Abs(*x) > 180 {
		*x = math.Mod(*x, 360)
		if math.Abs(*x) > 180 {
			*x -= math.Copysign(360, *x)
		}
	}
	for i, c := range p.Coordinates {
		if c == 0 {
			p.Coordinates[i] = 0 // not -0, so that equal points have equal bytes
		}
	}
	return p
}

// Compare orders points by their SRIDs, and then by each coordinate.
func (p Point) Compare(q Point) int {
	order := cmp.Compare(int(p.CRS), int(q.CRS))
	for i := 0; order == 0 && i < len(p.Coordinates); i++ {
		order = cmp.Compare(p.Coordinates[i], q.Coordinates[i])
	}
	return order
}

// Coordinate returns the one with a name, such as x or latitude.
func (p Point) Coordinate(name string) float64 {
	at := coordinateNamed(name)
	switch {
	case at < 0:
		panic(invalid("a point has no field %.40q; it has x, y, z, longitude, latitude, height, crs and srid", name))
	case at%3 >= p.CRS.Dimensions(), at >= longitude && !p.CRS.IsGeographic():
		panic(invalid("a %s point has no field %s", p.CRS, coordinateNames[at]))
	}
	return p.Coordinates[at%3]
}

func invalid(format string, args ...any) *fault.Error {
	return fault.New(fault.Argument, "InvalidArgumentValue", format, args...)
}
