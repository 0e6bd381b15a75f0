package binder

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/spelling"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

// callProcedure binds CALL name(...), and returns what it yields. One that stands
// alone yields every column unless told otherwise.
func (b *binder) callProcedure(c *ast.CallProcedure, standalone bool) []plan.Column {
	procedure := b.procedures.find(c.Name)
	if c.YieldAll && !standalone {
		panic(syntaxError("UnexpectedSyntax", c.Offset, "YIELD * is only for a CALL that is the whole statement; name the columns"))
	}
	step := &plan.CallProcedure{Origin: b.origin, Procedure: procedure, Args: b.procedureArgs(c, procedure, standalone)}
	if plan.Writes(step) {
		b.mustMayWrite(procedure.Name, c.Offset)
	}
	if procedure.Commits {
		b.commitThrough(step)
	}
	yields := c.Yields
	if standalone && len(yields) == 0 {
		yields = yieldEach(procedure.Columns, c.Offset)
	}
	steps, result := []plan.Step{step}, plan.NoSlot
	if procedure.Lowered {
		steps, result = b.expand(procedure, step.Args, c.Offset)
	}
	columns := b.yield(step, yields)
	if procedure.SetsThrough != nil {
		b.setThrough(procedure, step.Args, c.Offset)
		return nil
	}
	if procedure.Lowered && len(columns) > 0 {
		steps = append(steps, &plan.Project{Origin: b.origin, Bindings: []plan.Binding{{Slot: step.Results[0], Value: b.ref(result, c.Offset)}}})
	}
	if c.Where != nil {
		steps = append(steps, &plan.Filter{Origin: b.origin, Condition: b.condition(c.Where, "WHERE")})
	}
	if c.Optional {
		b.emit(&plan.Apply{Origin: b.origin, Body: &plan.Pipeline{Steps: steps}, Returns: true, Optional: true, Fresh: slotsOf(columns)})
	} else {
		b.steps = append(b.steps, steps...)
	}
	return columns
}

func (b *binder) mustMayWrite(what string, offset int) {
	if b.readOnly {
		panic(misplaced(offset, "%s is not allowed here: a subquery within an expression cannot write", what))
	}
}

func (list Procedures) find(name ast.Name) *function.Procedure {
	procedures, sought := list(), withoutTier(name.Text)
	isName := func(known string) bool { return strings.EqualFold(known, sought) }
	for _, procedure := range procedures {
		if isName(procedure.Name) || slices.ContainsFunc(procedure.Aliases, isName) {
			return procedure
		}
	}
	names := make([]string, len(procedures))
	for i, procedure := range procedures {
		names[i] = procedure.Name
	}
	panic(fault.New(fault.Procedure, "ProcedureNotFound", "there is no procedure %s%s", name.Text, whyAbsent(sought, names)).At(name.Offset))
}

// procedureArgs binds a call's arguments. Without parentheses, they are the
// statement's parameters of the same names.
func (b *binder) procedureArgs(c *ast.CallProcedure, procedure *function.Procedure, standalone bool) []*plan.Expr {
	args := b.exprs(c.Args)
	for _, param := range procedure.Params {
		if !c.Implicit || param.Optional {
			break
		}
		if !standalone {
			panic(syntaxError("InvalidArgumentPassingMode", c.Name.Offset, "within a query, %s needs its arguments in parentheses", procedure.Name))
		}
		args = append(args, b.parameter(param.Name, c.Name.Offset))
	}
	callee := signature{name: procedure.Name, params: procedure.Params}
	callee.checkCount(len(args), c.Name.Offset)
	callee.checkTypes(args)
	return args
}

func yieldEach(columns []function.Param, offset int) (yields []ast.Yield) {
	for _, column := range columns {
		name := ast.Name{Offset: offset, Text: column.Name}
		yields = append(yields, ast.Yield{Column: name, As: name})
	}
	return yields
}

// yield gives slots to the columns asked for, and puts them in scope.
func (b *binder) yield(step *plan.CallProcedure, yields []ast.Yield) []plan.Column {
	offered := make([]string, len(step.Procedure.Columns))
	for i, column := range step.Procedure.Columns {
		offered[i] = column.Name
		step.Results = append(step.Results, plan.NoSlot)
	}
	var columns []plan.Column
	for _, y := range yields {
		i := slices.Index(offered, y.Column.Text)
		if i < 0 {
			panic(syntaxError("UndefinedVariable", y.Column.Offset, "%s has no column %s%s",
				step.Procedure.Name, y.Column.Text, spelling.Hint(y.Column.Text, offered)))
		}
		b.requireNew(y.As)
		if step.Results[i] == plan.NoSlot {
			step.Results[i] = b.statement.NewSlot(y.As.Text, step.Procedure.Columns[i].Type)
		}
		b.scope.names.put(y.As.Text, step.Results[i])
		columns = append(columns, plan.Column{Name: y.As.Text, Slot: step.Results[i]})
	}
	return columns
}

func (b *binder) callSubquery(c *ast.CallSubquery) {
	s := setting{role: callBody, readOnly: b.readOnly, caller: b.scope, leadingWithImports: !c.Scoped}
	if c.ImportAll {
		s.outer = b.scope
	} else if len(c.Imports) > 0 {
		s.outer = &scope{}
		for _, name := range c.Imports {
			s.outer.names.put(name.Text, b.resolve(name.Text, name.Offset))
		}
	}
	r := b.query(c.Query, s)
	for _, column := range r.columns {
		if _, found := b.scope.lookup(column.Name); found {
			panic(alreadyBound(ast.Name{Offset: c.Offset, Text: column.Name}, ", so the subquery must return it under another name"))
		}
		b.scope.names.put(column.Name, column.Slot)
	}
	apply := &plan.Apply{Origin: b.origin, Body: r.body, Returns: r.returns, Optional: c.Optional && r.returns, Fresh: slotsOf(r.columns)}
	if c.Batching != nil {
		b.emit(b.inTransactions(apply, c.Batching))
	} else {
		b.emit(apply)
	}
}
