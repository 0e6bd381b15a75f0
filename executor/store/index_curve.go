package store

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/spatial"
)

// AlongCurve makes an empty index of one key keep its points in the order of their codes. Other values keep their places.
func (x *Index) AlongCurve() { x.curved = true }

// IsCurved reports whether AlongCurve was called.
func (x *Index) IsCurved() bool { return x.curved }

// SeekCode returns the first entity whose key is a point with at least a code, or else some later value.
func (x *Index) SeekCode(code uint64) datum.Ref {
	return x.SeekPrefix(datum.PointPrefixes+code, Forward)
}

// CodeAt returns the code of an entity's point. For any other value it is greater than every code.
func (x *Index) CodeAt(ref datum.Ref) uint64 {
	return min(x.Prefix(ref)-datum.PointPrefixes, 1<<spatial.CodeBits)
}

func curvePrefix(point datum.Value) uint64 { return datum.PointPrefixes + point.Point().Code() }
