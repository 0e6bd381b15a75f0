package durable

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/tests/harness"
)

// change is a write, a truncation or a sync.
type change struct {
	kind   changeKind
	offset int64
	data   []byte
}

type changeKind int

const (
	writing changeKind = iota
	truncating
	syncing
)

func (c change) applyTo(content []byte) []byte {
	if c.kind == syncing {
		return content
	}
	end := int(c.offset) + len(c.data)
	content = append(content, make([]byte, max(0, end-len(content)))...)
	if copy(content[c.offset:], c.data); c.kind == truncating {
		return content[:end]
	}
	return content
}

var errDisk = errors.New("the test's disk is full")

// disk is a database's file in memory, which remembers its changes and can refuse them.
type disk struct {
	content []byte
	changes []change
	// refuses is asked about each change, with its number. A refused write is half done.
	refuses func(number int, c change) bool
	asked   int
	// source and copy are the files to load from and to save to, if any.
	source, copy *disk
	readFails    bool
	// capacity is the most that the file can hold, if not zero.
	capacity int
}

func diskWith(content []byte) *disk { return &disk{content: slices.Clone(content)} }

func saved(t *testing.T, db *harness.DB) *disk {
	t.Helper()
	var content bytes.Buffer
	require.NoError(t, db.Conn.Save(t.Context(), &content))
	return diskWith(content.Bytes())
}

func (d *disk) OpenDatabase(purpose hostio.Purpose) (hostio.DatabaseFile, error) {
	if file := [...]*disk{hostio.Keep: d, hostio.Load: d.source, hostio.Save: d.copy}[purpose]; file != nil {
		return file, nil
	}
	return nil, nil
}

func (d *disk) try(c change) (err error) {
	if d.asked++; d.refuses != nil && d.refuses(d.asked, c) {
		if c.data, err = c.data[:len(c.data)/2], errDisk; c.kind != writing {
			return err
		}
	}
	d.content, d.changes = c.applyTo(d.content), append(d.changes, c)
	return err
}

func (d *disk) WriteAt(data []byte, offset int64) (int, error) {
	if room := max(0, d.capacity-int(offset)); d.capacity > 0 && len(data) > room {
		return room, cmp.Or(d.try(change{writing, offset, slices.Clone(data[:room])}), errDisk)
	}
	return len(data), d.try(change{writing, offset, slices.Clone(data)})
}

func (d *disk) Truncate(size int64) error { return d.try(change{kind: truncating, offset: size}) }
func (d *disk) Sync() error               { return d.try(change{kind: syncing}) }
func (d *disk) Size() (int64, error)      { return int64(len(d.content)), nil }
func (d *disk) Close() error              { return nil }

func (d *disk) ReadAt(buffer []byte, offset int64) (int, error) {
	if d.readFails {
		return 0, errors.New("the test's disk cannot be read")
	}
	n := copy(buffer, d.content[min(int(offset), len(d.content)):])
	if n < len(buffer) {
		return n, io.EOF
	}
	return n, nil
}
