package spatial

import (
	"strconv"
	"strings"
)

var coordinateNames = [...]string{"x", "y", "z", "longitude", "latitude", "height"}

// longitude is the place of the first geographic name.
const longitude = 3

func coordinateNamed(name string) int {
	for at, known := range coordinateNames {
		if strings.EqualFold(name, known) {
			return at
		}
	}
	return -1
}

// IsCoordinate reports whether a key, in any letter case, names a coordinate.
func IsCoordinate(key string) bool { return coordinateNamed(key) >= 0 }

// Fields gathers the parts of a point by name. The zero Fields has none.
type Fields struct {
	values [len(coordinateNames)]float64
	given  [len(coordinateNames)]bool
	crs    CRS
	hasCRS bool
}

// SetCoordinate takes a key for which IsCoordinate holds.
func (f *Fields) SetCoordinate(key string, value float64) {
	at := coordinateNamed(key)
	f.values[at], f.given[at] = value, true
}

// SetCRS fails if another system has been set.
func (f *Fields) SetCRS(crs CRS) {
	if f.hasCRS && f.crs != crs {
		panic(invalid("a point cannot be both %s and %s", f.crs, crs))
	}
	f.crs, f.hasCRS = crs, true
}

// Point makes the point. Unless a system was set, the names of the coordinates decide it.
func (f *Fields) Point() Point {
	first, crs := 0, Cartesian
	if !f.given[0] || !f.given[1] {
		first, crs = longitude, WGS84
	}
	if !f.given[first] || !f.given[first+1] {
		panic(invalid("a point needs x and y, or longitude and latitude"))
	}
	if f.hasCRS && first == longitude && !f.crs.IsGeographic() {
		panic(invalid("a %s point needs x and y, not longitude and latitude", f.crs))
	}
	coordinates, dimensions := [3]float64{f.values[first], f.values[first+1]}, 2
	const z, height = 2, longitude + 2
	switch {
	case f.given[z]:
		coordinates[2], dimensions, crs = f.values[z], 3, crs+1
	case f.given[height] && (first == longitude || f.hasCRS && f.crs == WGS84In3D):
		coordinates[2], dimensions, crs = f.values[height], 3, crs+1
	}
	if f.hasCRS {
		crs = f.crs
	}
	return New(crs, coordinates[:dimensions])
}

// Parse reads a map of a point's fields, in Cypher's spelling or JSON's, with or without point( ) around it.
// The system that is named, if any, is for a text that names none.
func Parse(text, system string) Point {
	body := strings.TrimSpace(text)
	if inner, isCall := strings.CutPrefix(body, "point("); isCall && strings.HasSuffix(inner, ")") {
		body = strings.TrimSpace(inner[:len(inner)-1])
	}
	if len(body) < 2 || body[0] != '{' || body[len(body)-1] != '}' {
		panic(notAPoint(text))
	}
	var f Fields
	for entry := range strings.SplitSeq(body[1:len(body)-1], ",") {
		const padding = " \t\r\n'\""
		key, value, _ := strings.Cut(entry, ":")
		key, value = strings.Trim(key, padding), strings.Trim(value, padding)
		if value == "null" { // APOC writes that for the height in two dimensions
			continue
		}
		if strings.EqualFold(key, "crs") {
			f.SetCRS(CRSNamed(value))
			continue
		}
		switch number, err := strconv.ParseFloat(value, 64); {
		case err == nil && strings.EqualFold(key, "srid") && number == float64(int32(number)):
			f.SetCRS(CRSNumbered(int64(number)))
		case err == nil && IsCoordinate(key):
			f.SetCoordinate(key, number)
		default:
			panic(notAPoint(text))
		}
	}
	if !f.hasCRS && system != "" {
		f.SetCRS(CRSNamed(system))
	}
	return f.Point()
}

func notAPoint(text string) error {
	return invalid("%.60q is not a point, such as {x: 1, y: 2} or {latitude: 55.6, longitude: 13}", text)
}
