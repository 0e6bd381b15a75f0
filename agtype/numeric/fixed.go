package numeric

import (
	"math"
	"math/big"
)

// Exponentials and logarithms work in binary fixed point: an integer over two to the bits.

// bitsFor covers this many decimal digits, with room for the errors of rounding.
func bitsFor(digits int) uint { return uint(digits*10/3 + 64) }

func (c *Calculator) loadFixed(d Decimal, bits uint) *big.Int {
	x := c.load(d, d.scale())
	return c.quotient(x.Lsh(x, bits), c.tenTo(d.scale()))
}

func (c *Calculator) storeFixed(x *big.Int, bits uint, scale int) Decimal {
	return c.store(c.quotient(c.shift(x, scale), c.register().Lsh(c.tenTo(0), bits)), scale)
}

// exp halves x until Taylor's series is short, and squares the sum as often.
func (c *Calculator) exp(x *big.Int, bits uint) *big.Int {
	halvings := uint(max(x.BitLen()-int(bits), 0)) + uint(math.Sqrt(float64(bits)))
	// With these further bits, the same integer is the halved number.
	wide := bits + halvings
	sum := c.register().Lsh(c.tenTo(0), wide)
	term, product, divisor, rest := c.register().Set(sum), c.register(), c.register(), c.register()
	for n := int64(1); term.BitLen() > 1; n++ {
		term.QuoRem(product.Rsh(product.Mul(term, x), wide), divisor.SetInt64(n), rest)
		sum.Add(sum, term)
	}
	for range halvings {
		sum.Rsh(product.Mul(sum, sum), wide)
	}
	return sum.Rsh(sum, halvings)
}

// ln refines a float's estimate by Halley's method, which triples the good bits at each step.
func (c *Calculator) ln(a Decimal, bits uint) *big.Int {
	// Fixed point is coarse near zero, so a number below one is inverted.
	over, under := c.load(a, a.scale()), c.tenTo(a.scale())
	inverted := over.Cmp(under) < 0
	if inverted {
		over, under = under, over
	}
	x := c.quotient(c.register().Lsh(over, bits), under)

	const estimateBits = 32
	y := c.register().SetInt64(int64(math.Abs(a.log10()) * math.Ln10 * (1 << estimateBits)))
	y.Lsh(y, bits-estimateBits)
	for good, used := uint(estimateBits-2), c.used; good < bits; good, c.used = 3*good, used {
		power := c.exp(y, bits)
		excess := c.register().Sub(x, power)
		y.Add(y, c.quotient(excess.Lsh(excess, bits+1), power.Add(power, x)))
	}
	if inverted {
		y.Neg(y)
	}
	return y
}

// lnOfPower is b times the logarithm of a.
func (c *Calculator) lnOfPower(a, b Decimal, bits uint) *big.Int {
	if Compare(a, one) == 0 {
		return c.register().SetInt64(0)
	}
	// Unless a is one, its scale bounds how near to one it is, so a larger b takes the power out of range.
	extra := bitsFor(min(max(b.weight(), 0), a.scale()+8))
	product := c.register().Mul(c.ln(a, bits+extra), c.load(b, b.scale()))
	return c.quotient(product.Rsh(product, extra), c.tenTo(b.scale()))
}
