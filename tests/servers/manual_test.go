package servers

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The manual's test must never reach a Neo4j that its reader has.
func TestMain(m *testing.M) {
	_ = os.Unsetenv("NEO4J_URL")
	m.Run()
}

func TestTheManualShowsTheTestThatRuns(t *testing.T) {
	source, err := os.ReadFile("application_test.go")
	require.NoError(t, err)
	manual, err := os.ReadFile("../../docs/servers.md")
	require.NoError(t, err)
	_, shown, _ := strings.Cut(string(source), ")\n\n")
	require.NotEmpty(t, shown)
	assert.Contains(t, string(manual), shown)
}
