package servers_test

import (
	"os"
	"testing"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/host/server"
)

// connect uses the Neo4j at NEO4J_URL, or else an Ebb of the test's own.
func connect(t *testing.T) neo4j.DriverWithContext {
	url, password := os.Getenv("NEO4J_URL"), os.Getenv("NEO4J_PASSWORD")
	if url == "" {
		ebb := server.ForTest(t)
		url, password = ebb.BoltURL, ebb.Password
	}
	driver, err := neo4j.NewDriverWithContext(url, neo4j.BasicAuth("neo4j", password, ""))
	require.NoError(t, err)
	t.Cleanup(func() { _ = driver.Close(t.Context()) })
	return driver
}

func TestFollowingTwiceCountsOnce(t *testing.T) {
	driver := connect(t)
	const follow = `
		MERGE (a:User {name: $from}) MERGE (b:User {name: $to}) MERGE (a)-[:FOLLOWS]->(b)
		RETURN COUNT { (b)<-[:FOLLOWS]-() } AS followers`
	for range 2 {
		result, err := neo4j.ExecuteQuery(t.Context(), driver, follow,
			map[string]any{"from": "Ada", "to": "Charles"}, neo4j.EagerResultTransformer)
		require.NoError(t, err)
		require.Equal(t, []any{int64(1)}, result.Records[0].Values)
	}
}
