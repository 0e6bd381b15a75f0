package relink

import (
	"regexp"
	"slices"
)

// neverReturns names the runtime's functions that only ever unwind the stack, with their
// caller not resumed. A function that asked for more stack starts again from its top.
var neverReturns = regexp.MustCompile(`^runtime\.(gopanic|sigpanic|throw|fatal|morestack(_noctxt)?|` +
	`goPanic\w+|panic(divide|shift|dottype|nildottype|wrap|unsafe|rangestate|makeslice)\w*)$`)

// usualExits are called by every program, so one that is never shortened has been renamed or reshaped.
var usualExits = [...]string{"runtime.gopanic", "runtime.sigpanic", "runtime.goPanicIndex", "runtime.morestack_noctxt"}

// exits shortens the calls that never return, of which there is one for each check of a
// bound or a pointer. The compiler lets them fall into whatever block comes next, which
// would make false loops.
type exits struct {
	isExit    map[int64]bool
	names     map[int64]string
	firstStub int
	callees   []int64 // each has a stub, which pushes the return address that it is given
	missed    int     // calls that could not be shortened
}

func newExits(names map[int64]string, functions int) *exits {
	e := &exits{isExit: map[int64]bool{}, names: names, firstStub: functions}
	for index, name := range names {
		e.isExit[index] = neverReturns.MatchString(name)
	}
	return e
}

// directCall is how the compiler calls a function.
func directCall(returnAddress instruction, callee int64) []instruction {
	return slices.Concat(beforeAddress, []instruction{returnAddress, {op: opI64Store, others: "\x03"}, {op: opI32Const}, {op: opCall, value: callee}})
}

func (e *exits) shorten(code []instruction) []instruction {
	const beforeCall, addressAt, afterCall = 9, 6, 3
	out := code[:0]
	for at := 0; at < len(code); at++ {
		out = append(out, code[at])
		first := len(out) - 1 - beforeCall
		if code[at].op != opCall || !e.isExit[code[at].value] || first < 0 || at+afterCall >= len(code) {
			continue
		}
		address, callee := out[first+addressAt], code[at].value
		if code[at+afterCall].op == opUnwindIf && slices.Equal(out[first:], directCall(address, callee)) {
			out = append(out[:first], address, instruction{op: opCall, value: e.stub(callee)}, instruction{op: opReturn})
			at += afterCall
		} else {
			e.missed++
		}
	}
	return out
}

// unseen returns one of usualExits of which no call was shortened, or "".
func (e *exits) unseen() string {
	for _, name := range usualExits {
		if !slices.ContainsFunc(e.callees, func(callee int64) bool { return e.names[callee] == name }) {
			return name
		}
	}
	return ""
}

func (e *exits) stub(callee int64) int64 {
	if !slices.Contains(e.callees, callee) {
		e.callees = append(e.callees, callee)
	}
	return int64(e.firstStub + slices.Index(e.callees, callee))
}

// stubbed returns the name of the function that a stub calls, or "" for what is no stub.
func (e *exits) stubbed(function int64) string {
	if int(function) < e.firstStub {
		return ""
	}
	return e.names[e.callees[int(function)-e.firstStub]]
}

func (e *exits) addStubs(sections [][]byte) {
	var stubs []*function
	for _, callee := range e.callees {
		stubs = append(stubs, &function{
			locals: []localRun{{1, typeI32}},
			code:   slices.Concat(loadStackPointer, directCall(instruction{op: opLocalGet}, callee), []instruction{{op: opEnd}}),
		})
	}
	addFunctions(sections, []byte{typeFunction, 1, typeI64, 1, typeI32}, stubs...)
}
