package hostio

import "errors"

// MaxPasswordBytes bounds a password, and so the buffer in which the module passes one.
const MaxPasswordBytes = 1024

// ErrCannotHash is the answer of a host that has no HashPassword.
var ErrCannotHash = errors.New("this host cannot hash a password: set it with the ebb command or from Go, or give its SCRAM-SHA-256 verifier in its place")
