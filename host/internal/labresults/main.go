// Command labresults runs the experiments on bin/ebb.wasm under wazero, and rewrites
// the results in docs/lab.md. Run it from the top of a checkout, on a quiet machine.
package main

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/lab/report"
	"github.com/ebbgraph/ebb/host/internal/labtext"
	"github.com/ebbgraph/ebb/host/module"
)

const (
	pagePath = "docs/lab.md"
	// marker starts the part that is generated, which runs to the end of the page.
	marker = "<!-- What follows is written by host/internal/labresults. -->\n"
)

// excerpt is one run of an experiment, and how much of it the page shows.
type excerpt struct {
	parameter string // as name=value with spaces between, or empty
	// inFull names the measures to show for every case.
	inFull []string
	// largest shows every measure of the largest case.
	largest bool
	// withoutTimes leaves out the measures that differ from run to run.
	withoutTimes bool
}

var excerpts = map[string][]excerpt{
	"write-memory": {
		{inFull: []string{"peak_scratch"}},
		{parameter: "statement=all", inFull: []string{"peak_work", "time"}},
		{parameter: "properties=100"}, // for the published figures alone
	},
	"tuplestore": {
		{largest: true}, {parameter: "trim=on", largest: true},
		{parameter: "node=cte-scan", largest: true, withoutTimes: true},
		{parameter: "node=recursive-union trim=on", largest: true, withoutTimes: true},
		{parameter: "node=window-agg trim=on", largest: true, withoutTimes: true},
	},
	"free-or-reset": {{largest: true}},
	"planner-paths": {{largest: true}},
	"lazy-start":    {{inFull: []string{"rate", "allocations"}}},
}

func main() {
	if err := rewrite(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "labresults:", err)
		os.Exit(1)
	}
}

func rewrite(ctx context.Context) error {
	old, err := os.ReadFile(pagePath)
	if err != nil {
		return err
	}
	kept, _, found := strings.Cut(string(old), marker)
	if !found {
		return fmt.Errorf("%s has lost the line %q", pagePath, marker)
	}
	conn, err := open(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	experiments, err := conn.Experiments(ctx)
	if err != nil {
		return err
	}
	var sections string
	for _, e := range experiments {
		if excerpts[e.Name] == nil {
			continue
		}
		text, err := section(ctx, conn, &e)
		if err != nil {
			return err
		}
		sections += text
	}
	page := kept + marker + "\nMeasured on the module under wazero, on " + machine() + ".\n" + sections
	return os.WriteFile(pagePath, []byte(page), 0o644)
}

func open(ctx context.Context) (*client.Conn, error) {
	wasm, err := os.ReadFile("bin/ebb.wasm")
	if err != nil {
		return nil, fmt.Errorf("%w; run 'make module' first", err)
	}
	compiled, err := module.Compile(ctx, wasm, nil)
	if err != nil {
		return nil, err
	}
	return client.Open(compiled.Start, client.Options{})
}

func machine() string {
	described := fmt.Sprintf("%s/%s with %d cores", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has this file
	if model := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); model != nil {
		described += " (" + string(model[1]) + ")"
	}
	return described
}

func section(ctx context.Context, conn *client.Conn, e *report.Experiment) (string, error) {
	text, published := "\n### "+e.Name+"\n", slices.Clone(e.Published)
	for _, x := range excerpts[e.Name] {
		command, parameters := "ebb lab "+e.Name, map[string]string{}
		for parameter := range strings.FieldsSeq(x.parameter) {
			name, value, _ := strings.Cut(parameter, "=")
			command, parameters[name] = command+" --param "+parameter, value
		}
		fmt.Fprintln(os.Stderr, command)
		r, err := conn.RunExperiment(ctx, e.Name, parameters, nil)
		if err != nil {
			return "", err
		}
		if shown := x.tables(r); shown != "" {
			text += "\n`" + command + "`\n" + shown
		}
		for i := range published {
			if published[i].Ours == "" {
				published[i].Ours = r.Published[i].Ours
			}
		}
	}
	rows := [][]string{{"", "Published", "Ebb"}}
	for _, figure := range published {
		rows = append(rows, []string{figure.What, figure.Theirs, figure.Ours})
	}
	source := e.Source
	if e.SourceURL != "" {
		source = "[" + source + "](" + e.SourceURL + ")"
	}
	return text + markdown(rows) + "\nFrom " + source + ", on their hardware.\n" + strings.ReplaceAll(e.Caveat, ". ", ".\n") + "\n", nil
}

func (x excerpt) tables(r *report.Report) (text string) {
	var largest [][]string
	for _, m := range r.Measures {
		if x.withoutTimes && !m.Exact {
			continue
		}
		rows := labtext.Table(r, m)
		if largest == nil {
			largest = [][]string{append([]string{r.Featured().Label}, rows[0][1:]...)}
		}
		largest = append(largest, append([]string{m.Label}, rows[len(rows)-1][1:]...))
		rows[0][0] = m.Label
		if slices.Contains(x.inFull, m.Name) {
			text += markdown(slices.DeleteFunc(rows, func(row []string) bool { return strings.HasPrefix(row[0], " ") })) // without the contexts
		}
	}
	if x.largest {
		text += markdown(largest)
	}
	return text
}

func markdown(rows [][]string) string {
	text := "\n"
	for i, row := range rows {
		text += "| " + strings.Join(row, " | ") + " |\n"
		if i == 0 {
			text += strings.Repeat("| --- ", len(row)) + "|\n"
		}
	}
	return text
}
