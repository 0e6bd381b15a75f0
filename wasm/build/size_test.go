package build_test

import (
	"bytes"
	"compress/gzip"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

func TestTheDownloadIsSmall(t *testing.T) {
	if harness.Checking {
		t.Skip("the checking build is not shipped")
	}
	module := harness.Module(t)
	var download bytes.Buffer
	w := gzip.NewWriter(&download)
	_, err := w.Write(module)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	require.LessOrEqual(t, download.Len(), 2_600_000)
	require.False(t, bytes.Contains(module, []byte("json.encodeState")), "the module has a type of encoding/json's encoder")
}
