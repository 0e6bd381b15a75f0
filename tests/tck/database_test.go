package tck

import (
	"errors"
	"fmt"

	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/agtype"
	"github.com/ebbgraph/ebb/agtype/govalue"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/tests/harness"
)

// database speaks the protocol itself, because only that can define procedures.
type database struct {
	raw *harness.Raw
	// bolt, unless it is nil, takes the queries.
	bolt *boltRoute
}

type result struct {
	columns []string
	rows    [][]any
	failure *wire.Error
}

func (r result) succeeded() error {
	if r.failure != nil {
		return fmt.Errorf("unexpected %s %s: %s", r.failure.Class, r.failure.Code, r.failure.Message)
	}
	return nil
}

func (db *database) send(request wire.Request) error {
	return result{failure: db.raw.Send(request).Error}.succeeded()
}

// renew leaves nothing of the last scenario, not even its procedures.
func (db *database) renew() error {
	if err := db.reopen(); err != nil {
		return err
	}
	for _, statement := range append(harness.Settings(), "SET strict_properties = on") {
		if _, err := db.rows(statement); err != nil {
			return err
		}
	}
	return nil
}

func (db *database) reopen() error {
	if db.bolt != nil {
		return errors.Join(db.bolt.close(), db.bolt.open(db.raw))
	}
	return errors.Join(db.send(wire.Request{Op: wire.OpClose}), db.send(wire.Request{Op: wire.OpOpen}))
}

// query gives an error only if it cannot tell what the statement did.
func (db *database) query(text string, params map[string]any) (r result, err error) {
	if db.bolt != nil {
		return db.bolt.query(text, params)
	}
	request := wire.Request{Op: wire.OpStart, Text: text, Cells: wire.CellsAgtype}
	if request.Params, err = govalue.Append(nil, params); err != nil {
		return r, err
	}
	for ; ; request = (wire.Request{Op: wire.OpStep}) {
		reply := db.raw.Send(request)
		r.columns, r.failure = append(r.columns, reply.Columns...), reply.Error
		if err := r.readRows(reply.Rows); err != nil || reply.Done || reply.Error != nil {
			return r, err
		}
	}
}

func (r *result) readRows(encoded []byte) error {
	for len(encoded) > 0 {
		cells, rest, err := msgp.ReadIntfBytes(encoded)
		if err != nil {
			return err
		}
		row := cells.([]any)
		for i, cell := range row {
			if row[i], err = readValue(cell.(string)); err != nil {
				return err
			}
		}
		r.rows, encoded = append(r.rows, row), rest
	}
	return nil
}

// rows is query for a statement that must succeed.
func (db *database) rows(text string) ([][]any, error) {
	r, err := db.query(text, nil)
	if err != nil {
		return nil, err
	}
	return r.rows, r.succeeded()
}

// fact is one thing that the TCK counts in a graph. Its kind is the TCK's word.
type fact struct{ kind, identity string }

func (db *database) facts() (map[fact]bool, error) {
	rows, err := db.rows("MATCH (x) RETURN x UNION ALL MATCH ()-[x]->() RETURN x")
	facts := map[fact]bool{}
	note := func(kind string, id int64, properties map[string]any) {
		facts[fact{kind, fmt.Sprint(id)}] = true
		for key, value := range properties {
			facts[fact{"properties", fmt.Sprintf("%s %d %q %s", kind, id, key, show(value, false))}] = true
		}
	}
	for _, row := range rows {
		switch entity := row[0].(type) {
		case agtype.Vertex:
			note("nodes", entity.ID, entity.Properties)
			for _, label := range entity.Labels {
				facts[fact{"labels", label}] = true
			}
		case agtype.Edge:
			note("relationships", entity.ID, entity.Properties)
		}
	}
	return facts, err
}

// sideEffects counts what came and went, under names such as +nodes.
func sideEffects(before, after map[fact]bool) map[string]int {
	effects := map[string]int{}
	count := func(sign string, in, notIn map[fact]bool) {
		for f := range in {
			if !notIn[f] {
				effects[sign+f.kind]++
			}
		}
	}
	count("+", after, before)
	count("-", before, after)
	return effects
}
