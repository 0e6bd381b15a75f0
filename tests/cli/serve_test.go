//go:build unix

package cli

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestServe(t *testing.T) {
	command := full.command(t, "serve", "--addr", "127.0.0.1:0")
	stdout, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	require.Regexp(t, `^http://127\.0\.0\.1:\d+/\n$`, line)
	url := strings.TrimSpace(line)

	for name, want := range map[string]struct{ contentType, start string }{
		"":         {"text/html; charset=utf-8", "<!doctype html>"},
		"main.js":  {"text/javascript; charset=utf-8", "export"},
		"ebb.wasm": {"application/wasm", "\x00asm"},
	} {
		response, err := http.Get(url + name)
		require.NoError(t, err)
		start, err := io.ReadAll(io.LimitReader(response.Body, int64(len(want.start))))
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, want.contentType, response.Header.Get("Content-Type"))
		assert.Equal(t, want.start, string(start))
	}

	second := ebb(t, "", "serve", "--addr", strings.Trim(strings.TrimPrefix(url, "http:"), "/"))
	assert.Equal(t, 1, second.status)
	assert.Contains(t, second.stderr, "address already in use")
	assert.Contains(t, second.stderr, url)

	require.NoError(t, command.Process.Signal(os.Interrupt))
	assert.NoError(t, command.Wait())
}

func TestServeDoesNotMoveFromATakenPort(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:3771")
	if err != nil {
		t.Skip("another program has the default port:", err)
	}
	defer taken.Close()
	command := full.command(t, "serve")
	var stderr strings.Builder
	command.Stderr = &stderr
	stdout, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	url, _ := bufio.NewReader(stdout).ReadString('\n') // empty once the command has ended
	require.Empty(t, url)
	require.Error(t, command.Wait())
	assert.Equal(t, 1, command.ProcessState.ExitCode())
	assert.Contains(t, stderr.String(), "http://127.0.0.1:3771/")
	assert.Contains(t, stderr.String(), "--addr")
}
