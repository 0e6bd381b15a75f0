package build

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOneToolchainIsNamedEverywhere(t *testing.T) {
	for name, want := range map[string]string{"Makefile": "MODULE_GO := " + strings.Join(Env[:2], " ") + "\n", "README.md": Toolchain} {
		text, err := os.ReadFile("../../" + name)
		require.NoError(t, err)
		require.Contains(t, string(text), want, name)
	}
}
