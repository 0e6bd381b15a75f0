//go:build !js

package password

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/xdg-go/scram"
)

// These are PostgreSQL's.
const (
	iterations = 4096
	saltBytes  = 16
	prefix     = "SCRAM-SHA-256$"
)

// Hash returns the verifier of a password, with a new salt, in the form in which PostgreSQL keeps one.
func Hash(password string) (string, error) {
	salt := make([]byte, saltBytes)
	_, _ = rand.Read(salt) // it never fails
	keys, err := derive(password, scram.KeyFactors{Salt: string(salt), Iters: iterations})
	if err != nil {
		return "", err
	}
	encode := base64.StdEncoding.EncodeToString
	return fmt.Sprintf("%s%d:%s$%s:%s", prefix, iterations, encode(salt), encode(keys.StoredKey), encode(keys.ServerKey)), nil
}

// Parse reads a verifier.
func Parse(verifier string) (keys scram.StoredCredentials, err error) {
	fields := strings.FieldsFunc(strings.TrimPrefix(verifier, prefix), func(r rune) bool { return r == ':' || r == '$' })
	if len(fields) != 4 {
		return keys, errors.New("the verifier is not SCRAM-SHA-256's")
	}
	keys.Iters, err = strconv.Atoi(fields[0])
	decode := func(field string) []byte {
		decoded, malformed := base64.StdEncoding.DecodeString(field)
		err = errors.Join(err, malformed)
		return decoded
	}
	keys.Salt, keys.StoredKey, keys.ServerKey = string(decode(fields[1])), decode(fields[2]), decode(fields[3])
	return keys, err
}

// Matches checks a password, in a time that does not depend on how much of it is right.
func Matches(keys scram.StoredCredentials, password string) bool {
	given, err := derive(password, keys.KeyFactors)
	return err == nil && subtle.ConstantTimeCompare(given.StoredKey, keys.StoredKey) == 1
}

// derive normalises the password with SASLprep. As in PostgreSQL, one that SASLprep refuses is taken as it is.
func derive(password string, factors scram.KeyFactors) (scram.StoredCredentials, error) {
	client, err := scram.SHA256.NewClient("", password, "")
	if err != nil {
		client, err = scram.SHA256.NewClientUnprepped("", password, "")
	}
	if err != nil {
		return scram.StoredCredentials{}, err
	}
	return client.GetStoredCredentialsWithError(factors)
}
