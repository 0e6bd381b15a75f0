package relink

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/ebbgraph/ebb/wasm/build"
)

func output(t *testing.T, config wazero.RuntimeConfig, module []byte) string {
	runtime := wazero.NewRuntimeWithConfig(t.Context(), config)
	defer runtime.Close(t.Context())
	wasi_snapshot_preview1.MustInstantiate(t.Context(), runtime)
	var out bytes.Buffer
	_, err := runtime.InstantiateWithConfig(t.Context(), module, wazero.NewModuleConfig().WithStdout(&out).WithStderr(&out))
	require.NoError(t, err, out.String())
	return out.String()
}

func TestAProgramDoesTheSameInFewerBytes(t *testing.T) {
	_, err := os.ReadFile("testdata/program/main.go") // so that the test cache watches it
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "linked.wasm")
	compile := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-o", path, "./testdata/program")
	compile.Env = append(os.Environ(), build.Env...)
	complaints, err := compile.CombinedOutput()
	require.NoError(t, err, string(complaints))
	linked, err := os.ReadFile(path)
	require.NoError(t, err)

	module, report, err := rewrite(linked, false)
	require.NoError(t, err)
	require.Equal(t, 1, report.Kept, "only the loop with two ways in")
	require.Contains(t, string(linked), "program/main.go")
	require.NotContains(t, string(module), "program/main.go")
	require.Less(t, len(module), len(linked))
	want := output(t, wazero.NewRuntimeConfigInterpreter(), linked)
	require.Contains(t, want, "4501500")
	outOfRange := regexp.MustCompile(`index out of range .*`)
	require.Regexp(t, outOfRange, want)
	require.Equal(t, outOfRange.ReplaceAllString(want, "invalid memory address or nil pointer dereference"), output(t, wazero.NewRuntimeConfig(), module))
	module, _, err = rewrite(linked, true)
	require.NoError(t, err)
	require.Equal(t, want, output(t, wazero.NewRuntimeConfigInterpreter(), module))

	// Each of these stands for a version of Go whose output differs.
	for cause, change := range map[string][2]string{
		"tables of lines":  {tableMagic, "\xf2" + tableMagic[1:]},
		"function names":   {"runtime.", "routine."},
		"runtime.sigpanic": {"runtime.sigpanic", "runtime.sigpanik"},
		"expected shape":   {"\x23\x00\x21\x01\x02\x40\x03\x40", "\x23\x00\x21\x02\x02\x40\x03\x40"},
	} {
		_, _, err = rewrite(bytes.ReplaceAll(linked, []byte(change[0]), []byte(change[1])), false)
		require.ErrorContains(t, err, cause)
	}

	for _, damaged := range [][]byte{nil, linked[:len(linked)/2]} {
		_, _, err = rewrite(damaged, false)
		require.ErrorContains(t, err, "not a module that Go's linker made")
	}
}

func TestStepsGiveBackTheirValues(t *testing.T) {
	for _, values := range [][]int{{0}, {-1, 4}, {0, 200, 200, 200}, {3, 3, 1, 0, 0, 2}} {
		encoded := newSteps(values)
		require.Equal(t, encoded, readSteps(append(encoded, 9, 9)))
		for place, value := range values {
			require.Equal(t, value, encoded.at(place))
		}
	}
}

func TestSignedNumbersComeBack(t *testing.T) {
	for _, value := range []int64{0, 63, 64, -64, -65, 1 << 31, math.MaxInt64, math.MinInt64} {
		in := reader{appendSigned(nil, value)}
		require.Equal(t, value, in.signed())
		require.Empty(t, in.rest)
	}
}

func TestSIMDInstructionsAreReadWithTheirOperands(t *testing.T) {
	for name, encoded := range map[string]string{
		"v128.load": "\x00\x00\x80\x01", "v128.store": "\x0b\x04\x10", "v128.const": "\x0c0123456789abcdef",
		"i8x16.shuffle": "\x0d0123456789abcdef", "i8x16.splat": "\x0f", "i64x2.extract_lane": "\x1d\x01", "i8x16.eq": "\x23",
		"v128.load8_lane": "\x54\x00\x08\x0f", "v128.load64_zero": "\x5d\x03\x00", "f32x4.mul": "\xe6\x01",
	} {
		in := reader{[]byte("\xfd" + encoded + "\x0b")}
		require.Equal(t, instruction{op: opVector, others: encoded}, in.instruction(), name)
	}
	require.Panics(t, func() { (&reader{[]byte("\xfd\x80\x02")}).instruction() }, "i8x16.relaxed_swizzle")
}
