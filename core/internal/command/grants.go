package command

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
)

func showGrants(c *Context) {
	c.Describe("kind", "name", "column", "role", "privileges", "definition")
	orNull := func(name string) any {
		if name == "" {
			return nil
		}
		return name
	}
	for _, g := range c.State().Tables.GrantsSeenBy(c.State().Role) {
		words := g.Privileges.Words()
		privileges := datum.NewItems(c.Mem, len(words))
		for i, word := range words {
			privileges[i] = datum.String(c.Mem, word)
		}
		c.EmitRow(strings.ToLower(g.Kind), g.Name, orNull(g.Column), orNull(g.Grantee), datum.List(privileges), g.Statement())
	}
}
