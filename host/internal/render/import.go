package render

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"text/tabwriter"
	"time"
)

// ImportReport lays out the rows of IMPORT: what it made of each file on one stream, and
// its progress and the rows that it skipped on another.
type ImportReport struct {
	// IsPreview is set if the counts are of what would be made.
	IsPreview bool

	table       *tabwriter.Writer
	remarks     io.Writer
	canErase    bool
	nextUpdate  time.Time
	midLine     bool
	isOneVertex bool     // each row of the last file is, so its count has been told
	headers     []string // of the last file, until its first sample
}

// NewImportReport starts a report. Where it cannot erase, progress comes seldom, a line at a time.
func NewImportReport(out, remarks io.Writer, canErase bool) *ImportReport {
	r := &ImportReport{table: tabwriter.NewWriter(out, 0, 0, 2, ' ', 0), remarks: remarks, canErase: canErase}
	r.nextUpdate = time.Now().Add(2 * r.interval())
	return r
}

func (r *ImportReport) interval() time.Duration {
	if r.canErase {
		return 100 * time.Millisecond
	}
	return time.Second
}

func cellText(value any) string {
	if value == nil {
		return ""
	}
	return strings.ReplaceAll(Printable(fmt.Sprint(value)), "\t", `\t`)
}

// Add takes a row: event, file, line, column and detail.
func (r *ImportReport) Add(row []any) error {
	file, line, column := cellText(row[1]), row[2], cellText(row[3])
	detail, _ := row[4].(map[string]any)
	switch row[0] {
	case "progress":
		r.showProgress(row[4].(float64))
	case "skipped":
		r.erase()
		if column != "" {
			column = " column " + column + ":"
		}
		fmt.Fprintf(r.remarks, "%s:%d: skipped:%s %s\n", file, line, column, OptionsAsFlags(cellText(row[4])))
	case "file":
		r.headers, r.isOneVertex = nil, detail["as"] == "nodes"
		fmt.Fprintf(r.table, "%s: %s\n", file, describeFile(detail, line))
	case "column":
		r.headers = append(r.headers, column)
		fmt.Fprintf(r.table, "  %s\t%s\n", column, describeColumn(column, detail))
	case "model":
		r.isOneVertex = r.isOneVertex && !strings.Contains(cellText(row[4]), "]->")
		fmt.Fprintf(r.table, "  Model: %s\n", cellText(row[4]))
	case "vertex":
		if !r.isOneVertex {
			fmt.Fprintf(r.table, "    (%s): %s, %d found\n", describeElement(detail), r.made(detail), detail["found"])
		}
	case "edge":
		fmt.Fprintf(r.table, "    [%s]: %s\n", describeElement(detail), r.made(detail))
	case "note":
		fmt.Fprintf(r.table, "  Note: %s\n", OptionsAsFlags(cellText(row[4])))
	case "sample":
		if r.headers != nil {
			fmt.Fprintf(r.table, "\n  %s\n", strings.Join(r.headers, "\t"))
		}
		r.headers = nil
		var cells []string
		for _, value := range row[4].([]any) {
			cells = append(cells, fmt.Sprintf("%.30s", cellText(value)))
		}
		fmt.Fprintf(r.table, "  %s\n", strings.Join(cells, "\t"))
	}
	return nil
}

// End leaves both streams at the start of a line.
func (r *ImportReport) End() {
	r.erase()
	_ = r.table.Flush() // the import stands, whether or not anyone reads of it
}

func (r *ImportReport) made(detail map[string]any) string {
	if r.IsPreview {
		return fmt.Sprintf("%d to make", detail["made"])
	}
	return fmt.Sprintf("%d made", detail["made"])
}

// describeElement gives the labels of a vertex or an edge of a model, and a vertex's key.
func describeElement(detail map[string]any) (text string) {
	for _, label := range detail["labels"].([]any) {
		text += ":" + cellText(label)
	}
	if column := detail["labelColumn"]; column != nil {
		text += ":$(" + cellText(column) + ")"
	}
	if column := detail["keyColumn"]; column != nil {
		text += " by " + cellText(column)
	}
	return strings.TrimSpace(text)
}

func describeFile(detail map[string]any, headerLine any) string {
	rows := detail["rows"].(int64)
	text := map[any]string{
		"nodes": Quantity(rows, "vertex", "vertices"), "edges": Quantity(rows, "edge", "edges"), "table": Quantity(rows, "row", "rows") + " of the table",
		"model": Quantity(rows, "row", "rows"),
	}[detail["as"]]
	if label := detail["label"]; label != nil {
		text += " " + cellText(label)
	}
	if skipped := detail["skipped"].(int64); skipped > 0 {
		text += ", and " + Quantity(skipped, "bad row", "bad rows")
	}
	how := []string{cellText(detail["format"]), cellText(detail["encoding"])}
	if delimiter := detail["delimiter"]; delimiter != nil {
		how = append(how, fmt.Sprintf("delimiter %q", delimiter))
	}
	if line, _ := headerLine.(int64); line > 1 {
		how = append(how, fmt.Sprintf("header on line %d", line))
	}
	return text + " (" + strings.Join(how, ", ") + ")"
}

func describeColumn(header string, detail map[string]any) string {
	var parts []string
	if role := cellText(detail["role"]); role != "property" {
		parts = append(parts, strings.Replace(role, "skip", "left out", 1))
	}
	if key := cellText(detail["key"]); key != "" {
		parts = append(parts, cellText(detail["type"]))
		if key != header {
			parts = append(parts, "as "+key)
		}
	}
	if note := detail["note"]; note != nil {
		return strings.Join(parts, ", ") + " (" + OptionsAsFlags(cellText(note)) + ")"
	}
	return strings.Join(parts, ", ")
}

func (r *ImportReport) showProgress(fraction float64) {
	if now := time.Now(); now.After(r.nextUpdate) {
		r.erase()
		r.nextUpdate, r.midLine = now.Add(r.interval()), r.canErase
		fmt.Fprintf(r.remarks, "Importing: %.0f%%", 100*fraction)
		if !r.canErase {
			fmt.Fprintln(r.remarks)
		}
	}
}

func (r *ImportReport) erase() {
	if r.midLine {
		fmt.Fprint(r.remarks, "\r\x1b[K")
	}
	r.midLine = false
}

var (
	optionPattern = regexp.MustCompile(`the option (id|key|source|target|names|decimal|dates|delimiter|headerLine|createMissing|sourceLabel|targetLabel|noQuotes|` +
		`model|sheet|encoding|format|label|labelColumn|type)\b`)
	capitalPattern = regexp.MustCompile(`[A-Z]`)
)

// OptionsAsFlags puts --header-line where a message has "the option headerLine".
func OptionsAsFlags(message string) string {
	return optionPattern.ReplaceAllStringFunc(message, func(phrase string) string {
		return "--" + strings.ToLower(capitalPattern.ReplaceAllString(strings.TrimPrefix(phrase, "the option "), "-$0"))
	})
}
