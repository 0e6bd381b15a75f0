package engine

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/spelling"
	"github.com/ebbgraph/ebb/executor/schema"
)

func (db *database) mustBeOwner() {
	if db.role != "" {
		panic(fault.New(fault.Permission, "NotTheOwner", "the role %s cannot change the schema; only the owner can", db.role))
	}
}

func (db *database) mustHaveRole(name ast.Name) {
	if !slices.Contains(db.roles, name.Text) {
		panic(fault.New(fault.Semantic, "NotFound", "there is no role named %q%s", name.Text, spelling.Hint(name.Text, db.roles)).At(name.Offset))
	}
}

func (db *database) createRole(c *ast.CreateRole) {
	if at, exists := slices.BinarySearch(db.roles, c.Name.Text); !exists {
		db.change(func(next *state) { next.roles = slices.Insert(next.roles, at, c.Name.Text) })
	} else if !c.IfNotExists {
		panic(fault.New(fault.Semantic, "AlreadyExists", "there is already a role named %q", c.Name.Text).At(c.Name.Offset))
	}
}

func (db *database) dropRole(c *ast.DropRole) {
	name := c.Name.Text
	if c.IfExists && !slices.Contains(db.roles, name) {
		return
	}
	db.mustHaveRole(c.Name)
	for _, graph := range db.graphs {
		for _, policy := range graph.schema[schema.Policy] {
			if slices.Contains(policy.Roles, name) {
				panic(fault.New(fault.Semantic, "RoleInUse", "the policy %s is for the role %s; drop it first", policy.Name, name).At(c.Name.Offset))
			}
		}
	}
	for _, grant := range db.catalog.Grants() {
		if grant.Grantee == name {
			panic(fault.New(fault.Semantic, "RoleInUse", `role "%s" cannot be dropped because some objects depend on it: revoke its privileges on %s first`,
				name, grant.Name).At(c.Name.Offset))
		}
	}
	db.change(func(next *state) {
		next.roles = slices.DeleteFunc(next.roles, func(role string) bool { return role == name })
	})
}

func (db *database) setRole(name ast.Name) {
	if db.roleIsFixed && name.Text != db.role {
		panic(fault.New(fault.Permission, "RoleIsFixed", "this connection was opened as the role %s, and cannot leave it", db.role).At(name.Offset))
	}
	if name.Text != "" {
		db.mustHaveRole(name)
	}
	db.change(func(next *state) { next.role = name.Text })
}
