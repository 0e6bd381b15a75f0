package spatial

import "math"

// A point index keeps points in Z-order: x and y each fall in a numbered cell, and a point's code has the bits of
// those two numbers in turn, after its system. Points that are near each other so mostly have codes that are too.
const (
	cellBits = 28
	// CodeBits is the size of a code.
	CodeBits = 2 + 2*cellBits

	xBits = 0x55555555555555
	yBits = xBits << 1
)

// Code returns a point's place along the curve. It takes no account of z.
func (p Point) Code() uint64 { return p.CRS.code(p.Coordinates[0], p.Coordinates[1]) }

func (c CRS) code(x, y float64) uint64 {
	return uint64(c)<<(2*cellBits) | spread(c.cell(x)) | spread(c.cell(y))<<1
}

// cell never gives a smaller number for a greater coordinate. On the Earth a cell is 15 cm across at most. A plane has no
// bounds, so there it is a short float: its cells are a millionth of their distance from the axis, from 2^-20 to 2^44.
func (c CRS) cell(coordinate float64) uint64 {
	const half = 1 << (cellBits - 1)
	if c.IsGeographic() {
		return uint64(min(max(half+coordinate*(half/180.0), 0), 2*half-1))
	}
	const exponentBits, smallest = 6, 0x1p-20
	size := min((math.Float64bits(max(math.Abs(coordinate), smallest))-math.Float64bits(smallest))>>(52+exponentBits+1-cellBits), half-1)
	if coordinate < 0 {
		return half - 1 - size
	}
	return half + size
}

// spread puts a zero before each bit.
func spread(n uint64) uint64 {
	n = (n | n<<16) & 0x0000FFFF0000FFFF
	n = (n | n<<8) & 0x00FF00FF00FF00FF
	n = (n | n<<4) & 0x0F0F0F0F0F0F0F0F
	n = (n | n<<2) & 0x3333333333333333
	return (n | n<<1) & 0x5555555555555555
}

// Cells is the codes of one or two rectangles of cells. The zero Cells has none.
type Cells struct {
	count      int
	rectangles [2]rectangle
}

// rectangle has the codes of its two corners.
type rectangle struct{ low, high uint64 }

// Cells returns those that a box touches.
func (b Box) Cells() (c Cells) {
	add := func(west, east float64) {
		if west <= east && b.Low[1] <= b.High[1] {
			c.rectangles[c.count] = rectangle{b.CRS.code(west, b.Low[1]), b.CRS.code(east, b.High[1])}
			c.count++
		}
	}
	if b.Wraps() {
		add(-180, b.High[0])
		add(b.Low[0], 180)
	} else {
		add(b.Low[0], b.High[0])
	}
	return c
}

// From returns the first of c's codes that is not less than one given.
func (c *Cells) From(code uint64) (first uint64, found bool) {
	first = math.MaxUint64
	for _, r := range c.rectangles[:c.count] {
		first = min(first, r.from(code))
	}
	return first, first != math.MaxUint64
}

// from is Tropf and Herzog's BIGMIN. It halves the rectangle at each bit, and remembers the last upper half that it passed by.
func (r rectangle) from(code uint64) uint64 {
	next := uint64(math.MaxUint64)
	switch {
	case code <= r.low:
		return r.low
	case code > r.high:
		return next
	case code&xBits >= r.low&xBits && code&xBits <= r.high&xBits && code&yBits >= r.low&yBits && code&yBits <= r.high&yBits:
		return code
	}
	for bit, lower := uint64(1)<<(2*cellBits-1), uint64(yBits); bit > 0; bit, lower = bit>>1, lower>>1 {
		// lower has this bit, and those of the same axis below it.
		switch isUp, lowIsUp, highIsUp := code&bit != 0, r.low&bit != 0, r.high&bit != 0; {
		case !isUp && lowIsUp:
			return r.low
		case isUp && !highIsUp:
			return next
		case lowIsUp == highIsUp:
		case isUp:
			r.low = r.low&^lower | bit
		default:
			next, r.high = r.low&^lower|bit, (r.high|lower)&^bit
		}
	}
	return next
}

// Around returns a box that has, whatever their z, all the points within a distance of p, and allows for rounding.
func (p Point) Around(distance float64) Box {
	const slack = 1 + 1e-6
	x, y := p.Coordinates[0], p.Coordinates[1]
	if !p.CRS.IsGeographic() {
		reach := distance*slack + 1e-150 // a smaller difference has no square
		return Box{p.CRS, [3]float64{x - reach, y - reach}, [3]float64{x + reach, y + reach}}
	}
	radius := earthRadius
	if p.CRS == WGS84In3D { // the other point may be lower, where an arc is shorter
		radius = max(radius+p.Coordinates[2]-distance/2, math.SmallestNonzeroFloat64)
	}
	angle := distance/radius*slack + 1e-7
	reach := angle / radiansPerDegree
	box := Box{p.CRS, [3]float64{-180, y - reach}, [3]float64{180, y + reach}}
	if math.Abs(y)+reach < 90 { // no pole is within it
		across := math.Asin(min(math.Sin(angle)/math.Cos(radians(y)), 1)) / radiansPerDegree
		box.Low[0], box.High[0] = x-across, x+across
		if box.Low[0] < -180 {
			box.Low[0] += 360
		} else if box.High[0] > 180 {
			box.High[0] -= 360
		}
	}
	return box
}
