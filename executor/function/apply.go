package function

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
)

// Apply calls a function that is not an aggregate, with a number of arguments
// that the binder has checked.
func (d *Def) Apply(env *Env, args []datum.Value) datum.Value {
	if !d.SeesNull {
		for _, arg := range args {
			if arg.IsNull() {
				return datum.Null
			}
		}
	}
	for i, arg := range args {
		if param := &d.Params[min(i, len(d.Params)-1)]; !param.Type.Has(arg.Kind()) && !arg.IsNull() {
			if arg.IsVirtual() {
				if v, answered := d.ofVirtual(env, arg); answered {
					return v
				}
			}
			if d.Lenient {
				return datum.Null
			}
			panic(d.wrongKind(param, arg))
		}
	}
	return d.Call(env, args)
}

func (d *Def) wrongKind(param *Param, got datum.Value) *fault.Error {
	if d.IsOperator() {
		return fault.New(fault.Type, "InvalidArgumentValue", "%s: %s must be of type %s, not %s",
			d.Signature(), param.Name, param.Type, got.Kind())
	}
	return wrongKind(d.Name, param.Name, param.Type, got)
}

func wrongKind(function, param string, want datum.Type, got datum.Value) *fault.Error {
	return fault.New(fault.Type, "InvalidArgumentValue", "%s(): %s must be of type %s, not %s",
		function, param, want, got.Kind())
}

func outOfRange(format string, args ...any) *fault.Error {
	return fault.New(fault.Argument, "NumberOutOfRange", format, args...)
}

const (
	bytesPerUnit = 64
	// stride is the units of work that a long loop does between checkpoints.
	stride = 1024
)

// paceItem is the checkpoint of a loop that has reached item i.
func (env *Env) paceItem(i int) {
	if i&(stride-1) == stride-1 {
		env.Spend(stride)
	}
}

// paceByte is the checkpoint of a loop that has reached its ith byte or character.
func (env *Env) paceByte(i int) {
	if i&(stride*bytesPerUnit-1) == stride*bytesPerUnit-1 {
		env.Spend(stride)
	}
}

// spendBytes accounts for one quick pass over n bytes, such as a copy.
func (env *Env) spendBytes(n int) {
	if n >= bytesPerUnit {
		env.Spend(n / bytesPerUnit)
	}
}
