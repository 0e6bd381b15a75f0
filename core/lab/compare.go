package lab

import (
	"github.com/ebbgraph/ebb/core/lab/report"
	"github.com/ebbgraph/ebb/lexer"
)

var compare = experiment{
	Experiment: report.Experiment{
		Name: "compare", Title: "Your own statement", Question: "What do two sets of settings do to a statement of yours?",
		Explanation: []string{
			"Write a script that makes some data, a statement to measure, and two sets of settings. " +
				"Every run gets a new database, empty or a copy of yours, and runs the script outside the timing, so the statement may write.",
		},
		TakesDatabase: true,
		Parameters: []report.Parameter{
			{
				Name: "setup", Label: "Set-up", Help: "Any number of statements, which are not timed.", Kind: report.Script,
				Default: "UNWIND range(1, 50000) AS i\nCREATE (:Item {id: i, name: 'item ' + toString(i)})",
			},
			{
				Name: "statement", Label: "Statement", Help: "The one to measure.", Kind: report.Script,
				Default: "MATCH (n:Item)\nRETURN n.id ORDER BY n.name",
			},
			{Name: "a", Label: "Settings A", Help: "As name=value, with commas between.", Kind: report.Settings, Default: "work_mem=64MB"},
			{Name: "b", Label: "Settings B", Help: "SHOW ALL lists the settings.", Kind: report.Settings, Default: "work_mem=2MB"},
		},
	},
	design: designComparison,
}

var spilled = report.Measure{Name: "spilled", Label: "Spilled", Unit: report.Bytes, Exact: true}

// Two variants also agree when both found nothing, so the findings say how much they agreed on.
var rowsReturned = report.Measure{Name: "rows", Label: "Rows returned", Unit: report.Count, Exact: true}

func designComparison(given arguments) design {
	statements := lexer.Split(given["statement"])
	if len(statements) != 1 {
		panic(invalid("there must be one statement to measure, not %d; any others belong in the set-up", len(statements)))
	}
	return design{
		variants: []report.Variant{{Name: "A", Settings: given["a"]}, {Name: "B", Settings: given["b"]}},
		measures: []*report.Measure{&elapsed, &peakWork, &peakScratch, &spilled, &rowsReturned},
		answers:  "rows, in order, and the counts of changes",
		cases: []trialCase{{
			label: "your statement", statement: statements[0].Text, fixture: given["setup"],
			run: func(t *trial) {
				t.record(&spilled, float64(t.timeStatement(statements[0]).SpilledBytes))
				t.record(&rowsReturned, float64(t.rows))
			},
		}},
	}
}
