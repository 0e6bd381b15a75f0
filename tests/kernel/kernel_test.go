package kernel

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/ebbgraph/ebb/wasm/build"
	"github.com/ebbgraph/ebb/wasm/relink"
)

const kernels = "../../executor/kernel"

var benchmarks = flag.String("kernels", "", "also time the kernels whose names match this")

func TestKernelsAgreeWithTheirScalarTwins(t *testing.T) {
	_, err := os.ReadDir(kernels) // so that the test cache watches them
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "kernel.wasm")
	compile := exec.Command("go", "test", "-c", "-trimpath", "-buildvcs=false", "-vet=off", "-o", path, kernels)
	compile.Env = append(os.Environ(), build.Env...)
	complaints, err := compile.CombinedOutput()
	require.NoError(t, err, string(complaints))
	_, err = relink.File(path, path, true)
	require.NoError(t, err)
	module, err := os.ReadFile(path)
	require.NoError(t, err)

	runtime := wazero.NewRuntime(t.Context())
	defer runtime.Close(t.Context())
	wasi_snapshot_preview1.MustInstantiate(t.Context(), runtime)
	var out bytes.Buffer
	config := wazero.NewModuleConfig().WithStdout(&out).WithStderr(&out).WithSysNanotime().
		WithArgs("kernel.test", "-test.v", "-test.bench="+*benchmarks, "-test.benchtime=50ms")
	_, err = runtime.InstantiateWithConfig(t.Context(), module, config)
	t.Log(out.String())
	require.NoError(t, err)
	require.Contains(t, out.String(), "--- PASS: TestSearchesAgreeWithTheirTwins")
}
