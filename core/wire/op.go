package wire

import "github.com/tinylib/msgp/msgp"

// Op names an operation. It travels as a string.
type Op string

// MarshalMsg implements msgp.Marshaler.
func (o Op) MarshalMsg(b []byte) ([]byte, error) { return msgp.AppendString(b, string(o)), nil }

// UnmarshalMsg implements msgp.Unmarshaler. A statement's steps grow in number
// with its rows, so decoding one must not allocate. Nor need its start.
func (o *Op) UnmarshalMsg(b []byte) ([]byte, error) {
	name, rest, err := msgp.ReadStringZC(b)
	switch string(name) {
	case OpStart:
		*o = OpStart
	case OpStep:
		*o = OpStep
	default:
		*o = Op(name)
	}
	return rest, err
}

// Msgsize implements msgp.Sizer.
func (o Op) Msgsize() int { return msgp.StringPrefixSize + len(o) }
