package access

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/schema"
)

// Policies are those that bind a role for one command. Nil lets everything pass.
type Policies struct {
	scratch *batch.Scratch
	labels  []protectedLabel
}

// protectedLabel passes an entity that meets any of its permissive policies and all its restrictive ones.
type protectedLabel struct {
	Target
	permissive, restrictive []RuleExpr
}

// Policies compiles the USING conditions of a command's policies or, with written,
// their WITH CHECK. It returns nil if the role is not restricted.
func (r *Reader) Policies(command schema.Commands, written bool, scratch *batch.Scratch) *Policies {
	if !r.IsRestricted() {
		return nil
	}
	p := &Policies{scratch: scratch}
	for _, policy := range r.Schema[schema.Policy] {
		at := slices.IndexFunc(p.labels, func(l protectedLabel) bool { return l.Entity == policy.Entity && l.Label == policy.Label })
		if at < 0 {
			at, p.labels = len(p.labels), append(p.labels, protectedLabel{Target: r.Target(policy)})
		}
		condition := policy.Value
		if written && policy.Check != nil {
			condition = policy.Check
		}
		if condition == nil || policy.Commands&command == 0 || len(policy.Roles) > 0 && !slices.Contains(policy.Roles, r.Role) {
			continue
		}
		list := &p.labels[at].permissive
		if policy.Restrictive {
			list = &p.labels[at].restrictive
		}
		*list = append(*list, r.Compile(policy, condition, scratch))
	}
	return p
}

// Refuse marks the rows whose entity does not pass. It returns a policy of a label that refused one, or nil.
func (p *Policies) Refuse(entities batch.Vector, refused []bool) (by *schema.Rule) {
	for i := range p.labels {
		label, mark := &p.labels[i], p.scratch.Mark()
		if rows := label.Among(p.scratch, entities); len(rows) > 0 {
			for at, passes := range label.test(p.scratch, p.scratch.Pick(entities, rows)) {
				if !passes {
					refused[rows[at]], by = true, label.Rule
				}
			}
		}
		p.scratch.Release(mark)
	}
	return by
}

func (l *protectedLabel) test(scratch *batch.Scratch, entities batch.Vector) []bool {
	passes := ctx.MakeZero[bool](scratch.Context, len(entities))
	for _, policy := range l.permissive {
		for i, truth := range policy(entities, nil) {
			passes[i] = passes[i] || truth.IsTrue()
		}
	}
	for _, policy := range l.restrictive {
		for i, truth := range policy(entities, nil) {
			passes[i] = passes[i] && truth.IsTrue()
		}
	}
	return passes
}

// NoneRefused makes the marks of n rows, for Refuse.
func (p *Policies) NoneRefused(n int) []bool { return ctx.MakeZero[bool](p.scratch.Context, n) }

// Require fails unless every entity passes.
func (p *Policies) Require(entities batch.Vector, role, action string) {
	if p == nil {
		return
	}
	if by := p.Refuse(entities, p.NoneRefused(len(entities))); by != nil {
		panic(fault.New(fault.Permission, "PolicyViolation", "the policies for %s do not let the role %s %s", by.Target(), role, action))
	}
}

// Unrefused returns the rows that have not been refused.
func Unrefused(scratch *batch.Scratch, rows batch.Rows, refused []bool) batch.Rows {
	kept := scratch.Rows(len(rows))[:0]
	for i, row := range rows {
		if !refused[i] {
			kept = append(kept, row)
		}
	}
	return kept
}
