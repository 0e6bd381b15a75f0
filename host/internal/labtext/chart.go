package labtext

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/core/lab/report"
)

const plotWidth, plotHeight, labelWidth = 64, 8, 10

// markers stand for the variants, and overlap for several at one place.
var markers, overlap = []rune("●○◆◇"), '*'

type line struct{ x, y []float64 }

// filled holds each level until the next point, so that a slow step leaves no gap.
func (l line) filled(step float64) (held line) {
	for at := range l.x {
		held = line{append(held.x, l.x[at]), append(held.y, l.y[at])}
		for x := l.x[at] + step; at+1 < len(l.x) && x < l.x[at+1]; x += step {
			held = line{append(held.x, x), append(held.y, l.y[at])}
		}
	}
	return held
}

func (p *page) charts(r *report.Report) {
	for _, m := range r.Measures {
		switch {
		case !m.Headline:
		case r.Axis != "" && len(r.Cases) > 1:
			p.againstSize(r, m)
		default:
			p.bars(r, m)
		}
	}
	p.overTime(r)
}

func (p *page) againstSize(r *report.Report, m report.Measure) {
	lines := make([]line, len(r.Variants))
	for _, c := range r.Cases {
		x := float64(c.X)
		if r.LogAxis {
			x = math.Log2(x)
		}
		for i, outcome := range c.Outcomes {
			if f := outcome.Find(m.Name, ""); f != nil {
				lines[i] = line{append(lines[i].x, x), append(lines[i].y, f.Median)}
			}
		}
	}
	p.plot(m.Label+", against "+r.Axis, r, lines, m.Unit, r.Cases[0].Label, r.Featured().Label)
}

func (p *page) overTime(r *report.Report) {
	featured, longest := r.Featured(), 0.0
	lines := make([]line, len(r.Variants))
	for i, outcome := range featured.Outcomes {
		lines[i].x = outcome.CurveMs
		for at, bytes := range outcome.CurveBytes {
			lines[i].y, longest = append(lines[i].y, float64(bytes)), max(longest, outcome.CurveMs[at])
		}
	}
	for i := range lines {
		lines[i] = lines[i].filled(longest / plotWidth)
	}
	p.plot("Working memory over time, "+featured.Label, r, lines, report.Bytes, "0", report.Format(longest, report.Milliseconds))
}

// plot draws nothing if the lines have no extent.
func (p *page) plot(title string, r *report.Report, lines []line, unit, firstLabel, lastLabel string) {
	left, right, top := math.Inf(1), math.Inf(-1), 0.0
	for _, l := range lines {
		if len(l.x) > 0 {
			left, right, top = min(left, l.x[0]), max(right, l.x[len(l.x)-1]), max(top, slices.Max(l.y))
		}
	}
	if left >= right || top == 0 {
		return
	}
	width := min(p.width-labelWidth-3, plotWidth)
	grid := make([][]rune, plotHeight+1)
	for row := range grid {
		grid[row] = []rune(strings.Repeat(" ", width))
	}
	var legend []string
	for i, l := range lines {
		marker := markers[i%len(markers)]
		legend = append(legend, string(marker)+" "+r.Variants[i].Name)
		for at := range l.x {
			place := &grid[plotHeight-int(math.Round(l.y[at]/top*plotHeight))][int(math.Round((l.x[at]-left)/(right-left)*float64(width-1)))]
			if *place == ' ' || *place == marker {
				*place = marker
			} else {
				*place = overlap
			}
		}
	}
	p.heading(title)
	for row, cells := range grid {
		label, axis := "", "│"
		if row%(plotHeight/2) == 0 {
			label, axis = report.Format(top*float64(plotHeight-row)/plotHeight, unit), "┤"
		}
		fmt.Fprintf(p, "%*s %s%s\n", labelWidth, label, axis, strings.TrimRight(string(cells), " "))
	}
	indent := strings.Repeat(" ", labelWidth+1)
	fmt.Fprintf(p, "%s└%s\n%[1]s %[3]s%*s\n", indent, strings.Repeat("─", width), firstLabel, max(width-len(firstLabel), 0), lastLabel)
	fmt.Fprintf(p, "%s %s  %c several\n", indent, strings.Join(legend, "  "), overlap)
}

func (p *page) bars(r *report.Report, m report.Measure) {
	top := 0.0
	for _, c := range r.Cases {
		for _, outcome := range c.Outcomes {
			if f := outcome.Find(m.Name, ""); f != nil {
				top = max(top, f.Median)
			}
		}
	}
	if top == 0 {
		return
	}
	var rows [][]string
	for _, c := range r.Cases {
		label := c.Label
		for _, outcome := range c.Outcomes {
			drawn := "failed"
			if f := outcome.Find(m.Name, ""); f != nil {
				drawn = bar(f.Median/top*float64(p.width)/4) + " " + report.Format(f.Median, m.Unit)
			}
			rows, label = append(rows, []string{label, outcome.Variant, drawn}), ""
		}
	}
	p.heading(m.Label + ", side by side")
	p.columns(rows)
}

// bar rounds up to an eighth of a character, so that only zero gives an empty bar.
func bar(length float64) string {
	eighths := int(math.Ceil(8 * length))
	return strings.Repeat("█", eighths/8) + strings.TrimSpace(string([]rune(" ▏▎▍▌▋▊▉")[eighths%8]))
}
