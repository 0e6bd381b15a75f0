// Package harness gives black-box tests a database on the module under wazero. It
// builds the module itself, so `go test` needs no step before it.
//
// EBB_TEST_ENGINE=native uses the native engine instead, for a debugger or a quick
// run. EBB_TEST_FULL=1 makes Size choose the full sizes. EBB_TEST_SET changes
// settings in every database that Open makes, as in 'work_mem=64kB,batch_rows=3'.
package harness

import (
	"cmp"
	"context"
	"os"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/folder"
	"github.com/ebbgraph/ebb/core/native"
	"github.com/ebbgraph/ebb/core/tempfile"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/host/module"
)

// Size is full under `make test-full`, and reduced otherwise.
func Size(reduced, full int) int {
	if os.Getenv("EBB_TEST_FULL") == "1" {
		return full
	}
	return reduced
}

// Native reports whether the tests run on the native engine, which has no linear
// memory and shares the test's Go heap.
func Native() bool { return os.Getenv("EBB_TEST_ENGINE") == "native" }

// Option changes how a database is opened.
type Option func(*client.Options)

// WithFiles lets statements read the files in dir.
func WithFiles(dir string) Option { return func(o *client.Options) { o.Files = dir } }

// WithMemoryCeiling sets the most that memory_limit can be.
func WithMemoryCeiling(bytes int64) Option {
	return func(o *client.Options) { o.MemoryCeiling = bytes }
}

// WithTemp makes statements spill to temp, such as a *Temp.
func WithTemp(temp hostio.Temp) Option { return func(o *client.Options) { o.Temp = temp } }

func gather(options []Option) (gathered client.Options) {
	for _, option := range options {
		option(&gathered)
	}
	return gathered
}

var compiled = sync.OnceValues(func() (*module.Compiled, error) {
	path, err := modulePath()
	if err != nil {
		return nil, err
	}
	wasm, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return module.Compile(context.Background(), wasm, nil)
})

func starter(t testing.TB) client.Starter {
	t.Helper()
	if Native() {
		return native.Start
	}
	require.Contains(t, []string{"", "wasm"}, os.Getenv("EBB_TEST_ENGINE"), "EBB_TEST_ENGINE is wasm or native")
	code, err := compiled()
	require.NoError(t, err)
	return code.Start
}

// Raw is an instance for tests of the protocol itself. Call takes any bytes.
type Raw struct {
	client.Transport
	t testing.TB
}

// OpenRaw starts an instance that has been sent nothing, not even wire.OpOpen. Of
// the options, only WithFiles, WithTemp and WithStorage apply. It is closed when the test ends.
func OpenRaw(t testing.TB, options ...Option) *Raw {
	t.Helper()
	gathered := gather(options)
	files, err := folder.Offer(gathered.Files)
	require.NoError(t, err)
	transport, err := starter(t)(hostio.Host{Files: files, Temp: cmp.Or[hostio.Temp](gathered.Temp, tempfile.System{}), Storage: gathered.Storage})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, transport.Close()) })
	return &Raw{transport, t}
}

// Send makes one call. The test fails if the module traps, but not for a Reply.Error.
func (r *Raw) Send(request wire.Request) wire.Reply {
	r.t.Helper()
	message, err := request.MarshalMsg(nil)
	require.NoError(r.t, err)
	return r.SendBytes(message)
}

// SendBytes is Send for a message that may be malformed.
func (r *Raw) SendBytes(message []byte) (reply wire.Reply) {
	r.t.Helper()
	answer, err := r.Call(message)
	require.NoError(r.t, err)
	rest, err := reply.UnmarshalMsg(answer)
	require.NoError(r.t, err)
	require.Empty(r.t, rest, "bytes after the reply")
	return reply
}
