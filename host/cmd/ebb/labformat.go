package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ebbgraph/ebb/core/lab/report"
	"github.com/ebbgraph/ebb/host/internal/render"
)

// write prints a result as text, JSON or CSV, as --format says.
func (f *labFlags) write(text string, value any, columns []string, records [][]any) error {
	out := bufio.NewWriter(os.Stdout)
	var err error
	switch f.format {
	case "json":
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(value)
	case "csv":
		err = writeRecords(out, columns, records)
	default:
		out.WriteString(text)
	}
	if err == nil {
		err = out.Flush()
	}
	if err != nil {
		return fmt.Errorf("cannot write the result: %w", err)
	}
	return nil
}

func writeRecords(out *bufio.Writer, columns []string, records [][]any) (err error) {
	csv := render.Formats[slices.IndexFunc(render.Formats, func(f render.Format) bool { return f.Name == "csv" })]
	writer := csv.Start(out, isTerminal(os.Stdout), columns)
	for _, record := range records {
		cells := make([][]byte, len(record))
		for i, value := range record {
			cells[i], err = json.Marshal(value)
			if err != nil {
				return err
			}
		}
		if err := writer.Row(cells); err != nil {
			return err
		}
	}
	return writer.End()
}

func listRecords(experiments []report.Experiment) (records [][]any) {
	for _, e := range experiments {
		records = append(records, []any{e.Name, e.Title, e.Question})
	}
	return records
}

func parameterRecords(e *report.Experiment) (records [][]any) {
	for _, p := range e.Parameters {
		records = append(records, []any{p.Name, p.Default, strings.TrimSpace(p.Label + ". " + p.Help)})
	}
	return records
}

func (s *screen) showExperiment(progress report.Progress) {
	if now := time.Now(); s.canErase && !now.Before(s.nextUpdate) {
		line := fmt.Sprintf("%2.0f%% (Ctrl-C cancels): %s", 100*progress.Fraction, progress.Doing)
		fmt.Fprintf(os.Stderr, "%s%.*s", eraseLine, terminalWidth(os.Stderr)-1, line)
		s.nextUpdate, s.progressShown = now.Add(progressInterval), true
	}
}
