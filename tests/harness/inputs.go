package harness

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// AirRoutes returns the folder of the air routes data, which is beside the checkout,
// and skips the test if it is not there.
func AirRoutes(t testing.TB) string {
	t.Helper()
	return sharedData(t, "air-routes")
}

// Graphalytics is the same for LDBC's example graphs and their reference outputs.
func Graphalytics(t testing.TB) string {
	t.Helper()
	return sharedData(t, "graphalytics")
}

func sharedData(t testing.TB, name string) string {
	t.Helper()
	dir := filepath.Join(Root(t), "..", "shared", "data", name)
	if _, err := os.Stat(dir); os.IsNotExist(err) {
		t.Skipf("the %s data is not in %s", name, dir)
	}
	return dir
}

// Joined formats each number from 0 to n-1, for the text of a long statement.
func Joined(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, separator)
}
