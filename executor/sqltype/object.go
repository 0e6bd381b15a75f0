package sqltype

import "slices"

// These are PostgreSQL's types whose values are object ids, and whose text is the object's name.
// Only the binder can cast between the two. To all else they are a bigint with a Size.
var (
	RegClass     = Type{Kind: Bigint, Size: 1}
	RegType      = Type{Kind: Bigint, Size: 2}
	RegNamespace = Type{Kind: Bigint, Size: 3}
)

// ObjectID is the type oid: a bigint that fits 32 bits without a sign, and that clients know by its own number.
var ObjectID = Type{Kind: Bigint, Size: -1}

var objectTypeNames = [...]string{"regclass", "regtype", "regnamespace", "regrole"}

// ObjectTypeNamed finds one of those types.
func ObjectTypeNamed(name string) (Type, bool) {
	at := slices.Index(objectTypeNames[:], name)
	return Type{Kind: Bigint, Size: int32(at + 1)}, at >= 0
}

// NamesObject reports whether t is one of them.
func (t Type) NamesObject() bool { return t.Kind == Bigint && t.Size > 0 }
