// Package labtext lays out the lab's experiments and reports for a terminal.
package labtext

import (
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/ebbgraph/ebb/core/lab/report"
	"github.com/ebbgraph/ebb/host/internal/render"
)

// page gathers blocks of text, with a blank line between them.
type page struct {
	strings.Builder
	width int
}

func newPage(terminalWidth int) *page { return &page{width: min(max(terminalWidth, 40), 100)} }

func (p *page) heading(text string) {
	if p.Len() > 0 {
		p.WriteByte('\n')
	}
	if text != "" {
		p.wrap("", "", text)
	}
}

// wrap writes a paragraph, with one indent for its first line and another for the rest.
func (p *page) wrap(first, rest, text string) {
	line, empty := first, true
	for word := range strings.FieldsSeq(text) {
		word = render.Printable(word)
		if !empty && runewidth.StringWidth(line+" "+word) > p.width {
			p.WriteString(line + "\n")
			line, empty = rest, true
		}
		if !empty {
			line += " "
		}
		line, empty = line+word, false
	}
	p.WriteString(line + "\n")
}

func (p *page) columns(rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], runewidth.StringWidth(cell))
		}
	}
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			line += "  " + runewidth.FillRight(cell, widths[i])
		}
		p.WriteString(strings.TrimRight(line, " ") + "\n")
	}
}

// List gives each experiment's name and question.
func List(experiments []report.Experiment) string {
	p := newPage(0)
	var rows [][]string
	for _, e := range experiments {
		rows = append(rows, []string{e.Name, e.Question})
	}
	p.columns(rows)
	return p.String() + "\nRun one with 'ebb lab NAME'. Add --describe to see its parameters.\n"
}

// Describe explains an experiment and its parameters.
func Describe(e *report.Experiment, width int) string {
	p := newPage(width)
	p.introduce(e)
	p.heading("Parameters, for --param name=value")
	for _, parameter := range e.Parameters {
		p.wrap("  ", "      ", parameter.Name+"="+parameter.Default)
		p.wrap("      ", "      ", parameter.Label+". "+parameter.Help+" "+allowed(&parameter))
	}
	p.published(e, e.Published)
	return p.String()
}

func allowed(parameter *report.Parameter) string {
	var values []string
	for _, choice := range parameter.Choices {
		values = append(values, choice.Value)
	}
	switch parameter.Kind {
	case report.Integer:
		return fmt.Sprintf("From %s to %s.", report.Number(float64(parameter.Least)), report.Number(float64(parameter.Most)))
	case report.Choice:
		return "One of " + strings.Join(values, ", ") + "."
	}
	return ""
}

func (p *page) introduce(e *report.Experiment) {
	p.heading(e.Title + ": " + e.Question)
	for _, paragraph := range e.Explanation {
		p.heading(paragraph)
	}
}

// Report gives a table for each measure, charts, the findings and the published figures.
func Report(e *report.Experiment, r *report.Report, width int) string {
	p := newPage(width)
	p.introduce(e)
	p.heading("")
	p.wrap("", "", fmt.Sprintf("Each figure is the median of %s runs after a warm-up, with ± their coefficient of variation if they differ, "+
		"and how it stands to the first variant's.", r.Parameters["runs"]))
	for _, variant := range r.Variants {
		if variant.Settings != "" {
			p.wrap("  ", "    ", variant.Name+": "+variant.Settings)
		}
	}
	for _, m := range r.Measures {
		p.heading(m.Label)
		p.columns(Table(r, m))
	}
	p.failures(r)
	p.charts(r)
	p.heading("Findings")
	for _, finding := range r.Findings {
		p.wrap("  - ", "    ", finding)
	}
	p.published(e, r.Published)
	return p.String()
}

func (p *page) failures(r *report.Report) {
	first := true
	for _, c := range r.Cases {
		for _, outcome := range c.Outcomes {
			if outcome.Failure == "" {
				continue
			}
			if first {
				p.heading("Failures")
			}
			first = false
			p.wrap("  - ", "    ", c.Label+", "+outcome.Variant+": "+outcome.Failure)
		}
	}
}

func (p *page) published(e *report.Experiment, figures []report.Published) {
	if e.Source == "" {
		return
	}
	p.heading("Published, on other hardware, in " + e.Source + " " + e.SourceURL)
	for _, figure := range figures {
		p.wrap("  ", "  ", figure.What)
		p.wrap("    theirs: ", "            ", figure.Theirs)
		ours := figure.Ours
		if ours == "" {
			ours = "see 'ebb lab " + e.Name
			for name, value := range figure.Parameters {
				ours += " --param " + name + "=" + value
			}
			ours += "'"
		}
		p.wrap("    Ebb:    ", "            ", ours)
	}
	p.heading(e.Caveat)
}
