package numeric

// significantDigits is the least precision of a result that cannot be exact.
const significantDigits = 16

// inexactScale gives a result whose first digit has about this weight its
// significant digits, and no less scale than its operands.
func inexactScale(weight, operandScale int) int {
	return min(max(significantDigits-weight, operandScale), MaxScale)
}

// Add is a + b, at the larger of their scales.
func (c *Calculator) Add(a, b Decimal) Decimal { return c.sum(a, b, 1) }

// Subtract is a - b, at the larger of their scales.
func (c *Calculator) Subtract(a, b Decimal) Decimal { return c.sum(a, b, -1) }

func (c *Calculator) sum(a, b Decimal, sign int) Decimal {
	switch {
	case a.IsNaN() || b.IsNaN():
		return nan
	case !a.IsFinite() || !b.IsFinite():
		return signedInfinity(a.tier() + sign*b.tier())
	}
	scale := max(a.scale(), b.scale())
	x, y := c.load(a, scale), c.load(b, scale)
	if sign < 0 {
		y.Neg(y)
	}
	return c.store(x.Add(x, y), scale)
}

// Negate is -a.
func (c *Calculator) Negate(a Decimal) Decimal {
	if a.IsNaN() || a.Sign() <= 0 {
		return a.Abs()
	}
	c.text = append(append(c.text[:0], '-'), a...)
	return c.text
}

// Multiply is a * b, at the sum of their scales.
func (c *Calculator) Multiply(a, b Decimal) Decimal {
	switch {
	case a.IsNaN() || b.IsNaN():
		return nan
	case !a.IsFinite() || !b.IsFinite():
		return signedInfinity(a.Sign() * b.Sign())
	case a.weight()+b.weight() >= MaxWholeDigits:
		panic(overflow())
	}
	product, scale := c.register().Mul(c.load(a, a.scale()), c.load(b, b.scale())), a.scale()+b.scale()
	if scale > MaxScale {
		product, scale = c.quotient(product, c.tenTo(scale-MaxScale)), MaxScale
	}
	return c.store(product, scale)
}

// Divide is a / b, to at least sixteen significant digits.
func (c *Calculator) Divide(a, b Decimal) Decimal {
	switch {
	case a.IsNaN() || b.IsNaN(), !a.IsFinite() && !b.IsFinite():
		return nan
	case b.Sign() == 0:
		panic(divisionByZero(a, "/"))
	case !a.IsFinite():
		return signedInfinity(a.Sign() * b.Sign())
	case !b.IsFinite():
		return zero
	}
	weight, first := a.firstGroup()
	divisorWeight, divisorFirst := b.firstGroup()
	weight -= divisorWeight
	if first <= divisorFirst {
		weight -= groupDigits
	}
	scale := inexactScale(weight, max(a.scale(), b.scale()))
	return c.store(c.quotient(c.load(a, scale+b.scale()), c.load(b, b.scale())), scale)
}

// PostgreSQL keeps digits in groups of four, and that shows in the scales it chooses.
const groupDigits = 4

// firstGroup returns d's first group that is not zero, and the weight of that group's last digit.
func (d Decimal) firstGroup() (weight int, group int64) {
	first := d.weight()
	weight = first &^ (groupDigits - 1)
	return weight, d.leading(first - weight + 1)
}

// Modulo is a % b, which has the sign of a and the larger of their scales.
func (c *Calculator) Modulo(a, b Decimal) Decimal {
	switch {
	case a.IsNaN() || b.IsNaN():
		return nan
	case b.Sign() == 0:
		panic(divisionByZero(a, "%"))
	case !a.IsFinite():
		return nan
	case !b.IsFinite():
		return a
	}
	scale := max(a.scale(), b.scale())
	_, remainder := c.register().QuoRem(c.load(a, scale), c.load(b, scale), c.register())
	return c.store(remainder, scale)
}

// Round keeps this many places after the point, or drops places before it for a
// negative count. A half goes away from zero.
func (c *Calculator) Round(a Decimal, places int) Decimal {
	places = min(max(places, -MaxWholeDigits-1), MaxScale)
	switch scale := a.scale(); {
	case !a.IsFinite():
		return a
	case places >= scale:
		return c.store(c.load(a, places), places)
	default:
		return c.store(c.quotient(c.load(a, scale), c.tenTo(scale-places)), places)
	}
}

// Ceil is the least whole number that is no less than a.
func (c *Calculator) Ceil(a Decimal) Decimal { return c.wholeToward(a, 1) }

// Floor is the greatest whole number that is no more than a.
func (c *Calculator) Floor(a Decimal) Decimal { return c.wholeToward(a, -1) }

func (c *Calculator) wholeToward(a Decimal, direction int) Decimal {
	if !a.IsFinite() {
		return a
	}
	whole, rest := c.register().QuoRem(c.load(a, a.scale()), c.tenTo(a.scale()), c.register())
	if rest.Sign() == direction {
		whole.Add(whole, rest.SetInt64(int64(direction)))
	}
	return c.store(whole, 0)
}
