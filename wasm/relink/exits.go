package relink

import (
	"maps"
	"regexp"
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
	names     map[int64]string // of those functions
	shortened map[string]bool
	missed    int // calls that could not be shortened
}

func newExits(names map[int64]string) *exits {
	maps.DeleteFunc(names, func(_ int64, name string) bool { return !neverReturns.MatchString(name) })
	return &exits{names: names, shortened: map[string]bool{}}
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
		if _, _, ok := directCallAt(out[first:]); ok && code[at+afterCall].op == opUnwindIf {
			out, e.shortened[name] = append(out, instruction{op: opReturn}), true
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
		if !e.shortened[name] {
			return name
		}
	}
	return ""
}
