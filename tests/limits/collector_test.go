package limits

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/ebbgraph/ebb/tests/harness"
)

// Parsing and planning are what use Go's heap, so this runs through many collections.
func TestDistinctQueriesLeaveTheHeapWhole(t *testing.T) {
	db := harness.Open(t)
	db.Query("UNWIND range(0, 9) AS i CREATE (:A {k: i})-[:R]->(:B {k: i})")
	for i := range 3000 {
		query := fmt.Sprintf("MATCH (a%d:A {k: %d})-[:R]->(b) WITH b, [x IN range(1, 3) | x + %[1]d] AS l RETURN b.k + l[0] AS v%[1]d ORDER BY v%[1]d", i, i%10)
		require.EqualValues(t, i%10+1+i, db.Value(query))
	}
}

func TestTheModuleRefusesAConcurrentCollector(t *testing.T) {
	if harness.Native() {
		t.Skip("only the module is compiled without write barriers")
	}
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer runtime.Close(t.Context())
	wasi_snapshot_preview1.MustInstantiate(t.Context(), runtime)
	_, err := runtime.NewHostModuleBuilder("ebb").NewFunctionBuilder().
		WithFunc(func(int32, int32, int64, int32, int32) int32 { return -1 }).Export("host").Instantiate(t.Context())
	require.NoError(t, err)

	// This is what a setting that never reached the runtime looks like.
	misspelt := bytes.ReplaceAll(harness.Module(t), []byte("gcstoptheworld=1"), []byte("gcstoptheworId=1"))
	var complaint bytes.Buffer
	_, err = runtime.InstantiateWithConfig(t.Context(), misspelt, wazero.NewModuleConfig().WithStartFunctions("_initialize").WithStderr(&complaint))
	require.Error(t, err)
	assert.Contains(t, complaint.String(), "needs a collector that stops the world")
}
