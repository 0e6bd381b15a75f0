// Package native carries the protocol to the engine compiled into this program.
package native

import (
	"errors"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/engine"
	"github.com/ebbgraph/ebb/core/lab"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// Start makes an engine that has no database open yet.
//
// The engine gets a goroutine of its own. Its statements are coroutines, and Go ends
// the program if one is resumed under another thread lock than it was made with,
// as it would be for a database opened during package initialisation.
func Start(host hostio.Host) (client.Transport, error) {
	t := &transport{requests: make(chan []byte), replies: make(chan []byte)}
	go func() {
		instance := engine.New(host, new(lab.Lab).Answer)
		for request := range t.requests {
			t.replies <- instance.Handle(request)
		}
	}()
	return t, nil
}

type transport struct {
	requests, replies chan []byte
	closed            bool
}

func (t *transport) Call(request []byte) ([]byte, error) {
	if t.closed {
		return nil, errors.New("the instance has ended")
	}
	t.requests <- request
	return <-t.replies, nil
}

func (t *transport) Close() error {
	if !t.closed {
		t.closed = true
		close(t.requests)
	}
	return nil
}
