package jsonrows

// A scan consumes no text, so when the buffer runs out it can start over with more. The
// zeros that follow the buffer's text stop it with no test for the end. Each function
// returns where it stopped, and what it expected there if that is not the end of its part.

// scanObject finds the members of the object at an offset.
func (r *Reader) scanObject(start int, wrapped bool) (at int, expected string) {
	at = start
	if r.input.ByteAt(at) != '{' {
		return at, "an object for each row"
	}
	for at = r.afterSpace(at + 1); r.input.ByteAt(at) != '}'; {
		m := member{wrapped: wrapped}
		m.rawKey.from = int32(at)
		if r.input.ByteAt(at) != '"' {
			return at, "a key in double quotes"
		}
		at, expected = r.scanString(at)
		if expected != "" {
			return at, expected
		}
		m.rawKey.to, at = int32(at), r.afterSpace(at)
		if r.input.ByteAt(at) != ':' {
			return at, "a colon"
		}
		m.raw.from = int32(r.afterSpace(at + 1))
		at, expected = r.scanMember(m)
		if expected != "" {
			return at, expected
		}
		at = r.afterSpace(at)
		if r.input.ByteAt(at) == ',' {
			at = r.afterSpace(at + 1)
		} else if r.input.ByteAt(at) != '}' {
			return at, "a comma or }"
		}
	}
	return at + 1, ""
}

// scanMember goes on from the start of a member's value.
func (r *Reader) scanMember(m member) (at int, expected string) {
	at = int(m.raw.from)
	if !m.wrapped && r.input.ByteAt(at) == '{' && r.file.Wrapper != "" && r.text(span{m.rawKey.from + 1, m.rawKey.to - 1}) == r.file.Wrapper {
		return r.scanObject(at, true)
	}
	at, expected = r.scanValue(at)
	m.raw.to = int32(at)
	r.members.Append(r.mem, m)
	return at, expected
}

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\r' || b == '\t' }

func (r *Reader) afterSpace(at int) int {
	for isSpace(r.input.ByteAt(at)) {
		at++
	}
	return at
}

func (r *Reader) scanString(opening int) (at int, expected string) {
	for at = opening + 1; ; at++ {
		switch r.input.ByteAt(at) {
		case '"':
			return at + 1, ""
		case 0, '\n', '\r':
			return at, "a closing quote"
		case '\\':
			if r.input.ByteAt(at+1) != 0 {
				at++
			}
		}
	}
}

// scanValue only finds a value's end. Decoding it checks the rest.
func (r *Reader) scanValue(start int) (at int, expected string) {
	depth := 0
	for at = start; ; {
		switch b := r.input.ByteAt(at); {
		case b == '"' && (depth > 0 || at == start):
			at, expected = r.scanString(at)
			if expected != "" || depth == 0 {
				return at, expected
			}
		case b == '[' || b == '{':
			at, depth = at+1, depth+1
		case (b == ']' || b == '}') && depth > 0:
			at, depth = at+1, depth-1
			if depth == 0 {
				return at, ""
			}
		case depth > 0 && b == 0:
			return at, "a closing bracket"
		case depth > 0 || b > ' ' && b != ',' && b != '}' && b != ']':
			at++
		case at == start:
			return at, "a value"
		default:
			return at, ""
		}
	}
}
