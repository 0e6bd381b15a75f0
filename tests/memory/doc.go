// Package memory tests the engine's promise in bytes and in units of work, never in
// time: working memory does not grow with the rows, every byte is reported, and no
// look-up in a loop is quadratic.
package memory
