package connection

import (
	"io"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/wire"
)

// input is the data of a COPY FROM STDIN. The statement pauses for each piece, so no call of the engine waits for a client.
type input struct {
	// pause is nil unless the statement is reading.
	pause          func()
	buffer, unread []byte
	// isOffered is whether the host has any to send.
	isOffered, isWanted, hasEnded bool
}

// take keeps what a step has brought.
func (in *input) take(request *wire.Request) {
	if len(request.Input) == 0 && !request.InputEnded {
		return
	}
	if !in.isWanted {
		panic(database.ProtocolError("UnwantedInput", "the statement has not asked for input"))
	}
	in.buffer = append(in.buffer[:0], request.Input...)
	in.unread, in.isWanted, in.hasEnded = in.buffer, false, request.InputEnded
}

// ReadAt goes on from the last read, whatever the offset.
func (in *input) ReadAt(room []byte, _ int64) (int, error) {
	for len(in.unread) == 0 {
		if in.hasEnded {
			return 0, io.EOF
		}
		in.isWanted = true
		in.pause()
	}
	n := copy(room, in.unread)
	in.unread = in.unread[n:]
	return n, nil
}

// Input implements sqlbinder.Session.
func (s *statement) Input() io.ReaderAt {
	if !s.input.isOffered {
		panic(fault.New(fault.File, "BadCopyFileFormat", `COPY FROM STDIN has no data: start that on the line after the statement's semicolon, and end it with \.`))
	}
	s.input.pause = s.pause
	return &s.input
}
