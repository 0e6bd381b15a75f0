package client

import (
	"context"
	"errors"
	"fmt"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/diskfile"
)

// openFile is Open for a database that is kept at a path. The engine closes the file
// when the database is closed, and the transport does if the engine is lost.
func openFile(ctx context.Context, start Starter, options Options) (*Conn, error) {
	path := options.Path
	file, err := diskfile.Open(path)
	if err != nil {
		code := "StorageUnavailable"
		if errors.Is(err, diskfile.ErrLocked) {
			code = "DatabaseLocked"
		}
		return nil, Refuse(fault.File, code, fmt.Errorf("cannot open %s: %w", path, err))
	}
	options.Path, options.Storage = "", file
	conn, err := OpenContext(ctx, start, options)
	if err == nil {
		return conn, nil
	}
	_ = file.Close() // the failure says more
	if failure, ok := errors.AsType[*Error](err); ok {
		failure.Detail.Message = fmt.Sprintf("cannot open %s: %s", path, failure.Detail.Message)
		return nil, failure
	}
	return nil, err
}
