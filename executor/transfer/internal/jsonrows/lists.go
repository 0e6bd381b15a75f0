package jsonrows

import (
	"strings"

	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/transfer/textfile"
)

// These walk a file's outer object, holding none of its members.

const (
	longestKey = 1 << 10
	mostLists  = 100
)

// Within stands between the name of an object and that of a list inside it.
const Within = "\x00"

// Lists names the arrays of objects in a file that is one object, such as {"nodes": [...], "links": [...]},
// and those of its members "elements" and "graph". For any other file it gives none.
func (f File) Lists(parent *ctx.Context) []string {
	mem := parent.NewChild("JSON reader", ctx.AllocSet, ctx.SmallSizes)
	defer mem.Delete()
	r := f.Open(mem, "")
	if r.inArray {
		return nil
	}
	names, isWhole := r.appendLists(nil, "")
	if !isWhole || r.peek() != 0 {
		return nil
	}
	return names
}

func (r *Reader) appendLists(names []string, prefix string) (_ []string, isWhole bool) {
	isWhole = r.eachMember(func(key string) bool {
		switch opening := r.peek(); {
		case opening == '{' && prefix == "" && (key == "elements" || key == "graph"):
			names, _ = r.appendLists(names, key+Within)
		case opening == '[' && len(names) < mostLists && key != "" && !strings.Contains(key, Within):
			if first := r.input.ByteAt(r.afterSpace(r.input.Start + 1)); first == '{' || first == ']' || first == '[' && holdsEdges(key) {
				names = append(names, prefix+key)
			}
		}
		return true
	})
	return names, isWhole
}

// holdsEdges picks the lists of lists that must not be passed over in silence.
func holdsEdges(key string) bool { return key == "adjacency" || key == "edges" || key == "links" }

// LooksLikeJSON reports whether a file's first characters are those of JSON.
func (f File) LooksLikeJSON(parent *ctx.Context) bool {
	mem := parent.NewChild("JSON reader", ctx.AllocSet, ctx.SmallSizes)
	defer mem.Delete()
	r := f.Open(mem, "")
	return r.accept('{') && (r.accept('"') || r.accept('}')) || r.inArray && r.accept(']')
}

// eachMember calls visit with the reader before each value of an object, until visit returns false.
// It reports whether it got to the object's end.
func (r *Reader) eachMember(visit func(key string) bool) bool {
	for more := r.accept('{'); more && r.peek() == '"'; more = r.accept(',') {
		end, expected := r.scanString(r.input.Start)
		if expected != "" {
			return false
		}
		key := strings.Clone(r.text(span{int32(r.input.Start + 1), int32(end - 1)}))
		r.advance(end)
		if !r.accept(':') || !visit(key) {
			return false
		}
		r.skipValue()
	}
	return r.accept('}')
}

// skipValue stops at the comma or bracket that follows a value.
func (r *Reader) skipValue() {
	depth, inString, escaped := 0, false, false
	for {
		for i, b := range r.input.Pending() {
			switch {
			case inString:
				inString, escaped = escaped || b != '"', !escaped && b == '\\'
			case b == '"':
				inString = true
			case b == '[' || b == '{':
				depth++
			case depth == 0 && (b == ',' || b == ']' || b == '}'):
				r.advance(r.input.Start + i)
				return
			case b == ']' || b == '}':
				depth--
			}
		}
		r.advance(r.input.End)
		if !r.fill() {
			return
		}
	}
}

// peek skips white space and returns the next byte, or 0. A key that starts there is in the buffer.
func (r *Reader) peek() byte {
	for {
		r.advance(r.afterSpace(r.input.Start))
		if r.input.End-r.input.Start >= longestKey || !r.fill() {
			return r.input.ByteAt(r.input.Start)
		}
	}
}

func (r *Reader) accept(b byte) bool {
	found := r.peek() == b
	if found {
		r.advance(r.input.Start + 1)
	}
	return found
}

// fill reports whether the file had more to give.
func (r *Reader) fill() bool {
	if r.input.AtEnd || r.input.Err != nil {
		return false
	}
	r.file.Spend(textfile.ChunkSize >> 6)
	r.input.Fill()
	return true
}
