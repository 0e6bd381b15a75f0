// Package connections tests several connections to one database: what each has to itself,
// who waits for whom, and that long work yields to the host.
package connections
