// Package render lays out results and reports for people and programs. The engine
// has already written each cell as text.
package render

import (
	"bufio"

	"github.com/ebbgraph/ebb/core/wire"
)

// Format is a way to write results.
type Format struct {
	Name string
	// Cells is the form of cell that its Writer takes.
	Cells string
	// ForPeople is set if remarks may go between the results.
	ForPeople bool
	// Between goes between one result and the next.
	Between string

	start func(out output, columns []string) Writer
}

// Formats lists the formats, the default first.
var Formats = []Format{
	{Name: "table", Cells: wire.CellsAgtype, ForPeople: true, Between: "\n", start: startTable},
	{Name: "json", Cells: wire.CellsJSON, start: startJSON},
	{Name: "csv", Cells: wire.CellsJSON, Between: "\n", start: startCSV},
	{Name: "agtype", Cells: wire.CellsAgtype, start: startAgtype},
}

// Writer writes one result in bounded memory. It keeps none of the cells it is given.
type Writer interface {
	Row(cells [][]byte) error
	// End follows the last row of a statement that has succeeded.
	End() error
}

// Start begins a result. For a terminal, control characters are shown as escapes.
func (f Format) Start(out *bufio.Writer, terminal bool, columns []string) Writer {
	return f.start(output{out, terminal}, columns)
}

// StartPlan is Start for an EXPLAIN, which people read as plain lines.
func (f Format) StartPlan(out *bufio.Writer, terminal bool, columns []string) Writer {
	if f.ForPeople {
		return planWriter{output{out, terminal}}
	}
	return f.Start(out, terminal, columns)
}

type output struct {
	*bufio.Writer
	terminal bool
}

// text writes a user's text, with control characters escaped on a terminal.
func (o output) text(text []byte) {
	if o.terminal {
		o.WriteString(Printable(string(text)))
	} else {
		o.Write(text)
	}
}

// finish writes what ends a row, and returns the first error of any write so far.
func (o output) finish(end string) error {
	_, err := o.WriteString(end)
	return err
}

// agtypeWriter writes a row a line, with tabs between the cells and no header.
type agtypeWriter struct{ out output }

func startAgtype(out output, _ []string) Writer { return agtypeWriter{out} }

func (w agtypeWriter) Row(cells [][]byte) error {
	for i, cell := range cells {
		if i > 0 {
			w.out.WriteByte('\t')
		}
		w.out.text(cell)
	}
	return w.out.finish("\n")
}

func (agtypeWriter) End() error { return nil }
