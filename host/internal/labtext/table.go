package labtext

import (
	"fmt"

	"github.com/ebbgraph/ebb/core/lab/report"
)

// Table is a header, and then a row for each case and for each of its contexts, with a column for each variant.
func Table(r *report.Report, m report.Measure) [][]string {
	header := []string{""}
	for _, variant := range r.Variants {
		header = append(header, variant.Name)
	}
	rows := [][]string{header}
	for _, c := range r.Cases {
		for _, context := range contexts(&c, m.Name) {
			row := []string{c.Label}
			if context != "" {
				row[0] = "  in " + context
			}
			for _, outcome := range c.Outcomes {
				row = append(row, cell(outcome.Find(m.Name, context), m.Unit))
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// contexts lists the total, and then each context. Every outcome that has figures has the same ones.
func contexts(c *report.Case, measure string) (names []string) {
	for _, outcome := range c.Outcomes {
		for _, f := range outcome.Figures {
			if f.Measure == measure {
				names = append(names, f.Context)
			}
		}
		if names != nil {
			return names
		}
	}
	return []string{""}
}

func cell(f *report.Figure, unit string) string {
	if f == nil {
		return "failed"
	}
	text := report.Format(f.Median, unit)
	if f.CV > 0 {
		text += fmt.Sprintf(" ±%.0f%%", 100*f.CV)
	}
	if f.Verdict != "" && f.Context == "" {
		text += " (" + f.Verdict + ")"
	}
	return text
}

// Columns names the cells of Records.
var Columns = []string{"experiment", "case", "x", "variant", "measure", "context", "unit", "median", "cv", "ratio", "within_noise", "failure"}

// Records gives a record for each figure, and one for each failure. What does not apply is nil.
func Records(r *report.Report) (records [][]any) {
	units := map[string]string{}
	for _, m := range r.Measures {
		units[m.Name] = m.Unit
	}
	for _, c := range r.Cases {
		for _, o := range c.Outcomes {
			if o.Failure != "" {
				records = append(records, []any{r.Experiment, c.Label, orNil(c.X), o.Variant, nil, nil, nil, nil, nil, nil, nil, o.Failure})
			}
			for _, f := range o.Figures {
				records = append(records, []any{
					r.Experiment, c.Label, orNil(c.X), o.Variant, f.Measure, orNil(f.Context), units[f.Measure], f.Median, f.CV, orNil(f.Ratio), f.WithinNoise, nil,
				})
			}
		}
	}
	return records
}

func orNil[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}
