package build

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const msgp = "github.com/tinylib/msgp"

// writeModFile writes, in a folder, a go.mod that takes msgp from a copy whose converter to JSON is never set up. Ebb does
// not call that converter, but its two init functions would link encoding/json, and much of reflect, into the module.
func writeModFile(checkout, folder string) (path string, err error) {
	// Listing the package fetches its module, if need be.
	list := exec.Command("go", "list", "-f", "{{.Module.Dir}}", msgp+"/msgp")
	list.Dir, list.Stderr = checkout, os.Stderr
	listed, err := list.Output()
	if err != nil {
		return "", err
	}
	original := strings.TrimSpace(string(listed))
	patched := filepath.Join(folder, filepath.Base(original))
	if _, err := os.Stat(patched); err != nil {
		if err := copyWithoutJSON(original, patched); err != nil {
			return "", err
		}
	}
	path = filepath.Join(folder, "go.mod")
	// A relative path keeps this machine's out of the module's build information.
	relative, err := filepath.Rel(checkout, patched)
	replacement := fmt.Sprintf("\nreplace %s => ./%s\n", msgp, filepath.ToSlash(relative))
	return path, errors.Join(err,
		copyWith(filepath.Join(checkout, "go.mod"), path, replacement),
		copyWith(filepath.Join(checkout, "go.sum"), filepath.Join(folder, "go.sum"), ""))
}

// copyWithoutJSON works aside and then renames, as copyWith does, since tests build side by side.
func copyWithoutJSON(original, patched string) error {
	if err := os.MkdirAll(filepath.Dir(patched), 0o755); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(patched), "copying-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if err := os.CopyFS(draft, os.DirFS(original)); err != nil {
		return err
	}
	for _, name := range []string{"json.go", "json_bytes.go"} {
		path := filepath.Join(draft, "msgp", name)
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := os.WriteFile(path, bytes.Replace(source, []byte("func init()"), []byte("func _()"), 1), 0o644); err != nil {
			return err
		}
	}
	if err := os.Rename(draft, patched); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	return nil
}

func copyWith(from, to, added string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	draft := fmt.Sprintf("%s.%d", to, os.Getpid())
	if err := os.WriteFile(draft, append(content, added...), 0o644); err != nil {
		return err
	}
	return os.Rename(draft, to)
}
