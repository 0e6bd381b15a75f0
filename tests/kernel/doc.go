// Package kernel runs the tests of executor/kernel, which exist only where there is SIMD:
// compiled and relinked as the module is, under wazero.
package kernel
