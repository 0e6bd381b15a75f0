//go:build wasip1

// Command wasm is ebb.wasm: the engine as a WASI reactor. Its exports only carry
// bytes in and out; docs/abi.md describes them.
//
// The exports are the module's ABI.
package main

import (
	"unsafe"

	"github.com/ebbgraph/ebb/core/engine"
	"github.com/ebbgraph/ebb/core/lab"
	"github.com/ebbgraph/ebb/executor/hostio"
)

const maxRequestBytes = 256 << 20

var (
	instance = engine.New(hostio.Host{Files: hostFiles{}, Temp: hostFiles{}, Storage: hostFiles{}, HashPassword: hashPassword}, new(lab.Lab).Answer)

	// Most requests fit in standing. A larger one gets a buffer for its one call.
	standing [64 << 10]byte
	request  []byte

	// reply keeps the bytes alive while the host reads them.
	reply     []byte
	replySpan struct{ address, length uint32 }
)

// Request gives the buffer for the host to fill, or nil if the length is beyond the limit.
//
//go:wasmexport ebb_request
func Request(length uint32) unsafe.Pointer {
	switch {
	case length > maxRequestBytes:
		request = nil
	case length > uint32(len(standing)):
		request = make([]byte, length)
	default:
		request = standing[:]
	}
	return unsafe.Pointer(unsafe.SliceData(request))
}

// Call handles the request in that buffer, and gives the address of the reply's span.
//
//go:wasmexport ebb_call
func Call(length uint32) unsafe.Pointer {
	// A length that was never prepared becomes an empty request, which the engine refuses.
	var message []byte
	if int(length) <= len(request) {
		message = request[:length]
	}
	request = standing[:]

	reply = instance.Handle(message)
	replySpan.address = uint32(uintptr(unsafe.Pointer(unsafe.SliceData(reply))))
	replySpan.length = uint32(len(reply))
	return unsafe.Pointer(&replySpan)
}

func main() {}
