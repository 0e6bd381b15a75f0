package sql

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/tests/harness"
)

func TestCurrvalGivesWhatItsOwnRowDrew(t *testing.T) {
	db := harness.Open(t)
	db.Query("CREATE TABLE t (id serial, again bigint, last bigint)")
	db.Query("PREPARE fill AS INSERT INTO t SELECT nextval('t_id_seq'), currval('t_id_seq'), lastval() FROM generate_series(1, 100)")
	db.Query("EXECUTE fill")
	db.Query("EXECUTE fill")
	assert.EqualValues(t, 200, db.Value("SELECT count(*) FROM t WHERE id = again AND id = last"))
	assert.Equal(t, [][]any{{int64(201), int64(202)}, {int64(203), int64(204)}},
		db.Query("SELECT nextval('t_id_seq'), nextval('t_id_seq') FROM (VALUES (1), (2)) v").Rows)
}
