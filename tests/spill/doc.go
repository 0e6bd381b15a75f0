// Package spill tests that memory stays bounded: statements spill past work_mem,
// results stream, freed space is reused, and long statements can be stopped.
package spill
