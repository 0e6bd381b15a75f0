// Package transfer tests IMPORT and EXPORT: files as people save them, bad rows, the
// schema's rules, round trips through each format, and the memory that both take.
package transfer
