package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/host/internal/render"
	"github.com/ebbgraph/ebb/lexer"
)

// reportError writes FILE:LINE:COLUMN, the message, and the excerpt. An error that
// has no place of its own gets its statement's. In the shell, file is empty.
func reportError(file string, statement lexer.Statement, err error) {
	failure, ok := errors.AsType[*client.Error](err)
	if !ok {
		fmt.Fprintf(os.Stderr, "ebb: %v\n", err)
		return
	}
	detail := failure.Detail
	if file != "" {
		line, column := statement.Place(detail.Line, detail.Column)
		fmt.Fprintf(os.Stderr, "%s:%d:%d: ", render.Printable(file), line, column)
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", detail.Class, render.PrintableExcerpt(detail.Message))
	for excerptLine := range strings.Lines(render.PrintableExcerpt(detail.Excerpt)) {
		fmt.Fprintf(os.Stderr, "  %s\n", strings.TrimSuffix(excerptLine, "\n"))
	}
}
