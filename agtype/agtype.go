// Package agtype holds the Go forms of Ebb's values. A cell of a result is one of:
//
//	null      nil
//	boolean   bool
//	integer   int64
//	float     float64
//	numeric   Numeric
//	string    string
//	temporal  Temporal
//	point     Point
//	list      []any
//	map       map[string]any
//	vertex    Vertex
//	edge      Edge
//	path      Path
//
// A result is a copy: the program may keep it, and changing it changes no graph.
//
// A parameter may be any of these but a vertex, an edge or a path. It may also be
// another Go integer or float, a slice, an array, a map with string keys, a struct (a map of
// its exported fields), a pointer to one of those, a driver.Valuer, a json.Number, a time.Time
// (a datetime) or a time.Duration.
// A []byte or a json.RawMessage is a string, or null if it is nil.
package agtype

import (
	"fmt"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/spatial"
)

// Numeric is an exact decimal number as its text, such as "-12.50", or "NaN",
// "Infinity" or "-Infinity". The digits after its point are its scale.
type Numeric string

// Temporal is a date, a time of day, both, or a duration.
type Temporal struct {
	// Type is "date", "localtime", "time", "localdatetime", "datetime" or "duration".
	Type string
	// Text is in ISO 8601, with a named zone in brackets: "2024-05-01T13:45+02:00[Europe/Paris]".
	Text string
}

// String returns the ISO text.
func (t Temporal) String() string { return t.Text }

// Point is a position in a plane, in space or on the Earth.
type Point struct {
	// SRID names the coordinate reference system: 7203 is Cartesian, 9157 is Cartesian in three
	// dimensions, 4326 is WGS-84, and 4979 is WGS-84 with a height.
	SRID int
	// In WGS-84, X is the longitude, Y the latitude and Z the height in metres. Z is zero in two dimensions.
	X, Y, Z float64
}

// Is3D reports whether p's system has a third coordinate.
func (p Point) Is3D() bool { return p.SRID == 9157 || p.SRID == 4979 }

// String returns the call of Cypher's point() that makes p.
func (p Point) String() string {
	for crs := spatial.WGS84; crs <= spatial.CartesianIn3D; crs++ {
		if crs.SRID() == int64(p.SRID) {
			return string(datum.AppendPoint(nil, spatial.Point{CRS: crs, Coordinates: [3]float64{p.X, p.Y, p.Z}}))
		}
	}
	return fmt.Sprintf("point({x: %v, y: %v, z: %v, srid: %d})", p.X, p.Y, p.Z, p.SRID)
}

// Vertex is a vertex as it was when a statement returned it.
type Vertex struct {
	ID         int64
	Labels     []string
	Properties map[string]any
}

// Edge is an edge as it was when a statement returned it.
type Edge struct {
	ID   int64
	Type string
	// StartID and EndID are the vertices that the edge leaves and enters.
	StartID, EndID int64
	Properties     map[string]any
}

// Path is a walk through a graph. Edges[i] joins Vertices[i] and Vertices[i+1],
// in either direction.
type Path struct {
	Vertices []Vertex
	Edges    []Edge
}
