package lab

import "time"

const (
	// firstCurveBudget is the work between two points, until the curve is first thinned.
	firstCurveBudget = 2000
	mostCurvePoints  = 128
)

// curve is a statement's working memory over time.
type curve struct {
	ms    []float64
	bytes []int64
	peak  int64
}

func (c *curve) clear() { *c = curve{ms: append(c.ms[:0], 0), bytes: append(c.bytes[:0], 0)} }

// add notes the end of a step, or the peak if the step set a new one. It returns true
// if it has thinned the curve, after which points should come half as often.
func (c *curve) add(at time.Duration, bytes, peak int64) (thinned bool) {
	thinned = len(c.ms) > mostCurvePoints
	if thinned {
		const half = mostCurvePoints / 2
		for i := 1; i <= half; i++ {
			c.ms[i], c.bytes[i] = c.ms[2*i], max(c.bytes[2*i-1], c.bytes[2*i])
		}
		c.ms, c.bytes = c.ms[:half+1], c.bytes[:half+1]
	}
	if peak > c.peak {
		c.peak, bytes = peak, peak
	}
	c.ms, c.bytes = append(c.ms, milliseconds(at)), append(c.bytes, bytes)
	return thinned
}
