// Package transactions tests transactions, savepoints and indexes against a reference
// model, and that lazy start and prepared portals save memory and change no answer.
package transactions
