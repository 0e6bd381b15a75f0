package core

import (
	"errors"
	"fmt"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/agtype/govalue"
	"github.com/ebbgraph/ebb/core/client"
)

// Scan copies the current row through a pointer for each column, or into the fields of one struct.
//
// A list goes into a slice of any type that can hold its items. A map, or the properties of a vertex
// or an edge, go into a map or a struct. Null needs a pointer, a slice, a map or a sql.Scanner.
//
// A field takes the column or the key that its tag names, as in `ebb:"born"`, or else the one with its
// own name, whatever the case and the underscores. The column p.name counts as name. A column with no
// field is an error, but a key with none is passed over. A field that gets nothing is zero.
func (r *Rows) Scan(targets ...any) error {
	row := r.Values()
	if row == nil && r.Err() != nil {
		return r.Err()
	}
	err := errors.New("there is no current row: call Next first")
	if row != nil {
		err = govalue.ScanRow(r.Columns(), row, targets)
	}
	if err != nil {
		return publicError(client.Refuse(fault.Argument, "CannotScan", fmt.Errorf("cannot scan the row: %w", err)))
	}
	return nil
}

// Collect scans every row into a T, as [Rows.Scan] does, and closes the rows. It takes what Stream returns:
//
//	people, err := core.Collect[Person](db.Stream(ctx, "MATCH (p:Person) RETURN p", nil))
func Collect[T any](rows *Rows, err error) ([]T, error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var one T
		if err := rows.Scan(&one); err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	if err := rows.Err(); err != nil {
		return nil, err
	}
	return all, nil
}
