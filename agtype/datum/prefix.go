package datum

import "math"

// A sort prefix with its top bit set is a number, or null. In any other, four bits
// of rank come next, and then detailBits that depend on the kind.
const (
	topBit     = 1 << 63
	detailBits = 59
)

// PointPrefixes is the least sort prefix of a point.
const PointPrefixes = pointRank << detailBits

// SortPrefix abbreviates v, so that most of a sort's comparisons are of integers.
// A smaller prefix means an earlier value under Order; equal prefixes say nothing.
// It tells apart integers up to 2^52, and strings by their first seven bytes.
func SortPrefix(v Value) uint64 {
	var detail uint64
	switch v.Kind() {
	case KindNull:
		return math.MaxUint64
	case KindInt, KindFloat, KindNumeric:
		return topBit | sortableBits(v.AsFloat())>>1
	case KindJSONNull:
	case KindBool:
		detail = uint64(truth(v.Bool()))
	case KindVertex, KindEdge:
		detail = uint64(min(max(v.ID(), 0), 1<<detailBits-1))
	case KindList, KindPath:
		if v.Len() > 0 {
			detail = SortPrefix(v.Item(0)) >> (64 - detailBits)
		}
	case KindMap:
		detail = uint64(v.Len())
	case KindDate, KindLocalTime, KindTime, KindLocalDateTime, KindDateTime, KindDuration:
		detail = timePrefix(v)
	case KindPoint:
		detail = pointPrefix(v.Point())
	case KindString:
		for i, b := range v.Bytes()[:min(v.Len(), 8)] {
			detail |= uint64(b) << (56 - 8*uint(i))
		}
		detail >>= 64 - detailBits
	}
	return uint64(ranks[v.Kind()])<<detailBits | detail
}

// ComparablePrefixes returns the range of the sort prefixes of all that Less can compare with v.
func ComparablePrefixes(v Value) (least, most uint64) {
	if v.IsNumber() {
		return topBit, math.MaxUint64 - 1
	}
	least = uint64(ranks[v.Kind()]) << detailBits
	return least, least | (1<<detailBits - 1)
}

// sortableBits maps floats to integers in the order of Order.
func sortableBits(f float64) uint64 {
	switch {
	case f > 0:
		return math.Float64bits(f) | topBit
	case f < 0:
		return ^math.Float64bits(f)
	case f == 0:
		return topBit
	}
	return math.MaxUint64 - 2 // NaN, just before null
}
