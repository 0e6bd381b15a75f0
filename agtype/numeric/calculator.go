package numeric

import (
	"math/big"
	"slices"
	"sync"
)

// Calculator holds the temporaries of arithmetic, so that it leaves no garbage.
// A result may view an operand or the calculator: copy it before the next use.
type Calculator struct {
	registers []*big.Int
	used      int
	digits    []byte
	text      []byte
}

var calculators = sync.Pool{New: func() any { return new(Calculator) }}

// Acquire takes a calculator from the pool. If an error skips Release, the collector frees it.
func Acquire() *Calculator { return calculators.Get().(*Calculator) }

// Release gives c back.
func (c *Calculator) Release() {
	c.used = 0
	calculators.Put(c)
}

// register returns a temporary integer, whose value is undefined. math/big allocates when a product or
// quotient overwrites its operand, so each gets a register of its own.
func (c *Calculator) register() *big.Int {
	if c.used == len(c.registers) {
		c.registers = append(c.registers, new(big.Int))
	}
	c.used++
	return c.registers[c.used-1]
}

// chunkDigits is how many digits are converted at once.
const chunkDigits = 18

var powersOfTen = func() (powers [chunkDigits + 1]*big.Int) {
	for i, power := 0, uint64(1); i < len(powers); i, power = i+1, power*10 {
		powers[i] = new(big.Int).SetUint64(power)
	}
	return powers
}()

// load returns d times ten to the scale, which is no less than d's own.
func (c *Calculator) load(d Decimal, scale int) *big.Int {
	x, shifted, low := c.register().SetInt64(0), c.register(), c.register()
	chunk, n := int64(0), 0
	for i, digit := range d {
		if digit >= '0' {
			chunk = chunk*10 + int64(digit-'0')
			n++
		}
		if n == chunkDigits || i == len(d)-1 {
			x.Add(shifted.Mul(x, powersOfTen[n]), low.SetInt64(chunk))
			chunk, n = 0, 0
		}
	}
	if d[0] == '-' {
		x.Neg(x)
	}
	return c.shift(x, scale-d.scale())
}

// shift returns x times ten to the n, for n of zero or more.
func (c *Calculator) shift(x *big.Int, n int) *big.Int {
	if n == 0 {
		return x
	}
	x, spare := c.register().Set(x), c.register()
	for ; n > 0; n -= chunkDigits {
		x, spare = spare.Mul(x, powersOfTen[min(n, chunkDigits)]), x
	}
	return x
}

func (c *Calculator) tenTo(n int) *big.Int { return c.shift(powersOfTen[0], n) }

// quotient rounds x / y to the nearest integer, and a half away from zero.
func (c *Calculator) quotient(x, y *big.Int) *big.Int {
	q, r := c.register().QuoRem(x, y, c.register())
	if r.Lsh(r, 1).CmpAbs(y) >= 0 {
		q.Add(q, r.SetInt64(int64(x.Sign()*y.Sign())))
	}
	return q
}

// store returns x over ten to the scale.
func (c *Calculator) store(x *big.Int, scale int) Decimal {
	rest, next, low := c.register().Abs(x), c.register(), c.register()
	c.digits = c.digits[:0]
	for rest.Sign() != 0 {
		next.QuoRem(rest, powersOfTen[chunkDigits], low)
		rest, next = next, rest
		for chunk, n := low.Uint64(), 0; n < chunkDigits && (chunk > 0 || rest.Sign() != 0); chunk, n = chunk/10, n+1 {
			c.digits = append(c.digits, '0'+byte(chunk%10))
		}
	}
	slices.Reverse(c.digits)
	return c.spell(x.Sign() < 0, scale)
}

// spell places the point in c.digits, which have no leading zero. A negative scale adds zeros.
func (c *Calculator) spell(negative bool, scale int) Decimal {
	if len(c.digits) == 0 {
		negative, scale = false, max(scale, 0)
	}
	whole := len(c.digits) - scale
	if whole > MaxWholeDigits || scale > MaxScale {
		panic(overflow())
	}
	text := c.text[:0]
	if negative {
		text = append(text, '-')
	}
	for at := min(whole-1, 0); at < max(whole, len(c.digits)); at++ {
		if at == whole {
			text = append(text, '.')
		}
		if at >= 0 && at < len(c.digits) {
			text = append(text, c.digits[at])
		} else {
			text = append(text, '0')
		}
	}
	c.text = text
	return text
}
