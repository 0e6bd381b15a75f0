package sql

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/tests/harness"
)

func TestClientsParametersAreTaken(t *testing.T) {
	db := harness.Open(t)
	for set, shown := range map[string][2]string{
		"SET DateStyle = ISO, MDY":                                                  {"datestyle", "ISO, MDY"},
		"SET TIME ZONE 'Etc/UTC'":                                                   {"TIME ZONE", "UTC"},
		"SET NAMES 'utf8'":                                                          {"client_encoding", "UTF8"},
		`SET application_name TO 'it''s a\b'`:                                       {"application_name", `it's a\b`},
		"SET search_path = ag_catalog, '$user', public":                             {"search_path", `ag_catalog, "$user", public`},
		"SET client_min_messages = warning":                                         {"client_min_messages", "warning"},
		"SET SESSION work_mem = 8MB":                                                {"work_mem", "8MB"},
		"SELECT set_config('batch_rows', '7', false)":                               {"batch_rows", "7"},
		"SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL READ COMMITTED": {"TRANSACTION ISOLATION LEVEL", "serializable"},
	} {
		db.Query(set)
		assert.Equal(t, shown[1], db.Value("SHOW "+shown[0]), set)
	}
	db.Query("SET batch_rows TO DEFAULT")
	assert.Equal(t, "1024", db.Value("SELECT current_setting('batch_rows')"))
	assert.Nil(t, db.Value("SELECT current_setting('absent', true)"))
	db.Query("PREPARE p AS SELECT 1")
	db.Query("DISCARD ALL")
	assert.Empty(t, db.Value("SHOW application_name"))
	assert.Equal(t, "PreparedStatementNotFound", db.Fail(`DEALLOCATE "p"`).Code)
}

func TestAValueThatWouldChangeAnswersIsRefused(t *testing.T) {
	db := harness.Open(t)
	for _, set := range []string{
		"SET DateStyle = 'ISO, DMY'", "SET timezone = 'Europe/Oslo'", "SET client_encoding = 'LATIN1'", "SET standard_conforming_strings = off",
		"SET IntervalStyle = iso_8601", "SET extra_float_digits = 0", "SET lock_timeout = '1s'", "SET session_replication_role = replica",
		"SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY", "SELECT set_config('TimeZone', 'EST', false)",
	} {
		assert.Equal(t, "UnsupportedFeature", db.Fail(set).Code, set)
	}
	assert.Contains(t, db.Fail("SET server_version = '9'").Message, "cannot be changed")
}

func TestLocalChangesEndWithTheTransaction(t *testing.T) {
	db := harness.Open(t)
	db.Query("CREATE ROLE clerk")
	const state = "SELECT current_user, current_setting('work_mem'), current_setting('application_name'), current_setting('search_path')"
	for _, text := range []string{
		"BEGIN", "SET LOCAL work_mem = '1MB'", "SET application_name = kept", "SELECT set_config('search_path', 'x', true)", `SET LOCAL ROLE "clerk"`,
	} {
		db.Query(text)
	}
	assert.Equal(t, [][]any{{"clerk", "1MB", "kept", "x"}}, db.Query(state).Rows)
	db.Query("COMMIT")
	db.Query("SET LOCAL application_name = lost")
	assert.Equal(t, [][]any{{"owner", "4MB", "kept", `"$user", public`}}, db.Query(state).Rows)

	db.Query("BEGIN")
	db.Query("SET TRANSACTION ISOLATION LEVEL SERIALIZABLE, READ ONLY")
	assert.Equal(t, "on", db.Value("SHOW transaction_read_only"))
	assert.Equal(t, "ReadOnlyTransaction", db.Fail("CREATE TABLE t (id int)").Code)
	db.Query("ROLLBACK")
	db.Query("CREATE TABLE t (id int)")
}
