package function

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/datum"
)

var takesTrimmed = []Param{{Name: "text", Type: datum.TypeString}, {Name: "characters", Type: datum.TypeString, Optional: true}}

func trim(env *Env, args []datum.Value) datum.Value {
	return trimEnd(env, trimStart(env, args[0], args[1:]), args[1:])
}

func trimStart(env *Env, text datum.Value, characters []datum.Value) datum.Value {
	for i, char := range text.Str() {
		env.paceByte(i)
		if !isTrimmed(env, char, characters) {
			return text.Substring(i, text.Len())
		}
	}
	return text.Substring(0, 0)
}

func trimEnd(env *Env, text datum.Value, characters []datum.Value) datum.Value {
	kept := text.Str()
	for i := 0; kept != ""; i++ {
		char, size := utf8.DecodeLastRuneInString(kept)
		env.paceByte(i)
		if !isTrimmed(env, char, characters) {
			break
		}
		kept = kept[:len(kept)-size]
	}
	return text.Substring(0, len(kept))
}

// isTrimmed takes the optional argument as a slice. Without it, white space goes.
func isTrimmed(env *Env, char rune, characters []datum.Value) bool {
	if len(characters) == 0 {
		return unicode.IsSpace(char)
	}
	env.spendBytes(characters[0].Len())
	return strings.ContainsRune(characters[0].Str(), char)
}
