// Package property checks the engine on generated graphs and statements. Statements
// that mix reads and writes must do the same at every batch size as when each clause
// is buffered, and patterns must match what trying every possibility finds.
//
// Each trial comes from one seed. `-seed N -trials 1` repeats a trial, and a large
// -trials hunts for faults. The shortest failures are the ones shown.
package property
