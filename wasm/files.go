//go:build wasip1

package main

import (
	"errors"
	"io"
	"unsafe"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
)

//go:wasmimport ebb host
//go:noescape
func hostImport(op, handle int32, offset int64, buffer unsafe.Pointer, length int32) int32

func askHost(op, handle int32, offset int64, buffer []byte) (int32, error) {
	answer := hostImport(op, handle, offset, unsafe.Pointer(unsafe.SliceData(buffer)), int32(len(buffer)))
	if answer < 0 {
		return 0, refusal(op, answer)
	}
	return answer, nil
}

func refusal(op, code int32) error {
	if code == wire.HostPending {
		return hostio.ErrPending
	}
	if code == wire.HostUnsupported {
		if op == wire.HostCreateTemp {
			return errors.New("this host offers no temporary storage")
		}
		return errors.New("this host offers no files")
	}
	var cause [1024]byte
	length := hostImport(wire.HostLastError, 0, 0, unsafe.Pointer(&cause), int32(len(cause)))
	if length <= 0 {
		return errors.New("the host gave no reason")
	}
	return errors.New(string(cause[:min(int(length), len(cause))]))
}

type hostFiles struct{}

func (hostFiles) Open(name string) (hostio.File, error) {
	handle, err := askHost(wire.HostOpen, 0, 0, []byte(name))
	if err != nil {
		return nil, err
	}
	return hostFile(handle), nil
}

func (hostFiles) Decode(file hostio.File, encoding string) (hostio.File, error) {
	handle, err := askHost(wire.HostDecode, int32(file.(hostFile)), 0, []byte(encoding))
	if err != nil {
		return nil, err
	}
	return hostFile(handle), nil
}

func (hostFiles) Create() (hostio.TempFile, error) {
	handle, err := askHost(wire.HostCreateTemp, 0, 0, nil)
	if err != nil {
		return nil, err
	}
	return hostFile(handle), nil
}

// hostFile is the host's handle for an open file.
type hostFile int32

// ReadAt asks until the buffer is full, since a host may answer with less.
func (f hostFile) ReadAt(buffer []byte, offset int64) (int, error) {
	filled := 0
	for filled < len(buffer) {
		count, err := askHost(wire.HostRead, int32(f), offset+int64(filled), buffer[filled:])
		switch {
		case err != nil:
			return filled, err
		case count == 0:
			return filled, io.EOF
		case int(count) > len(buffer)-filled:
			return filled, errors.New("the host read more than it was asked for")
		}
		filled += int(count)
	}
	return filled, nil
}

func (f hostFile) WriteAt(data []byte, offset int64) (int, error) {
	count, err := askHost(wire.HostWrite, int32(f), offset, data)
	if err == nil && int(count) != len(data) {
		return 0, errors.New("the host wrote only a part")
	}
	return int(count), err
}

func (f hostFile) Close() error {
	_, err := askHost(wire.HostClose, int32(f), 0, nil)
	return err
}
