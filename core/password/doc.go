// Package password hashes and checks passwords for the hosts. The module leaves that to them, so
// that its download has no cryptography in it.
package password
