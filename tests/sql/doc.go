// Package sql tests what PostgreSQL cannot be asked about SQL: plans, spilling, failures,
// COPY and the errors for what is missing. tests/postgres compares the answers.
package sql
