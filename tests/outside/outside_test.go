package outside

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(content)
}

func TestAnotherModuleRunsTheExamples(t *testing.T) {
	if harness.Checking {
		t.Skip("the other module is the same in both builds")
	}
	root, app := harness.Root(t), t.TempDir()
	require.NoError(t, os.CopyFS(app, os.DirFS(filepath.Join("testdata", "app"))))
	for _, dir := range []string{"core", "core/sqldriver", "host"} {
		_, err := os.ReadDir(filepath.Join(root, dir)) // so that the test cache watches it
		require.NoError(t, err)
		// host's example needs a module inside, so it cannot run where it stands.
		write(t, filepath.Join(app, dir, "example_test.go"), strings.ReplaceAll(read(t, root, dir, "example_test.go"), "// Prints:", "// Output:"))
	}
	write(t, filepath.Join(app, "go.sum"), read(t, root, "go.sum"))
	staged, err := json.Marshal(map[string]any{"Replace": map[string]string{
		filepath.Join(root, "host", "embedded", "module", "ebb.wasm"): harness.ModulePath(t),
	}})
	require.NoError(t, err)
	write(t, filepath.Join(app, "overlay.json"), string(staged))

	test := []string{"test", "-trimpath", "-overlay=overlay.json", "-vet=off", "-count=1", "-v"}
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		test = append(test, "-race")
	}
	// A workspace shares what the other suites have compiled, where a requirement compiles the engine again.
	use := []string{"work", "init", ".", root}
	if harness.Size(0, 1) == 1 {
		use = []string{"mod", "edit", "-require=github.com/ebbgraph/ebb@v0.0.0", "-replace=github.com/ebbgraph/ebb=" + root}
		test = append(test, "-mod=mod")
	}
	var output []byte
	for _, arguments := range [][]string{{"mod", "init", "example.com/app"}, use, append(test, "./...")} {
		command := exec.CommandContext(t.Context(), "go", arguments...)
		command.Dir = app
		output, err = command.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	assert.Equal(t, 3, strings.Count(string(output), "--- PASS: Example ("), "%s", output)
	assert.Contains(t, string(output), "--- PASS: TestRoutes ")
	assert.Contains(t, string(output), "--- PASS: TestGoroutinesShareTheModule ")
}

func TestTheManualShowsTheTestThatRuns(t *testing.T) {
	_, shown, _ := strings.Cut(read(t, "testdata", "app", "routes_test.go"), ")\n\n")
	require.NotEmpty(t, shown)
	assert.Contains(t, read(t, harness.Root(t), "docs", "go.md"), shown)
}
