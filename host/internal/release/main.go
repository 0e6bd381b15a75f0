// This command writes the archives of `make dist`. Run it at the top of the repository,
// after `make build`. Its arguments are flags for `go build`.
package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const command = "./host/cmd/ebb"

var (
	systems    = []string{"linux", "darwin", "windows"}
	processors = []string{"amd64", "arm64"}
	// completions names each shell's script.
	completions = map[string]string{"bash": "ebb.bash", "zsh": "_ebb", "fish": "ebb.fish", "powershell": "ebb.ps1"}
)

func main() {
	if err := release(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(buildFlags []string) error {
	said, err := output(nil, "bin/ebb", "--version")
	if err != nil {
		return err
	}
	version := strings.TrimSpace(strings.TrimPrefix(string(said), "ebb"))
	archives := []string{"ebbgraph-" + version + ".tgz", "ebb-" + version + "-site.tar.gz"}
	if err := writeArchive(archives[1], "site/playground/dist"); err != nil {
		return err
	}
	for _, system := range systems {
		for _, processor := range processors {
			name := "ebb-" + version + "-" + system + "-" + processor + ".tar.gz"
			if system == "windows" {
				name = strings.TrimSuffix(name, ".tar.gz") + ".zip"
			}
			if err := packCommand(name, []string{"GOOS=" + system, "GOARCH=" + processor, "CGO_ENABLED=0"}, buildFlags); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			archives = append(archives, name)
		}
	}
	return writeSums(archives)
}

func packCommand(archive string, target, buildFlags []string) error {
	folder, err := os.MkdirTemp("", "ebb-release-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	// Given a folder, go build names the program as its system wants.
	if _, err := output(target, "go", append(append([]string{"build", "-o", folder}, buildFlags...), command)...); err != nil {
		return err
	}
	failures := []error{os.Mkdir(filepath.Join(folder, "completions"), 0o755)}
	add := func(name string, content []byte, err error) {
		failures = append(failures, err, os.WriteFile(filepath.Join(folder, name), content, 0o644))
	}
	for _, name := range []string{"README.md", "LICENSE"} {
		content, err := os.ReadFile(name)
		add(name, content, err)
	}
	for shell, name := range completions {
		script, err := output(nil, "bin/ebb", "completion", shell)
		add("completions/"+name, script, err)
	}
	notices, err := otherLicences(target)
	add("THIRD_PARTY_LICENSES", notices, err)
	if err := errors.Join(append(failures, os.CopyFS(filepath.Join(folder, "docs"), os.DirFS("docs")))...); err != nil {
		return err
	}
	return writeArchive(archive, folder)
}

func writeSums(archives []string) error {
	var sums []byte
	for _, name := range archives {
		content, err := os.ReadFile(filepath.Join("dist", name))
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(content), name)
	}
	return os.WriteFile(filepath.Join("dist", "SHA256SUMS"), sums, 0o644)
}

func output(env []string, program string, arguments ...string) ([]byte, error) {
	run := exec.Command(program, arguments...)
	run.Env, run.Stderr = append(os.Environ(), env...), os.Stderr
	return run.Output()
}
