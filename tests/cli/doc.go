// Package cli tests the built ebb command as its users run it.
package cli
