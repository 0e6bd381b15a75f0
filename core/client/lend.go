package client

import (
	"io"
	"maps"

	"github.com/ebbgraph/ebb/executor/hostio"
)

// Lend lets statements read some files by name, until withdraw is called. Every connection can, so
// the names should be ones that cannot be guessed.
func (c *Conn) Lend(files map[string]io.ReaderAt) (withdraw func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.Copy(c.lent, files)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		for name := range files {
			delete(c.lent, name)
		}
	}
}

// lending adds the lent files to those of a folder. The engine asks only during a call, when mu is held.
type lending struct {
	hostio.Files
	instance *instance
}

func (l lending) Open(name string) (hostio.File, error) {
	if file := l.instance.lent[name]; file != nil {
		return borrowed{file}, nil
	}
	return l.Files.Open(name)
}

// borrowed is a file that the engine cannot close.
type borrowed struct{ io.ReaderAt }

func (borrowed) Close() error { return nil }
