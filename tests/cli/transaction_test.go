package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPipeTellsTheTransaction(t *testing.T) {
	p := startPipe(t)
	for _, step := range []struct {
		line, state string
		fails       bool
	}{
		{`{"query": "RETURN 1"}`, "", false},
		{`{"query": "BEGIN"}`, "open", false},
		{`not a request`, "open", true},
		{`{"query": "SAVEPOINT s"}`, "open", false},
		{`{"query": "RETURN 1 / 0"}`, "failed", true},
		{`{"query": "RETURN 1"}`, "failed", true},
		{`{"query": "ROLLBACK TO s"}`, "open", false},
		{`{"query": "RETRUN 1"}`, "failed", true},
		{`{"query": "COMMIT"}`, "", true},
		{`{"query": "RETURN 1 / 0"}`, "", true},
	} {
		answer := p.ask(step.line)
		assert.Equal(t, step.state, answer.Transaction, step.line)
		assert.Equal(t, step.fails, answer.Error != nil, step.line)
	}
}

func TestInputThatEndsInsideATransactionFails(t *testing.T) {
	left := ebb(t, "BEGIN; CREATE (); RETURN 1", "run", "--format", "agtype")
	assert.Equal(t, "1\n", left.stdout)
	assert.Contains(t, left.stderr, "ended inside a transaction, which is rolled back")
	assert.Equal(t, 1, left.status)

	piped := ebb(t, `{"query": "BEGIN"}`, "pipe")
	assert.Contains(t, piped.stderr, "ended inside a transaction, which is rolled back")
	assert.Equal(t, 1, piped.status)

	assert.Equal(t, outcome{}, ebb(t, "", "run", "--format", "agtype", "-c", "BEGIN; CREATE ()", "-c", "COMMIT"))
}

func TestRoleCannotBeLeft(t *testing.T) {
	got := ebb(t, "RETURN current_role(); RESET ROLE; RETURN 2", "run", "--format", "agtype", "--role", "clerk")
	assert.Equal(t, "\"clerk\"\n", got.stdout)
	assert.Equal(t, 1, got.status)

	assert.JSONEq(t, `[["clerk"]]`, string(startPipe(t, "--role", "clerk").ask(`{"query": "RETURN current_role()"}`).Rows))

	empty := ebb(t, "RETURN 1", "run", "--role", "")
	assert.Contains(t, empty.stderr, "the name is empty")
	assert.Equal(t, 2, empty.status)
}
