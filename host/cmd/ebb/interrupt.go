package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
)

// untilInterrupt gives a context that Ctrl-C cancels. A second Ctrl-C ends the program, even if it is stuck writing or loading.
func untilInterrupt(parent context.Context) (ctx context.Context, stop context.CancelFunc) {
	ctx, stop = signal.NotifyContext(parent, os.Interrupt)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// interrupts turns Ctrl-C into the cancellation of the running statement. One that
// comes between statements must end neither the program nor the next statement.
type interrupts struct {
	mu     sync.Mutex
	cancel context.CancelFunc // nil between statements
}

// catchInterrupts takes over Ctrl-C for the rest of the program.
func catchInterrupts(whenIdle func()) *interrupts {
	caught := new(interrupts)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	go func() {
		for range signals {
			if cancel := caught.swap(nil); cancel != nil {
				cancel()
			} else {
				whenIdle()
			}
		}
	}()
	return caught
}

// begin gives a context that the next Ctrl-C cancels, until end is called.
func (i *interrupts) begin(parent context.Context) (_ context.Context, end context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	i.swap(cancel)
	return ctx, func() {
		i.swap(nil)
		cancel()
	}
}

func (i *interrupts) swap(next context.CancelFunc) (previous context.CancelFunc) {
	i.mu.Lock()
	defer i.mu.Unlock()
	previous, i.cancel = i.cancel, next
	return previous
}
