package algorithm

import (
	"math"

	"github.com/ebbgraph/ebb/executor/algorithm/kernel"
)

// percentiles are in thousandths.
var percentiles = [...]struct {
	name string
	at   int
}{
	{"min", 0}, {"p1", 10}, {"p5", 50}, {"p10", 100}, {"p25", 250}, {"p50", 500}, {"p75", 750},
	{"p90", 900}, {"p95", 950}, {"p99", 990}, {"p999", 999}, {"p100", 1000}, {"max", 1000},
}

// distribution puts the mean and the percentiles of some numbers in a column of the summary, if that is read.
func (c *call) distribution(column string, numbers []float64, areIntegers bool) {
	c.note(column, fields{})
	if len(numbers) == 0 || !c.wants(column) {
		return
	}
	mark := c.Mem.Mark()
	keys := c.Words(len(numbers))
	for i, number := range numbers {
		keys[i] = kernel.FloatKey(number)
	}
	order := c.Order(keys)
	mean, deviation := moments(numbers)
	described := fields{"mean", mean, "stdDev", deviation}
	for _, p := range percentiles {
		number := numbers[order[max(0, (p.at*len(order)+999)/1000-1)]]
		if areIntegers {
			described = append(described, p.name, int(number))
		} else {
			described = append(described, p.name, number)
		}
	}
	c.note(column, described)
	c.Mem.Rewind(mark)
}

func moments(numbers []float64) (mean, deviation float64) {
	mean = kernel.Sum(numbers) / float64(len(numbers))
	for _, number := range numbers {
		deviation += float64((number - mean) * (number - mean))
	}
	return mean, math.Sqrt(deviation / float64(len(numbers)))
}
