package main

import (
	"strings"

	"github.com/spf13/cobra"
)

// completeValues tells shells what may follow the flags that take neither any file nor free text.
func completeValues(root *cobra.Command) {
	// These fail only for a flag that the command does not have.
	choose := func(command *cobra.Command, flag, choices string) {
		_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(strings.Split(choices, ", "), cobra.ShellCompDirectiveNoFileComp))
	}
	_ = root.MarkPersistentFlagDirname("files")
	choose(root, "engine", "wasm, native")
	choose(root, "format", formatNames())
	formats := map[string]string{
		"run": formatNames(), "lab": "table, json, csv", "import": "csv, tsv, edgelist, json, jsonl, xlsx, parquet, graphml, gexf, gml",
		"export": "cypher, csv, graphml, age, neo4j",
	}
	for _, command := range root.Commands() {
		choose(command, "format", formats[command.Name()])
	}
}
