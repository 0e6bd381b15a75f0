package harness

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/wasm/build"
	"github.com/ebbgraph/ebb/wasm/relink"
)

// Build is one `go build` whose output tests need.
type Build struct {
	Package string   // relative to the checkout, such as "./wasm"
	Output  string   // the file's name under bin/test
	Env     []string // added to the environment
	Flags   []string
}

var (
	root = sync.OnceValues(func() (string, error) {
		out, err := goCommand("", nil, "env", "GOMOD")
		return filepath.Dir(strings.TrimSpace(out)), err
	})
	modulePath = sync.OnceValues(buildModule)
)

// buildModule builds as the Makefile does, so that the tests load the bytes that users get.
func buildModule() (string, error) {
	checkout, err := root()
	if err != nil {
		return "", err
	}
	flags, err := build.Flags(checkout)
	if err != nil {
		return "", err
	}
	linkedPath, err := Build{Package: build.Package, Output: "linked.wasm", Env: build.Env, Flags: flags}.Run()
	if err != nil {
		return "", err
	}
	path := filepath.Join(filepath.Dir(linkedPath), "ebb.wasm")
	return path, relinkIfChanged(checkout, linkedPath, path)
}

// relinkIfChanged spares each package's tests the seconds of doing it again.
func relinkIfChanged(checkout, linkedPath, path string) error {
	inputs, err := filepath.Glob(filepath.Join(checkout, "wasm", "relink", "*.go"))
	hash := sha256.New()
	for _, input := range append(inputs, linkedPath) {
		content, unread := os.ReadFile(input)
		hash.Write(content)
		err = errors.Join(err, unread)
	}
	if err != nil {
		return err
	}
	sum, sumPath := hash.Sum(nil), path+".inputs"
	_, missing := os.Stat(path)
	if last, err := os.ReadFile(sumPath); err == nil && missing == nil && bytes.Equal(last, sum) {
		return nil
	}
	if _, err := relink.File(linkedPath, path, false); err != nil {
		return err
	}
	return os.WriteFile(sumPath, sum, 0o644)
}

// Root is the folder of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := root()
	require.NoError(t, err)
	return dir
}

// ModulePath builds ebb.wasm from today's sources, once for each process.
func ModulePath(t testing.TB) string {
	t.Helper()
	path, err := modulePath()
	require.NoError(t, err)
	return path
}

// Module is the content of the file at ModulePath.
func Module(t testing.TB) []byte {
	t.Helper()
	wasm, err := os.ReadFile(ModulePath(t))
	require.NoError(t, err)
	return wasm
}

// Run builds, as the checking build if the test is one, and returns the output's
// path. Call it from a test: Go's test cache does not watch what TestMain reads.
func (b Build) Run() (string, error) {
	checkout, err := root()
	if err != nil {
		return "", err
	}
	dir, tags := filepath.Join(checkout, "bin", "test"), "-tags="
	if Checking {
		dir, tags = filepath.Join(dir, "ebbcheck"), "-tags=ebbcheck"
	}
	if err := b.watchSources(checkout, tags); err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}

	// Packages are tested in parallel, so each builds aside and renames.
	aside, err := os.MkdirTemp(dir, "building-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(aside)
	output, draft := filepath.Join(dir, b.Output), filepath.Join(aside, b.Output)
	// go build does not link again if it finds its output up to date.
	if previous, err := os.ReadFile(output); err == nil {
		if err := os.WriteFile(draft, previous, 0o755); err != nil {
			return "", err
		}
	}
	arguments := append([]string{"build", tags, "-o", draft}, b.Flags...)
	if _, err := goCommand(checkout, b.Env, append(arguments, b.Package)...); err != nil {
		return "", err
	}
	return output, os.Rename(draft, output)
}

// watchSources opens the folder of each of our packages in the build. Go's test cache
// sees what a test opens, but not what its child processes do, and would otherwise
// give a stale pass after a change.
func (b Build) watchSources(checkout, tags string) error {
	const ours = "{{if and .Module .Module.Main}}{{.Dir}}{{end}}"
	listed, err := goCommand(checkout, b.Env, "list", tags, "-deps", "-f", ours, b.Package)
	if err != nil {
		return err
	}
	_, err = os.Stat(filepath.Join(checkout, "go.mod"))
	for dir := range strings.Lines(listed) {
		_, unread := os.ReadDir(strings.TrimSpace(dir))
		err = errors.Join(err, unread)
	}
	return err
}

func goCommand(dir string, env []string, arguments ...string) (string, error) {
	var complaints bytes.Buffer
	command := exec.Command("go", arguments...)
	command.Dir, command.Env, command.Stderr = dir, append(os.Environ(), env...), &complaints
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", strings.Join(arguments, " "), err, &complaints)
	}
	return string(out), nil
}
