package function

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/regex"
)

// Pattern compiles a regular expression, unless it is that of the call before.
func (e *Env) Pattern(source string, options regex.Options) *regex.Pattern {
	if !e.pattern.Is(source, options) {
		e.pattern = regex.Compile(source, options)
		// A hit in the shared cache costs the same, so that the work does not depend on other statements.
		e.Spend(e.pattern.Size())
	}
	return e.pattern
}

// Matcher readies a pattern for a text. The result is good until the next call.
func (e *Env) Matcher(pattern *regex.Pattern, text string) *regex.Matcher {
	if e.matcher == nil {
		e.matcher = &regex.Matcher{}
	}
	e.matcher.Start(pattern, text, e.Mem, e.Spend)
	return e.matcher
}

func matches(env *Env, args []datum.Value) datum.Value {
	if args[0].Kind() != datum.KindString || args[1].Kind() != datum.KindString {
		return datum.Null
	}
	mark := env.Mem.Mark()
	found := env.Matcher(env.Pattern(args[1].Str(), 0), args[0].Str()).MatchesWhole()
	env.Mem.Rewind(mark)
	return datum.Bool(found)
}
