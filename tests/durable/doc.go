// Package durable tests databases that are kept in a file: that reopening gives back
// what was committed, whatever befalls the writes, and that a bad file is refused and
// left alone.
//
// Sweeps that open thousands of files use the native engine, which is quicker to start.
package durable
