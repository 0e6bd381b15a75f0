package module

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// instance is one running module, with its own memory and files.
type instance struct {
	ctx           context.Context // leads the host import to files
	module        api.Module
	memory        *reservation
	request, call api.Function
	stack         [1]uint64
	files         openFiles
	crashLog      crashLog
}

// Start makes an instance that has no database open yet. It gets clocks and
// randomness through WASI, but no folders, arguments or environment.
func (m *Compiled) Start(host hostio.Host) (client.Transport, error) {
	i := &instance{files: openFiles{source: host.Files, temp: host.Temp, storage: host.Storage, hash: host.HashPassword}}
	i.ctx = context.WithValue(context.Background(), filesKey{}, &i.files)

	// Where address space cannot be reserved, wazero grows the memory by copying.
	starting := i.ctx
	i.memory = reserve(maxPages * pageBytes)
	if i.memory != nil {
		starting = experimental.WithMemoryAllocator(starting, i.memory)
	}
	config := wazero.NewModuleConfig().
		WithName("").
		WithStartFunctions("_initialize").
		WithSysWalltime().WithSysNanotime().WithSysNanosleep().WithOsyield(runtime.Gosched).
		WithRandSource(rand.Reader).
		WithStderr(&i.crashLog)

	var err error
	i.module, err = m.runtime.InstantiateModule(starting, m.code, config)
	if err != nil {
		i.memory.Free()
		return nil, fmt.Errorf("cannot start the module: %w", i.crashLog.explain(err))
	}
	i.request, i.call = i.module.ExportedFunction(requestExport), i.module.ExportedFunction(callExport)
	return i, nil
}

// Call returns a view of the instance's memory.
func (i *instance) Call(request []byte) ([]byte, error) {
	if i.module.IsClosed() {
		return nil, errors.New("the instance has ended")
	}
	length := uint32(min(uint64(len(request)), 1<<32-1))
	address, err := i.invoke(i.request, length)
	if err != nil {
		return nil, err
	}
	if address == 0 {
		return nil, client.ErrTooLarge
	}
	memory := i.module.Memory()
	if !memory.Write(address, request) {
		return nil, errors.New("the module's request buffer lies outside its memory")
	}
	address, err = i.invoke(i.call, length)
	if err != nil {
		return nil, err
	}
	if span, ok := memory.ReadUint64Le(address); ok {
		if reply, ok := memory.Read(uint32(span), uint32(span>>32)); ok {
			return reply, nil
		}
	}
	return nil, errors.New("the module's reply lies outside its memory")
}

func (i *instance) invoke(export api.Function, argument uint32) (uint32, error) {
	i.stack[0] = api.EncodeU32(argument)
	if err := export.CallWithStack(i.ctx, i.stack[:]); err != nil {
		return 0, i.crashLog.explain(err)
	}
	return api.DecodeU32(i.stack[0]), nil
}

func (i *instance) Close() error {
	err := errors.Join(i.module.Close(i.ctx), i.files.closeAll())
	i.memory.Free()
	return err
}

// crashLog keeps the start of the module's standard error, where Go's runtime says
// why it is about to trap.
type crashLog struct{ text []byte }

func (w *crashLog) Write(p []byte) (int, error) {
	const kept = 4 << 10
	w.text = append(w.text, p[:min(len(p), kept-len(w.text))]...)
	return len(p), nil
}

func (w *crashLog) explain(trap error) error {
	if len(w.text) == 0 {
		return trap
	}
	cause, _, _ := strings.Cut(strings.TrimSpace(string(w.text)), "\n\n") // goroutine dumps follow
	return fmt.Errorf("%s: %w", cause, trap)
}
