package api

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/engine"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/lexer"
)

// The limits of one script. They are kept outside the engine, where no SET reaches.
const (
	// memoryCeiling leaves the rest of the module's memory for Go's heap, and for the copies of a reply.
	memoryCeiling  = 32 << 20
	maxResultBytes = 2 << 20
	// A Worker's clock stands still while it computes, so time cannot be the measure.
	maxWork  = 50_000_000
	stepWork = 100_000
	// statementWork stands for parsing and planning, which the engine does not count.
	statementWork = 25_000
)

var (
	errTooMuchWork    = client.Refuse(fault.Limit, "TooMuchWork", fmt.Errorf("the script needs more than this server's %d steps of work", maxWork/stepWork))
	errResultTooLarge = client.Refuse(fault.Limit, "ResultTooLarge", fmt.Errorf("the results are larger than this server's limit of %d MB", maxResultBytes>>20))
)

type outcome struct {
	Results []result `json:"results"`
	Trace   []point  `json:"trace"`
	Error   *failure `json:"error,omitempty"`
}

type result struct {
	Line    int              `json:"line"`
	Columns []string         `json:"columns"`
	Rows    json.RawMessage  `json:"rows"`
	Stats   map[string]int64 `json:"stats"`
	Memory  memory           `json:"memory"`
}

type memory struct {
	PeakScratchBytes int64 `json:"peak_scratch_bytes"`
	PeakWorkBytes    int64 `json:"peak_work_bytes"`
	SpilledBytes     int64 `json:"spilled_bytes"`
	GraphBytes       int64 `json:"graph_bytes"`
	LinearBytes      int64 `json:"linear_bytes"`
}

// point is the memory in use at the end of a step.
type point struct {
	Statement   int              `json:"statement"`
	Work        int64            `json:"work"`
	Contexts    map[string]int64 `json:"contexts"`
	GoHeapBytes int64            `json:"go_heap_bytes"`
	LinearBytes int64            `json:"linear_bytes"`
}

// script is one request's statements, and what they have spent.
type script struct {
	request
	outcome
	conn        *client.Conn
	work        int64
	resultBytes int
}

// sealed is an engine with no host, so it can neither read files nor spill.
type sealed struct{ *engine.Engine }

func (s sealed) Call(request []byte) ([]byte, error) { return s.Handle(request), nil }
func (sealed) Close() error                          { return nil }

func runScript(asked request) outcome {
	start := func(hostio.Host) (client.Transport, error) { return sealed{engine.New(hostio.Host{}, nil)}, nil }
	s := script{request: asked, outcome: outcome{Results: []result{}, Trace: []point{}}}
	var err error
	s.conn, err = client.Open(start, client.Options{MemoryCeiling: memoryCeiling})
	if err != nil {
		return s.failedAt(lexer.Statement{}, err)
	}
	defer s.conn.Close()
	for _, statement := range lexer.Split(asked.Script) {
		if err := s.run(statement); err != nil {
			return s.failedAt(statement, err)
		}
	}
	return s.outcome
}

// failedAt gives the error's place within the script, or else the statement's.
func (s *script) failedAt(statement lexer.Statement, err error) outcome {
	failed := failure(client.Describe(err))
	failed.Line, failed.Column = statement.Place(failed.Line, failed.Column)
	s.Error = &failed
	return s.outcome
}

func (s *script) run(statement lexer.Statement) error {
	s.work += statementWork
	if s.work > maxWork {
		return errTooMuchWork
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	var work int64
	cursor, err := s.conn.Start(ctx, client.Statement{
		Text: statement.Text, Params: s.Params, Cells: s.Cells, Budget: stepWork, Sample: true,
		OnStep: func(reply *wire.Reply) {
			s.work, work = s.work+reply.Work-work, reply.Work
			s.record(reply)
			if s.work > maxWork {
				stop()
			}
		},
	})
	if err != nil {
		return err
	}
	defer cursor.Close()
	rows, err := s.readRows(cursor)
	if ctx.Err() != nil {
		return errTooMuchWork
	}
	if err != nil {
		return err
	}
	changes, used := cursor.Outcome()
	stats := map[string]int64{"work": work}
	for _, count := range client.Counts(changes) {
		stats[count.Name] = count.Value
	}
	s.Results = append(s.Results, result{statement.Line, append([]string{}, cursor.Columns()...), rows, stats, memory(used)})
	return nil
}

func (s *script) record(reply *wire.Reply) {
	sample, contexts := reply.Sample, map[string]int64{}
	for _, family := range sample.Contexts {
		contexts[family.Name] = family.Bytes
	}
	s.Trace = append(s.Trace, point{len(s.Results), reply.Work, contexts, sample.GoHeapBytes, sample.LinearBytes})
}

// readRows returns a JSON array of arrays.
func (s *script) readRows(cursor *client.Cursor) ([]byte, error) {
	rows := []byte{'['}
	s.resultBytes += len(encode(cursor.Columns()))
	fits := func(more int) bool { return s.resultBytes+len(rows)+more <= maxResultBytes }
	for fits(0) && cursor.Next() {
		if len(rows) > 1 {
			rows = append(rows, ',')
		}
		rows = append(rows, '[')
		for i, cell := range cursor.Texts() {
			if !fits(len(cell)) {
				return nil, errResultTooLarge
			}
			if i > 0 {
				rows = append(rows, ',')
			}
			if s.Cells == wire.CellsAgtype {
				cell = encode(string(cell))
			}
			rows = append(rows, cell...)
		}
		rows = append(rows, ']')
	}
	if !fits(0) {
		return nil, errResultTooLarge
	}
	s.resultBytes += len(rows)
	return append(rows, ']'), cursor.Err()
}
