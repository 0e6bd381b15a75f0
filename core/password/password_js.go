package password

import "github.com/ebbgraph/ebb/executor/hostio"

// Hash always fails. Nobody logs in to the Worker, so it does without the cryptography.
func Hash(string) (string, error) { return "", hostio.ErrCannotHash }
