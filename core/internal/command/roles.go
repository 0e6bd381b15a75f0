package command

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/executor/schema"
)

func createRole(c *Context, s *ast.CreateRole) {
	if at, exists := slices.BinarySearch(c.State().Roles, s.Name.Text); !exists {
		c.ChangeCatalog(func(next *database.Catalog) { next.Roles = slices.Insert(next.Roles, at, s.Name.Text) })
		if s.Password != nil {
			setVerifier(c, s.Name.Text, verifierOf(c, s.Password))
		}
	} else if !s.IfNotExists {
		panic(fault.New(fault.Semantic, "AlreadyExists", "there is already a role named %q", s.Name.Text).At(s.Name.Offset))
	}
}

func dropRole(c *Context, s *ast.DropRole) {
	state, name := c.State(), s.Name.Text
	if s.IfExists && !slices.Contains(state.Roles, name) {
		return
	}
	state.MustHaveRole(name, s.Name.Offset)
	for _, graph := range state.Graphs {
		for _, policy := range graph.Schema[schema.Policy] {
			if slices.Contains(policy.Roles, name) {
				panic(fault.New(fault.Semantic, "RoleInUse", "the policy %s is for the role %s; drop it first", policy.Name, name).At(s.Name.Offset))
			}
		}
	}
	for _, grant := range state.Tables.Grants() {
		if grant.Grantee == name {
			panic(fault.New(fault.Semantic, "RoleInUse", `role "%s" cannot be dropped because some objects depend on it: revoke its privileges on %s first`,
				name, grant.Name).At(s.Name.Offset))
		}
	}
	c.ChangeCatalog(func(next *database.Catalog) {
		next.Roles = slices.DeleteFunc(next.Roles, func(role string) bool { return role == name })
	})
	setVerifier(c, name, "")
}

func showRoles(c *Context) {
	c.Describe("name", "in_use")
	for _, role := range c.State().KnownRoles() {
		c.EmitRow(role, role == c.State().Role)
	}
}
