// Package limits tests bad and outsized input. Whatever goes wrong, the error is
// clear, the graph is as it was, and the next statement works.
package limits
