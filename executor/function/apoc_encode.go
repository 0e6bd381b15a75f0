package function

import (
	"encoding/base64"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/datum"
)

func urlEncode(env *Env, args []datum.Value) datum.Value {
	const hex = "0123456789ABCDEF"
	encoded, room := datum.NewBytes(env.Mem, datum.KindString, 3*args[0].Len())
	room = room[:0]
	for i, b := range args[0].Bytes() {
		env.paceByte(i)
		switch {
		case b == ' ':
			room = append(room, '+')
		case b < utf8.RuneSelf && isLetterOrDigit(rune(b)), strings.IndexByte(".-*_", b) >= 0:
			room = append(room, b)
		default:
			room = append(room, '%', hex[b>>4], hex[b&15])
		}
	}
	return encoded.Substring(0, len(room))
}

func urlDecode(env *Env, args []datum.Value) datum.Value {
	text := args[0].Str()
	decoded, room := datum.NewBytes(env.Mem, datum.KindString, len(text))
	room = room[:0]
	for at := 0; at < len(text); at++ {
		env.paceByte(len(room))
		b := text[at]
		switch b {
		case '+':
			b = ' '
		case '%':
			code, err := strconv.ParseUint(text[at+1:min(at+3, len(text))], 16, 8)
			if err != nil || at+3 > len(text) {
				panic(invalidArgument("apoc.text.urldecode(): two hexadecimal digits must follow the %% in %.10q", text[at:]))
			}
			b, at = byte(code), at+2
		}
		room = append(room, b)
	}
	return validText(env, decoded.Substring(0, len(room)))
}

// validText puts U+FFFD for each byte that is no part of a character.
func validText(env *Env, bytes datum.Value) datum.Value {
	return rewrite(env, bytes.Str(), func(out *datum.Buffer, _, r rune) { out.AppendRune(r) })
}

func base64Encode(env *Env, args []datum.Value) datum.Value {
	encoded, room := datum.NewBytes(env.Mem, datum.KindString, base64.StdEncoding.EncodedLen(args[0].Len()))
	base64.StdEncoding.Encode(room, args[0].Bytes())
	env.spendBytes(len(room))
	return encoded
}

func base64Decode(env *Env, args []datum.Value) datum.Value {
	digits := args[0].Substring(0, len(strings.TrimRight(args[0].Str(), "=")))
	decoded, room := datum.NewBytes(env.Mem, datum.KindString, digits.Len())
	n, err := base64.RawStdEncoding.Decode(room, digits.Bytes())
	if err != nil {
		panic(invalidArgument("apoc.text.base64Decode(): %.40q is not Base64", args[0].Str()))
	}
	return validText(env, decoded.Substring(0, n))
}
