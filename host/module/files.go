package module

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// filesKey finds the calling instance's openFiles, since all instances share the import.
type filesKey struct{}

func provideHostImport(ctx context.Context, runtime wazero.Runtime) error {
	const i32, i64 = api.ValueTypeI32, api.ValueTypeI64
	_, err := runtime.NewHostModuleBuilder("ebb").
		NewFunctionBuilder().
		WithGoModuleFunction(api.GoModuleFunc(hostImport), []api.ValueType{i32, i32, i64, i32, i32}, []api.ValueType{i32}).
		Export("host").
		Instantiate(ctx)
	return err
}

func hostImport(ctx context.Context, caller api.Module, stack []uint64) {
	files := ctx.Value(filesKey{}).(*openFiles)
	buffer, ok := caller.Memory().Read(api.DecodeU32(stack[3]), api.DecodeU32(stack[4]))
	if !ok {
		stack[0] = api.EncodeI32(files.fail(errors.New("the buffer lies outside the module's memory")))
		return
	}
	stack[0] = api.EncodeI32(files.serve(api.DecodeI32(stack[0]), api.DecodeI32(stack[1]), int64(stack[2]), buffer))
}

// openFiles is one instance's side of the host import.
type openFiles struct {
	source    hostio.Files
	temp      hostio.Temp
	storage   hostio.Storage
	hash      func(password string) (string, error)
	handles   []openFile
	lastError string
}

type openFile struct {
	hostio.File
	writer   io.WriterAt // nil unless it is temporary, or a database's
	database hostio.DatabaseFile
}

func (f openFile) isFree() bool { return f.File == nil }

func (f *openFiles) serve(op, handle int32, offset int64, buffer []byte) int32 {
	switch op {
	case wire.HostOpen:
		return f.open(string(buffer))
	case wire.HostCreateTemp:
		return f.createTemp()
	case wire.HostOpenDatabase:
		return f.openDatabase(hostio.Purpose(handle))
	case wire.HostRead, wire.HostWrite, wire.HostClose, wire.HostSize, wire.HostTruncate, wire.HostSync, wire.HostDecode:
		if handle < 0 || int(handle) >= len(f.handles) || f.handles[handle].isFree() {
			return f.fail(errors.New("the file is not open"))
		}
		switch op {
		case wire.HostRead:
			return f.read(handle, offset, buffer)
		case wire.HostWrite:
			return f.write(handle, offset, buffer)
		case wire.HostClose:
			return f.close(handle)
		case wire.HostDecode:
			return f.decode(handle, string(buffer))
		}
		return f.serveDatabase(op, f.handles[handle].database, offset, buffer)
	case wire.HostHashPassword:
		return f.hashPassword(buffer, offset)
	case wire.HostLastError:
		// Cutting it to fit must not leave half a character.
		return int32(copy(buffer, strings.ToValidUTF8(f.lastError[:min(len(f.lastError), len(buffer))], "")))
	}
	return wire.HostUnsupported
}

func (f *openFiles) open(name string) int32 {
	if f.source == nil {
		return wire.HostUnsupported
	}
	file, err := f.source.Open(name)
	if err != nil {
		return f.fail(err)
	}
	return f.admit(openFile{File: file})
}

func (f *openFiles) decode(handle int32, encoding string) int32 {
	if f.source == nil {
		return wire.HostUnsupported
	}
	file, err := f.source.Decode(f.handles[handle].File, encoding)
	if err != nil {
		return f.fail(err)
	}
	return f.admit(openFile{File: file})
}

func (f *openFiles) hashPassword(buffer []byte, length int64) int32 {
	if f.hash == nil || length < 0 || length > int64(len(buffer)) {
		return wire.HostUnsupported
	}
	verifier, err := f.hash(string(buffer[:length]))
	clear(buffer)
	if err != nil {
		return f.fail(err)
	}
	return int32(copy(buffer, verifier))
}

func (f *openFiles) createTemp() int32 {
	if f.temp == nil {
		return wire.HostUnsupported
	}
	file, err := f.temp.Create()
	if err != nil {
		return f.fail(err)
	}
	return f.admit(openFile{File: file, writer: file})
}

func (f *openFiles) admit(file openFile) int32 {
	handle := slices.IndexFunc(f.handles, openFile.isFree)
	if handle < 0 {
		handle, f.handles = len(f.handles), append(f.handles, openFile{})
	}
	f.handles[handle] = file
	return int32(handle)
}

func (f *openFiles) read(handle int32, offset int64, buffer []byte) int32 {
	count, err := f.handles[handle].ReadAt(buffer, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return f.fail(err)
	}
	return int32(count)
}

func (f *openFiles) write(handle int32, offset int64, data []byte) int32 {
	writer := f.handles[handle].writer
	if writer == nil {
		return f.fail(errors.New("the file is not a temporary one, so it cannot be written"))
	}
	count, err := writer.WriteAt(data, offset)
	if err != nil {
		return f.fail(err)
	}
	return int32(count)
}

func (f *openFiles) close(handle int32) int32 {
	file := f.handles[handle]
	f.handles[handle] = openFile{}
	if err := file.Close(); err != nil {
		return f.fail(err)
	}
	return 0
}

func (f *openFiles) fail(cause error) int32 {
	f.lastError = cause.Error()
	return wire.HostFailed
}

func (f *openFiles) closeAll() (err error) {
	for _, file := range f.handles {
		if !file.isFree() {
			err = errors.Join(err, file.Close())
		}
	}
	f.handles = nil
	return err
}
