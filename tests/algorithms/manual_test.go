package algorithms

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

// tests/docs leaves these examples, since they need a data set. A comment after a statement is its rows.
func TestTheManualsTourOfAirRoutes(t *testing.T) {
	db := harness.Open(t, harness.WithFiles(harness.AirRoutes(t)))
	page, err := os.ReadFile(filepath.Join(harness.Root(t), "docs", "algorithms.md"))
	require.NoError(t, err)
	checked := 0
	for _, block := range regexp.MustCompile("(?s)```cypher by-hand\n(.*?)\n```").FindAllStringSubmatch(string(page), -1) {
		for statement := range strings.SplitSeq(block[1], "\n\n") {
			text, shown, isShown := strings.Cut(statement, ";  // ")
			var rows []string
			for _, row := range db.Texts(text) {
				rows = append(rows, strings.Join(row, ", "))
			}
			if isShown {
				assert.Equal(t, shown, strings.Join(rows, "; "), text)
				checked++
			}
		}
	}
	assert.Equal(t, 6, checked)
}
