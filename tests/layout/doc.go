// Package layout tests the rules for which package may import which.
package layout
