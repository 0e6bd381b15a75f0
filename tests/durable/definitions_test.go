package durable

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/govalue"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/tests/harness"
)

func TestAMalformedVerifierIsAPassword(t *testing.T) {
	d := &disk{}
	key := strings.Repeat("A", 43) + "="
	run(open(t, d), "CREATE ROLE r PASSWORD 'SCRAM-SHA-256$99999999999999999999''x:AAAA$"+key+":"+key+"'")
	assert.NotContains(t, string(d.content), "99999999999999999999")
	assert.Equal(t, [][]any{{"r", false}}, open(t, diskWith(d.content)).Query("SHOW ROLES").Rows)
}

func TestRulesThatCallAHostsProcedureReopen(t *testing.T) {
	rows, err := govalue.Append(nil, [][]any{{1}})
	require.NoError(t, err)
	define := wire.Request{Op: wire.OpDefine, Procedure: &wire.Procedure{Name: "allowed", Columns: []wire.Field{{Name: "k", Type: "integer"}}, Rows: rows}}
	start := func(text string) wire.Request { return wire.Request{Op: wire.OpStart, Text: text} }
	send := func(raw *harness.Raw, requests ...wire.Request) (reply wire.Reply) {
		for _, request := range requests {
			reply = raw.Send(request)
			require.Nil(t, reply.Error, request.Text)
		}
		return reply
	}
	const isAllowed = "(EXISTS { CALL allowed() YIELD k WHERE k = n.k RETURN k })"
	d := &disk{}
	send(harness.OpenRaw(t, harness.WithStorage(d)), wire.Request{Op: wire.OpOpen}, define,
		start("CREATE (:A {k: 1}), (:A {k: 2})"), start("CREATE ROLE r"),
		start("CREATE POLICY p FOR (n:A) USING "+isAllowed),
		start("CREATE TRIGGER t FOR (n:A) AFTER UPDATE WHEN "+isAllowed+" EXECUTE { CREATE (:Audit) }"),
		wire.Request{Op: wire.OpClose})

	reopened, read := harness.OpenRaw(t, harness.WithStorage(diskWith(d.content))), start("MATCH (n:A) RETURN n.k")
	send(reopened, wire.Request{Op: wire.OpOpen}, start("SET ROLE r"))
	failure := reopened.Send(read).Error
	require.NotNil(t, failure)
	assert.Equal(t, "ProcedureNotFound", failure.Code)
	assert.Equal(t, 1, send(reopened, define, read).RowCount)
	send(reopened, wire.Request{Op: wire.OpClose})
}
