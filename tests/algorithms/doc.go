// Package algorithms tests the graph algorithms: against their definitions on seeded graphs, against
// LDBC's reference outputs, under roles and transactions, and for their memory and their work.
package algorithms
