package module

import (
	"encoding/binary"
	"errors"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
)

func (f *openFiles) openDatabase(purpose hostio.Purpose) int32 {
	if f.storage == nil {
		return wire.HostUnsupported
	}
	file, err := f.storage.OpenDatabase(purpose)
	switch {
	case err != nil:
		return f.fail(err)
	case file == nil:
		return wire.HostUnsupported
	}
	return f.admit(openFile{File: file, writer: file, database: file})
}

// serveDatabase handles the operations that only a database's file has.
func (f *openFiles) serveDatabase(op int32, file hostio.DatabaseFile, offset int64, buffer []byte) int32 {
	var err error
	switch {
	case file == nil:
		err = errors.New("the file is not a database's")
	case op == wire.HostTruncate:
		err = file.Truncate(offset)
	case op == wire.HostSync:
		err = file.Sync()
	default:
		var size int64
		size, err = file.Size()
		copy(buffer, binary.LittleEndian.AppendUint64(nil, uint64(size)))
	}
	switch {
	case errors.Is(err, hostio.ErrPending):
		return wire.HostPending
	case err != nil:
		return f.fail(err)
	}
	return 0
}
