// Package pgq tests property graphs as a whole: the shop sample, a real graph in
// tables, and what a view costs. Single statements are in tests/engine, and the
// comparison with PostgreSQL in tests/postgres.
package pgq
