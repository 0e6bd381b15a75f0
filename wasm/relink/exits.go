package relink

import (
	"regexp"
	"strings"
)

// neverReturns names the runtime's functions that only ever unwind the stack, with their
// caller not resumed. A function that asked for more stack starts again from its top.
var neverReturns = regexp.MustCompile(`^runtime\.(gopanic|sigpanic|throw|fatal|morestack(_noctxt)?|` +
	`goPanic\w+|panic(divide|shift|dottype|nildottype|wrap|unsafe|rangestate|makeslice)\w*)$`)

// usualExits are called by every program, so one that is never shortened has been renamed or reshaped.
var usualExits = [...]string{"runtime.gopanic", nilPointer, "runtime.goPanicIndex", "runtime.morestack_noctxt"}

// exits shortens the calls that never return, of which there is one for each check of a
// bound or a pointer. The compiler lets them fall into whatever block comes next, which
// would make false loops.
type exits struct {
	names map[int64]string // of those functions
	// invalidAddress is the function that is called for an index out of bounds, or zero to leave those calls alone.
	invalidAddress int64
	shortened      map[string]bool
	missed         int // calls that could not be shortened
}

// nilPointer raises the error "invalid memory address or nil pointer dereference".
const nilPointer = "runtime.sigpanic"

// newExits makes every check of a bound fail as one of a pointer does, unless debug is set. Without
// a line to go with them, the index and the length are not worth the code that passes them.
func newExits(names map[int64]string, debug bool) *exits {
	e := &exits{names: map[int64]string{}, shortened: map[string]bool{}}
	for index, name := range names {
		if neverReturns.MatchString(name) {
			e.names[index] = name
		}
		if name == nilPointer && !debug {
			e.invalidAddress = index
		}
	}
	return e
}

// withoutArguments drops the stores to the frame with which some code ends, as far as they are a check's two arguments.
func withoutArguments(code []instruction) []instruction {
	for last := len(code) - 1; last > 0 && code[last].op == opI64Store && code[last].value <= 8; last = len(code) - 1 {
		first := last - lengthOfOperand(code[:last]) - 1
		if first < 0 || first >= last || code[first] != (instruction{op: opLocalGet, value: stackLocal}) {
			break
		}
		code = code[:first]
	}
	return code
}

func (e *exits) shorten(code []instruction) []instruction {
	const afterCall = 3
	out := code[:0]
	for at := 0; at < len(code); at++ {
		out = append(out, code[at])
		first, name := len(out)-callLength, e.names[code[at].value]
		if code[at].op != opCall || name == "" || first < 0 || at+afterCall >= len(code) {
			continue
		}
		address, _, ok := directCallAt(out[first:])
		if !ok || code[at+afterCall].op != opUnwindIf {
			e.missed++
			continue
		}
		if e.invalidAddress != 0 && strings.HasPrefix(name, "runtime.goPanic") {
			out = append(withoutArguments(simplify(out[:first])), directCall(address, e.invalidAddress)...)
		}
		out, e.shortened[name] = append(out, instruction{op: opReturn}), true
		at += afterCall
	}
	return out
}

// unseen returns one of usualExits of which no call was shortened, or "".
func (e *exits) unseen() string {
	for _, name := range usualExits {
		if !e.shortened[name] {
			return name
		}
	}
	return ""
}
