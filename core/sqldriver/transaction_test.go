package sqldriver_test

import (
	"context"
	"database/sql"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// manyRows takes several steps, so its statement is still running when the first is read.
const (
	manyRows      = 300
	longRows      = "UNWIND range(1, 300) AS i WITH i, range(1, 1000) AS ballast "
	endlessWrites = "UNWIND range(1, 1000000000000) AS i CREATE (:Lost) RETURN i"
)

func TestQueryRowKeepsAllItsWrites(t *testing.T) {
	db := open(t, "")
	require.NoError(t, db.QueryRow(longRows+"CREATE () RETURN ballast").Scan(new(any)))
	assert.Equal(t, manyRows, vertices(t, db))

	err := db.QueryRow(longRows + "CREATE () RETURN ballast + 1 / (300 - i)").Scan(new(any))
	assert.Equal(t, "ArithmeticError", failure(t, err).Class)
	assert.Equal(t, manyRows, vertices(t, db))
}

func TestStatementsRunInsideTheLoopOverRows(t *testing.T) {
	nest := func(on runner) {
		rows, err := on.Query(longRows + "RETURN i, ballast")
		require.NoError(t, err)
		defer rows.Close()
		for want := 1; rows.Next(); want++ {
			var i int
			require.NoError(t, rows.Scan(&i, new(any)))
			require.Equal(t, want, i)
			exec(t, on, "CREATE ()")
		}
		require.NoError(t, rows.Err())
	}
	db := open(t, "")
	nest(db)
	tx, err := db.Begin()
	require.NoError(t, err)
	nest(tx)
	require.NoError(t, tx.Commit())
	assert.Equal(t, 2*manyRows, vertices(t, db))
}

func TestCancellingRollsBackAndFreesTheTurn(t *testing.T) {
	db := open(t, "")
	ctx, cancel := context.WithCancel(t.Context())
	rows, err := db.QueryContext(ctx, endlessWrites)
	require.NoError(t, err)
	require.True(t, rows.Next())
	cancel()
	assert.Equal(t, 0, vertices(t, db))
	for rows.Next() {
	}
	assert.ErrorIs(t, rows.Err(), context.Canceled)

	ctx, cancel = context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	_, err = db.ExecContext(ctx, endlessWrites)
	assert.ErrorIs(t, err, context.DeadlineExceeded)

	ctx, cancel = context.WithCancel(t.Context())
	tx, err := db.BeginTx(ctx, nil)
	require.NoError(t, err)
	exec(t, tx, "CREATE ()")
	cancel()
	assert.Equal(t, 0, vertices(t, db))
	assert.Error(t, tx.Commit())
}

func TestTransactionKeepsOthersWaitingAndRollsBack(t *testing.T) {
	db := open(t, "")
	tx, err := db.Begin()
	require.NoError(t, err)
	exec(t, tx, "CREATE ()")
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	assert.ErrorIs(t, db.PingContext(ctx), context.DeadlineExceeded)
	require.NoError(t, tx.Rollback())

	tx, err = db.Begin()
	require.NoError(t, err)
	exec(t, tx, "CREATE ()")
	_, err = tx.Exec("RETURN 1 / 0")
	require.Error(t, err)
	assert.Equal(t, "TransactionFailed", failure(t, tx.Commit()).Code)
	assert.Equal(t, 0, vertices(t, db))

	tx, err = db.BeginTx(t.Context(), &sql.TxOptions{ReadOnly: true})
	require.NoError(t, err)
	assert.Equal(t, 0, vertices(t, db), "readers share the database")
	_, err = tx.Exec("CREATE ()")
	assert.Equal(t, "ReadOnlyTransaction", failure(t, err).Code)
	require.NoError(t, tx.Rollback())
}

func TestBeginCannotOutliveItsCall(t *testing.T) {
	db := open(t, "")
	_, err := db.Exec("BEGIN; CREATE ()")
	assert.Equal(t, "TransactionLeftOpen", failure(t, err).Code)
	assert.Equal(t, "TransactionLeftOpen", failure(t, db.QueryRow("BEGIN").Err()).Code)
	assert.Equal(t, 0, vertices(t, db))
}

func TestGoroutinesLoseNoUpdate(t *testing.T) {
	const goroutines, rounds = 8, 20
	db := open(t, "")
	exec(t, db, "CREATE (:Counter {n: 0})")
	var group sync.WaitGroup
	for range goroutines {
		group.Go(func() {
			for range rounds {
				tx, err := db.Begin()
				if !assert.NoError(t, err) {
					return
				}
				var n int
				assert.NoError(t, tx.QueryRow("MATCH (c:Counter) RETURN c.n").Scan(&n))
				_, err = tx.Exec("MATCH (c:Counter) SET c.n = $1", n+1)
				assert.NoError(t, err)
				assert.NoError(t, tx.Commit())
				assert.NoError(t, db.QueryRow("UNWIND range(1, 9) AS i MATCH (c:Counter) SET c.n = c.n + 1 RETURN i").Scan(&n))
			}
		})
	}
	group.Wait()
	assert.Equal(t, goroutines*rounds*10, scan[int](t, db, "MATCH (c:Counter) RETURN c.n"))
}
