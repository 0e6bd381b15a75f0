package command

import (
	"maps"
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/executor/hostio"
)

func alterRole(c *Context, s *ast.AlterRole) {
	c.State().MustHaveRole(s.Name.Text, s.Name.Offset)
	setVerifier(c, s.Name.Text, verifierOf(c, s.Password))
}

// setVerifier takes an empty one for none.
func setVerifier(c *Context, role, verifier string) {
	c.ChangeCatalog(func(next *database.Catalog) {
		verifiers := map[string]string{}
		maps.Copy(verifiers, next.Verifiers)
		verifiers[role] = verifier
		if verifier == "" {
			delete(verifiers, role)
		}
		next.Verifiers = verifiers
	})
}

// verifierOf has the host hash a password. As in PostgreSQL, one that is hashed already is kept as it is.
func verifierOf(c *Context, written ast.Expr) string {
	invalid := func(format string, args ...any) *fault.Error {
		return fault.New(fault.Argument, "InvalidPassword", format, args...)
	}
	var password string
	switch literal, isLiteral := written.(*ast.Literal); {
	case !isLiteral:
		if value := Evaluate(c, BindList(c, []ast.Expr{written}, true))[0]; value.Kind() == datum.KindString {
			password = strings.Clone(value.Str())
		}
	case literal.Value == nil:
		return ""
	default:
		password = strings.Clone(literal.Value.(string))
	}
	switch {
	case password == "" || len(password) > hostio.MaxPasswordBytes:
		panic(invalid("a password is a string of 1 to %d bytes; PASSWORD NULL takes one away", hostio.MaxPasswordBytes))
	case isVerifier(password):
		return password
	case c.DB.Host.HashPassword == nil:
		panic(invalid("%v", hostio.ErrCannotHash))
	}
	verifier, err := c.DB.Host.HashPassword(password)
	if err != nil {
		panic(invalid("%v", err))
	}
	if !isVerifier(verifier) {
		panic(invalid("the host did not hash the password as SCRAM-SHA-256 does"))
	}
	return verifier
}

// isVerifier knows the form SCRAM-SHA-256$iterations:salt$stored key:server key, of which the last three are in base 64.
func isVerifier(text string) bool {
	const keyLength = 44
	rest, isSCRAM := strings.CutPrefix(text, "SCRAM-SHA-256$")
	iterations, rest, _ := strings.Cut(rest, ":")
	salt, keys, _ := strings.Cut(rest, "$")
	storedKey, serverKey, _ := strings.Cut(keys, ":")
	count, err := strconv.Atoi(iterations)
	return isSCRAM && err == nil && count > 0 && salt != "" && len(salt)%4 == 0 && len(storedKey) == keyLength && len(serverKey) == keyLength &&
		strings.Trim(salt+storedKey+serverKey, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=") == ""
}
