package client

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// keptRequestBytes is the largest request buffer that outlives its call.
const keptRequestBytes = 64 << 10

// instance is the engine that some connections share. The engine decides whose turn it is,
// so goroutines only take turns at making calls.
type instance struct {
	// mu is held for each call. It also guards the state of every connection, transaction and task.
	mu        sync.Mutex
	transport Transport
	request   []byte
	// tasks has those that are under way, by number.
	tasks      map[int64]*task
	lastNumber int64
	unusable   error // ErrClosed, or why the instance was lost

	temp hostio.Temp
	lent map[string]io.ReaderAt
	// saved is the file of the task that is making a call, if that is a save.
	saved *savedCopy
}

// nextNumber gives one for a task or a transaction. The caller holds mu.
func (in *instance) nextNumber() int64 {
	in.lastNumber++
	return in.lastNumber
}

// exchange makes one call, and reuses the room in reply.Rows. The caller holds mu.
func (in *instance) exchange(request *wire.Request, reply *wire.Reply) error {
	*reply = wire.Reply{Rows: reply.Rows[:0]}
	if in.unusable != nil {
		return in.unusable
	}
	message, err := request.MarshalMsg(in.request[:0])
	if err != nil {
		return fmt.Errorf("cannot encode the request: %w", err)
	}
	if cap(message) <= keptRequestBytes {
		in.request = message
	}
	answer, err := in.transport.Call(message)
	if errors.Is(err, ErrTooLarge) {
		return tooLarge(len(message))
	}
	if err == nil {
		_, err = reply.UnmarshalMsg(answer)
	}
	if err != nil {
		in.unusable = lost(err)
		return in.unusable
	}
	for _, number := range reply.Ready {
		if t := in.tasks[number]; t != nil {
			t.wakeUp()
		}
	}
	if reply.Error != nil {
		return &Error{Detail: *reply.Error}
	}
	return nil
}
