package rules

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/tests/harness"
)

func TestAViolationCutsALongValueBetweenCharacters(t *testing.T) {
	db := harness.Open(t)
	db.Query("CREATE CONSTRAINT one FOR (v:V) REQUIRE v.k IS UNIQUE")
	failure := db.Fail("CREATE (:V {k: $k}), (:V {k: $k})", harness.Params{"k": strings.Repeat("é", 300)})
	assert.Equal(t, `the constraint one on (:V) is broken: another vertex has k = "`+strings.Repeat("é", 199), failure.Message)
}
