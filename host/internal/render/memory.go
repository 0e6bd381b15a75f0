package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/core/wire"
)

// Memory writes a finished statement's figures, one a line.
func Memory(memory wire.Memory) string {
	return fmt.Sprintf("peak scratch  %10s\npeak work     %10s\nspilled       %10s\ngraph         %10s\nlinear memory %10s\n",
		size(memory.PeakScratchBytes), size(memory.PeakWorkBytes), size(memory.SpilledBytes),
		size(memory.GraphBytes), size(memory.LinearBytes))
}

// chartPoints bounds a Chart, however many steps a statement takes.
const chartPoints = 512

// Chart gathers a statement's memory samples. The zero value is empty.
type Chart struct {
	curves []curve
	steps  int
	halved int // each point is the peak of 1<<halved steps
}

type curve struct {
	name   string
	points []int64
}

// Add records one step.
func (c *Chart) Add(sample *wire.Sample) {
	if c.steps>>c.halved == chartPoints {
		for i := range c.curves {
			c.curves[i].points = resample(c.curves[i].points, chartPoints/2)
		}
		c.halved++
	}
	for _, family := range sample.Contexts {
		c.record(family.Name, family.Bytes)
	}
	c.record("Go heap", sample.GoHeapBytes)
	if sample.SpilledBytes > 0 {
		c.record("spilled", sample.SpilledBytes)
	}
	c.steps++
}

func (c *Chart) record(name string, bytes int64) {
	i := slices.IndexFunc(c.curves, func(known curve) bool { return known.name == name })
	if i < 0 {
		i, c.curves = len(c.curves), append(c.curves, curve{name: name})
	}
	points, at := c.curves[i].points, c.steps>>c.halved
	for len(points) <= at {
		points = append(points, 0)
	}
	points[at] = max(points[at], bytes)
	c.curves[i].points = points
}

// Draw gives a line for each family of contexts, from the first step to the last,
// each scaled to its own peak.
func (c *Chart) Draw(width int) string {
	const labelsWidth = 28
	levels := []rune(" ▁▂▃▄▅▆▇█")
	var drawn strings.Builder
	for _, curve := range c.curves {
		peak := slices.Max(curve.points)
		fmt.Fprintf(&drawn, "%-13s ", curve.name)
		for _, bytes := range resample(curve.points, min(max(width-labelsWidth, 8), 64)) {
			// Round up, so that only zero is drawn blank.
			drawn.WriteRune(levels[(bytes*8+max(peak, 1)-1)/max(peak, 1)])
		}
		fmt.Fprintf(&drawn, " %10s\n", size(peak))
	}
	return drawn.String()
}

// resample stretches or shrinks points to count, and loses no peak.
func resample(points []int64, count int) []int64 {
	fitted := make([]int64, count)
	for i := range fitted {
		from := i * len(points) / count
		fitted[i] = slices.Max(points[from:max((i+1)*len(points)/count, from+1)])
	}
	return fitted
}
