//go:build wasip1

package main

import (
	"unsafe"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
)

func hashPassword(password string) (string, error) {
	var buffer [hostio.MaxPasswordBytes]byte
	length := hostImport(wire.HostHashPassword, 0, int64(copy(buffer[:], password)), unsafe.Pointer(&buffer), int32(len(buffer)))
	switch {
	case length == wire.HostUnsupported:
		return "", hostio.ErrCannotHash
	case length < 0:
		return "", refusal(wire.HostHashPassword, length)
	}
	return string(buffer[:min(int(length), len(buffer))]), nil
}
