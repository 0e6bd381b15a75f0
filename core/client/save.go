package client

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// Save writes a copy of the database to w. It goes through a temporary file, because the engine
// writes the header last, and so that a slow w keeps no statement waiting.
func (c *Conn) Save(ctx context.Context, w io.Writer) error {
	file, err := c.temp.Create()
	if err != nil {
		return Refuse(fault.File, "WriteFailed", fmt.Errorf("cannot save the database: %w", err))
	}
	defer file.Close()
	saved := &savedCopy{TempFile: file}
	_, err = (&task{conn: c, ctx: ctx, saved: saved}).complete(&wire.Request{Op: wire.OpSave})
	if err != nil {
		return err
	}
	const part = 1 << 20
	for offset := int64(0); offset < saved.size; offset += part {
		if ctx.Err() != nil {
			return cancelled(ctx)
		}
		_, err = io.Copy(w, io.NewSectionReader(file, offset, min(part, saved.size-offset)))
		if err != nil {
			return Refuse(fault.File, "WriteFailed", fmt.Errorf("cannot save the database: %w", err))
		}
	}
	return nil
}

// saving adds the file of the save that is being stepped to a database's storage, which may be nil.
type saving struct {
	storage  hostio.Storage
	instance *instance
}

func (s saving) OpenDatabase(purpose hostio.Purpose) (hostio.DatabaseFile, error) {
	switch {
	case purpose == hostio.Save && s.instance.saved != nil:
		return s.instance.saved, nil
	case s.storage == nil:
		return nil, nil
	}
	return s.storage.OpenDatabase(purpose)
}

// savedCopy is a temporary file that outlasts the engine's use of it.
type savedCopy struct {
	hostio.TempFile
	size int64
}

func (f *savedCopy) WriteAt(data []byte, offset int64) (int, error) {
	f.size = max(f.size, offset+int64(len(data)))
	return f.TempFile.WriteAt(data, offset)
}

func (f *savedCopy) Size() (int64, error) { return f.size, nil }
func (*savedCopy) Truncate(int64) error   { return errors.ErrUnsupported }
func (*savedCopy) Sync() error            { return nil }
func (*savedCopy) Close() error           { return nil }
