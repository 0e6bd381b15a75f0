package sqldriver

import (
	"context"
	"errors"

	"github.com/ebbgraph/ebb/core"
	"github.com/ebbgraph/ebb/lexer"
)

// result is the count of rows affected.
type result int64

func (r result) RowsAffected() (int64, error) { return int64(r), nil }

func (result) LastInsertId() (int64, error) {
	return 0, errors.New("there is no last id: use QueryRow, with RETURN id(n) or RETURNING")
}

// runScript stops at the first failure, whose place it gives within the script.
func runScript(ctx context.Context, on runner, script string, params map[string]any) (total result, _ error) {
	for _, statement := range lexer.Split(script) {
		affected, err := discardRows(on.Stream(ctx, statement.Text, params))
		if failure, ok := errors.AsType[*core.Error](err); ok && failure.Line > 0 {
			failure.Line, failure.Column = statement.Place(failure.Line, failure.Column)
		}
		if err != nil {
			return 0, err
		}
		total += affected
	}
	return total, nil
}

func discardRows(rows *core.Rows, err error) (result, error) {
	if err != nil {
		return 0, err
	}
	for rows.Next() {
	}
	return result(rows.Summary().Affected), rows.Err()
}
