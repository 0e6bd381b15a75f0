package connections

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestACancelKeepsWholeBatchesAndNobodyReadsBetweenThem(t *testing.T) {
	h := newHost(t)
	writer, _ := h.start(1, "UNWIND range(1, 1000000000000) AS i CALL { CREATE (:Kept) } IN TRANSACTIONS OF 7 ROWS")
	reader := h.mustWait(2, "MATCH (n:Kept) RETURN count(*)")
	require.Nil(t, h.step(writer).Error)
	require.True(t, h.step(reader).Waiting)

	failure := h.cancel(writer).Error
	kept := h.integer(h.finish(reader, h.step(reader)))
	require.Positive(t, kept)
	assert.Zero(t, kept%7)
	assert.Equal(t, fmt.Sprintf("the statement was cancelled (transactions committed: %d)", kept/7), failure.Message)
}

func TestTheOwnerTerminatesWhatARoleCannotSee(t *testing.T) {
	const terminate = "SHOW TRANSACTIONS YIELD transactionId AS id, currentQuery WHERE currentQuery STARTS WITH 'UNWIND' TERMINATE TRANSACTION id YIELD message RETURN count(*)"
	h := newHost(t)
	h.run(0, "CREATE ROLE clerk")
	h.run(2, "SET ROLE clerk")
	reader, _ := h.start(1, endlessRead)
	assert.Equal(t, int64(0), h.integer(h.run(2, terminate)))
	assert.Nil(t, h.step(reader).Error)
	assert.Equal(t, int64(1), h.integer(h.run(3, terminate)))
	assert.Equal(t, "Terminated", h.finish(reader, h.step(reader)).Error.Code)
}

func TestAWaitingStatementIsListedWithoutItsPassword(t *testing.T) {
	h := newHost(t)
	h.run(1, "BEGIN")
	h.run(1, "CREATE ()")
	h.mustWait(2, "CREATE ROLE clerk PASSWORD 'sesame'")

	listed := h.run(1, "SHOW TRANSACTIONS YIELD currentQuery WHERE currentQuery = '' RETURN count(*)")

	assert.Equal(t, int64(1), h.integer(listed))
}

func TestAWaitingStatementIsListedWithItsWait(t *testing.T) {
	h := newHost(t)
	h.run(1, "BEGIN")
	h.run(1, "CREATE ()")
	h.mustWait(2, "CREATE (:Late)")

	listed := h.run(1, `SHOW TRANSACTIONS YIELD currentQuery, currentQueryStatus, waitTime, currentQueryWaitTime
		WHERE currentQueryStatus = 'waiting' AND waitTime = currentQueryWaitTime AND currentQuery = 'CREATE (:Late)' RETURN count(*)`)

	assert.Equal(t, int64(1), h.integer(listed))
}
