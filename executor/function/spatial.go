package function

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/spatial"
)

var spatialFunctions = []Def{
	{
		Name: "point", Returns: datum.TypePoint, Reads: ReadsProperties, Call: newPoint,
		Params: []Param{{Name: "fields", Type: datum.TypeMap | datum.TypeEntity | datum.TypePoint}},
		Help:   "A [point](points.md) from x, y and perhaps z, or from longitude, latitude and perhaps height, with a crs or srid or without. Null if a field is null.",
	},
	{
		Name: "point.distance", Returns: datum.TypeFloat, Lenient: true, Call: pointDistance,
		Params: []Param{{Name: "from", Type: datum.TypePoint}, {Name: "to", Type: datum.TypePoint}},
		Help:   "The distance between two points, which on the Earth is in metres. Null unless both are points of one system.",
	},
	{
		Name: "point.withinBBox", Returns: datum.TypeBool, Lenient: true, Call: pointWithinBox,
		Params: []Param{{Name: "point", Type: datum.TypePoint}, {Name: "lowerLeft", Type: datum.TypePoint}, {Name: "upperRight", Type: datum.TypePoint}},
		Help:   "Whether a point is in a box or on its edge. Null unless all three are points of one system.",
	},
}

// newPoint ignores the keys that are no fields of a point, so that an entity's properties will do.
func newPoint(env *Env, args []datum.Value) datum.Value {
	switch args[0].Kind() {
	case datum.KindPoint:
		return args[0]
	case datum.KindString:
		env.spendBytes(args[0].Len())
		return datum.Point(env.Mem, spatial.Parse(args[0].Str(), ""))
	}
	var fields spatial.Fields
	for i, entry := range propertiesOf(env, args[0]).Entries() {
		env.paceItem(i)
		key, v := entry.Key.Str(), entry.Value
		isName, isNumber := strings.EqualFold(key, "crs"), strings.EqualFold(key, "srid")
		switch {
		case !isName && !isNumber && !spatial.IsCoordinate(key):
		case v.IsNull():
			return datum.Null
		case isName:
			fields.SetCRS(spatial.CRSNamed(fieldOf("point", key, datum.TypeString, v).Str()))
		case isNumber:
			fields.SetCRS(spatial.CRSNumbered(fieldOf("point", key, datum.TypeInt, v).Int()))
		default:
			fields.SetCoordinate(key, fieldOf("point", key, datum.TypeNumber, v).AsFloat())
		}
	}
	return datum.Point(env.Mem, fields.Point())
}

func pointDistance(_ *Env, args []datum.Value) datum.Value {
	from, to := args[0].Point(), args[1].Point()
	if from.CRS != to.CRS {
		return datum.Null
	}
	return datum.Float(spatial.Distance(from, to))
}

func pointWithinBox(_ *Env, args []datum.Value) datum.Value {
	p, low, high := args[0].Point(), args[1].Point(), args[2].Point()
	if p.CRS != low.CRS || p.CRS != high.CRS {
		return datum.Null
	}
	return datum.Bool(spatial.Box{CRS: p.CRS, Low: low.Coordinates, High: high.Coordinates}.Holds(p))
}
