// Package lab tests the shapes of the lab's results, from counts of bytes and
// allocations and never from time, and how a run starts, fails and stops.
package lab
