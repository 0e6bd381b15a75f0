package executor

import (
	"fmt"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/expr"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/write"
)

// program is a statement, or one of the rules that it runs, on one graph.
type program struct {
	state  *op.Program
	reader *access.Reader
	rules  *write.Rules

	profile *Profile // or nil
	trace   *Trace   // or nil
	graphs  Graphs
	others  []otherGraph

	transactions Transactions

	operators int
	// scans has the operators that read a With which is yet to be built.
	scans map[*plan.With][]*scanWith
	// varyingScans has those built so far whose rows may change within a run.
	varyingScans []*scanWith
	limits       map[*plan.Limit]*limit
	// timeless is set for a generated property, whose value may not depend on when it is computed.
	timeless bool
}

func newProgram(state *op.Program, environment Environment) *program {
	p := &program{state: state, profile: environment.Profile, trace: environment.Trace, graphs: environment.Graphs, transactions: environment.Transactions}
	p.reader = access.NewReader(state.Run, environment.Schema, environment.Role, p)
	p.rules = write.NewRules(state, p.reader, environment.Deferred, p)
	return p
}

// ruleProgram starts the program of a rule, which reads as a role or, with asOwner, past the policies.
func (p *program) ruleProgram(statement *plan.Statement, role string, asOwner bool) *program {
	inner := &program{state: p.state.Child(len(statement.Slots))}
	inner.reader = p.reader.ForRule(role, asOwner, inner)
	return inner
}

// CompileExpr implements access.RuleCompiler.
func (p *program) CompileExpr(rule *schema.Rule, source schema.Program, scratch *batch.Scratch) access.RuleExpr {
	statement := source()
	inner := p.ruleProgram(statement, p.reader.Role, true)
	inner.timeless = rule.Kind == schema.Generated && p.state.Run.Graph.JoinIndex() == nil
	b := inner.newBuilder()
	value, own := statement.Body.Steps[0].(*plan.Project).Bindings[0].Value, scratch
	if expr.NeedsPieces(value) {
		own = b.Run.NewScratch(rule.Name)
	}
	b.UseScratch(own)
	eval := b.compiler().Compile(value)
	r := &routine{run: b.Run, rule: rule, inputs: statement.Inputs, frame: make([]batch.Vector, b.Slots)}
	return func(entities, old batch.Vector) (values batch.Vector) {
		r.call(entities, old, func() {
			if own == scratch {
				values = eval(batch.First(len(entities)))
			} else {
				values = computeInPieces(eval, len(entities), own, scratch)
			}
		})
		return values
	}
}

// computeInPieces copies the values of n rows out of an expression's own scratch, a piece at a time.
func computeInPieces(eval expr.Eval, n int, own, out *batch.Scratch) batch.Vector {
	var piece batch.Vector
	values := out.Vector(n)
	own.InPieces(n, func(from, to int) { piece = eval(batch.First(to)[from:]) }, func(from, _ int) bool {
		for i, value := range piece {
			values[from+i] = datum.Copy(out.Context, value)
		}
		return true
	})
	return values
}

// CompileTrigger implements write.TriggerCompiler.
func (p *program) CompileTrigger(trigger *schema.Rule, role string, depth int) write.TriggerBody {
	statement := trigger.Body()
	inner := p.ruleProgram(statement, role, false)
	inner.rules = p.rules.ForTrigger(inner.state, inner.reader, depth)
	portal := inner.portal(statement)
	r := &routine{run: p.state.Run, rule: trigger, inputs: statement.Inputs, frame: portal.frame}
	return func(entity, old batch.Vector) { r.call(entity, old, portal.runToEnd) }
}

// routine calls the compiled expression or body of a rule, in that rule's own frame.
type routine struct {
	run    *batch.Run
	rule   *schema.Rule
	inputs []plan.Slot
	frame  []batch.Vector
}

// call runs f in the rule's frame. An error is made to name the rule, since its offset is not in the statement's text.
func (r *routine) call(entities, old batch.Vector, f func()) {
	outer, bounded := r.run.Frame, r.run.Unbound()
	defer func() {
		r.run.Frame = outer
		r.run.Rebound(bounded)
	}()
	r.run.Frame, r.frame[r.inputs[0]] = r.frame, entities
	if len(r.inputs) > 1 {
		r.frame[r.inputs[1]] = old
	}
	if raised := fault.Catch(f); raised != nil {
		if r.rule.Internal {
			raised.Offset = op.InRule
		} else if raised.Offset != op.InRule && op.IsRowError(raised) {
			raised.Offset, raised.Message = op.InRule, fmt.Sprintf("in the %s %s: %s", r.rule.Kind, r.rule.Name, raised.Message)
		}
		panic(raised)
	}
}
