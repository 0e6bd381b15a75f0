// Package outside uses the Go API as another module does.
package outside
