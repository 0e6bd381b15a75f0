// Package lab repeats published experiments on memory management. Each is defined
// once, here, and runs inside the engine, so every host shows the same thing. An
// experiment changes settings or calls the engine's own parts; it has no code path
// of its own to measure. docs/lab.md gives the method and the results.
package lab

import (
	"iter"
	"strings"

	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
)

var experiments = []*experiment{&writeMemory, &tuplestores, &freeOrReset, &plannerPaths, &lazyStart, &compare}

// Lab runs one experiment at a time. The zero value is ready to use.
type Lab struct {
	running *session
	resume  func() (struct{}, bool)
	stop    func()
}

// Answer is an engine.Lab.
func (l *Lab) Answer(host hostio.Host, request wire.Request, reply *wire.Reply) {
	switch request.Op {
	case wire.OpLabList:
		for _, e := range experiments {
			described := e.describe()
			addRow(reply, described.MarshalMsg)
		}
		reply.Done = true
	case wire.OpLabStart:
		l.start(host, &request)
		l.step(reply)
	case wire.OpLabStep:
		l.step(reply)
	case wire.OpLabCancel:
		l.end()
		reply.Done = true
	}
}

func (l *Lab) start(host hostio.Host, request *wire.Request) {
	if l.running != nil {
		panic(fault.New(fault.Protocol, "Busy", "an experiment is still running: step it to its end, or cancel it"))
	}
	e := find(request.Text)
	l.running = newSession(host, e, e.readArguments(request.Params))
	l.resume, l.stop = iter.Pull(l.running.run)
}

func find(name string) *experiment {
	var names []string
	for _, e := range experiments {
		if e.Name == name {
			return e
		}
		names = append(names, e.Name)
	}
	panic(fault.New(fault.Argument, "UnknownExperiment", "there is no experiment %.40q; choose one of %s", name, strings.Join(names, ", ")))
}

func (l *Lab) step(reply *wire.Reply) {
	s := l.running
	if s == nil {
		panic(fault.New(fault.Protocol, "NotRunning", "no experiment is running"))
	}
	paused := false
	defer func() { // after a panic too
		if !paused {
			l.end()
		}
	}()
	_, paused = l.resume()
	reply.Error, reply.Warning = s.failure, s.warning
	if s.failure == nil {
		reply.Done = !paused
		addRow(reply, s.progress.MarshalMsg)
		s.progress.Report = nil
	}
}

func (l *Lab) end() {
	if l.running != nil {
		l.running = nil
		l.stop()
		l.resume, l.stop = nil, nil
	}
}

func addRow(reply *wire.Reply, marshal func([]byte) ([]byte, error)) {
	reply.Rows, _ = marshal(msgp.AppendArrayHeader(reply.Rows, 1)) // no field of a report can fail
	reply.RowCount++
}
