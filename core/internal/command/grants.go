package command

import "strings"

func showGrants(c *Context) {
	c.Describe("kind", "name", "column", "role", "privileges", "definition")
	orNull := func(name string) any {
		if name == "" {
			return nil
		}
		return name
	}
	for _, g := range c.State().Tables.GrantsSeenBy(c.State().Role) {
		c.EmitRow(strings.ToLower(g.Kind), g.Name, orNull(g.Column), orNull(g.Grantee), g.Privileges.Words(), g.Statement())
	}
}
