// Package module compiles ebb.wasm with wazero, and carries the protocol to its instances.
package module

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

const (
	pageBytes = 64 << 10
	// maxPages stops one short of 4 GiB, a size that wazero's 32-bit lengths cannot hold.
	maxPages = 1<<16 - 1

	requestExport = "ebb_request"
	callExport    = "ebb_call"
)

type digest = [sha256.Size]byte

// Compiled is a module as machine code. It lasts as long as the process.
type Compiled struct {
	runtime wazero.Runtime
	code    wazero.CompiledModule
}

var (
	compiling sync.Mutex
	compiled  = map[digest]*Compiled{}
)

// Compile finds wasm's machine code in this process or in the cache on disk. Failing
// that, it calls onCompile, which may be nil, and compiles.
func Compile(ctx context.Context, wasm []byte, onCompile func()) (*Compiled, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	sum := sha256.Sum256(wasm)
	compiling.Lock()
	defer compiling.Unlock()
	if known := compiled[sum]; known != nil {
		return known, nil
	}
	if onCompile == nil {
		onCompile = func() {}
	}
	module, err := compileCached(ctx, wasm, sum, sync.OnceFunc(onCompile))
	if err != nil {
		return nil, fmt.Errorf("cannot load the module: %w", err)
	}
	compiled[sum] = module
	return module, nil
}

// compileCached compiles without the cache if the cache cannot be used.
func compileCached(ctx context.Context, wasm []byte, sum digest, announce func()) (*Compiled, error) {
	for range 2 {
		entry, err := openCacheEntry(sum)
		if err != nil {
			break
		}
		if !entry.filled {
			announce()
		}
		module, err := compileWith(ctx, wasm, entry.cache)
		if err == nil || ctx.Err() != nil {
			return module, err
		}
		// An entry that was filled may be damaged, and gets a second try once it is empty.
		if entry.discard() != nil || !entry.filled {
			break
		}
	}
	announce()
	return compileWith(ctx, wasm, nil)
}

func compileWith(ctx context.Context, wasm []byte, cache wazero.CompilationCache) (*Compiled, error) {
	// WithCloseOnContextDone would make execution three times slower. Statements
	// are cancelled between steps instead.
	config := wazero.NewRuntimeConfig().WithMemoryLimitPages(maxPages).WithDebugInfoEnabled(false)
	if cache != nil {
		config = config.WithCompilationCache(cache)
	}
	module := &Compiled{runtime: wazero.NewRuntimeWithConfig(ctx, config)}
	if err := module.load(ctx, wasm); err != nil {
		return nil, errors.Join(err, module.runtime.Close(ctx))
	}
	return module, nil
}

func (m *Compiled) load(ctx context.Context, wasm []byte) (err error) {
	m.code, err = m.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)), wasm)
	if err != nil {
		return err
	}
	exports := m.code.ExportedFunctions()
	if exports[requestExport] == nil || exports[callExport] == nil || len(m.code.ExportedMemories()) == 0 {
		return fmt.Errorf("it is not ebb.wasm, which exports a memory, %s and %s", requestExport, callExport)
	}
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, m.runtime); err != nil {
		return err
	}
	return provideHostImport(ctx, m.runtime)
}
