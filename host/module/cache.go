package module

import (
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/tetratelabs/wazero"
)

// keptEntries bounds the cache, where each module takes tens of megabytes.
const keptEntries = 8

// entryName matches our own folders. Whatever else the cache folder holds is left alone.
var entryName = regexp.MustCompile(`^module-[0-9a-f]{32}$`)

// cacheEntry is a wazero cache for one module alone, which is what lets us tell a
// cold start beforehand, and drop the modules that are no longer used.
type cacheEntry struct {
	dir    string
	cache  wazero.CompilationCache
	filled bool
}

func cacheRoot() (string, error) {
	if dir := os.Getenv("EBB_CACHE_DIR"); dir != "" {
		return dir, nil
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "ebb"), err
}

func openCacheEntry(sum digest) (*cacheEntry, error) {
	root, err := cacheRoot()
	if err != nil {
		return nil, err
	}
	entry := &cacheEntry{dir: filepath.Join(root, "module-"+hex.EncodeToString(sum[:16]))}
	entry.cache, err = wazero.NewCompilationCacheWithDir(entry.dir)
	if err != nil {
		return nil, err
	}
	_ = os.Chtimes(entry.dir, time.Time{}, time.Now()) // marks it as used; a read-only cache still serves
	entry.filled = holdsCode(entry.dir)
	if entry.filled {
		return entry, nil
	}
	// wazero would find out that it cannot write only after compiling, and then fail.
	probe, err := os.MkdirTemp(entry.dir, "probe")
	if err != nil {
		return nil, err
	}
	prune(root)
	return entry, os.Remove(probe)
}

func holdsCode(dir string) bool {
	files, _ := fs.Glob(os.DirFS(dir), "wazero-*/*") // only a bad pattern is an error
	return slices.ContainsFunc(files, func(name string) bool { return filepath.Ext(name) != ".tmp" })
}

func (e *cacheEntry) discard() error { return os.RemoveAll(e.dir) }

// prune removes the entries used longest ago, as far as it can.
func prune(root string) {
	listed, _ := os.ReadDir(root)
	var entries []fs.FileInfo
	for _, item := range listed {
		if info, err := item.Info(); err == nil && entryName.MatchString(item.Name()) {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range entries[min(keptEntries, len(entries)):] {
		_ = os.RemoveAll(filepath.Join(root, old.Name()))
	}
}
