package datum

import "strings"

// Kind is the type of one value.
type Kind uint8

// The kinds, in three ranges: those held in the Value itself, containers of
// other values, and those whose payload is plain bytes.
const (
	KindNull Kind = iota
	KindBool
	KindInt
	KindFloat
	KindJSONNull // see JSONNull
	KindVertex
	KindEdge

	KindList
	KindMap
	KindPath

	KindString
	KindNumeric
	KindDate // this and the next four follow temporal.Kind
	KindLocalTime
	KindTime
	KindLocalDateTime
	KindDateTime
	KindDuration
	KindPoint

	kindCount
)

var kindNames = [kindCount]string{
	KindNull: "null", KindBool: "boolean", KindInt: "integer", KindFloat: "float", KindJSONNull: "JSON null",
	KindVertex: "vertex", KindEdge: "edge", KindList: "list", KindMap: "map", KindPath: "path",
	KindString: "string", KindNumeric: "numeric", KindDate: "date", KindLocalTime: "localtime", KindTime: "time",
	KindLocalDateTime: "localdatetime", KindDateTime: "datetime", KindDuration: "duration", KindPoint: "point",
}

func (k Kind) String() string { return kindNames[k] }

// WithArticle names the kind for a sentence: "an integer", "a list", "null".
func (k Kind) WithArticle() string {
	switch name := k.String(); {
	case k == KindNull:
		return name
	case strings.IndexByte("aeiou", name[0]) >= 0:
		return "an " + name
	default:
		return "a " + name
	}
}

// HasPayload reports whether values of this kind point into a context.
func (k Kind) HasPayload() bool { return k >= KindList }

func (k Kind) isContainer() bool { return k >= KindList && k <= KindPath }

// Type is the set of kinds that an expression may give. Any expression may also
// give null, so the type of the literal null is the empty set.
type Type uint32

// The types that signatures and the binder use.
const (
	TypeNull   Type = 0
	TypeBool   Type = 1 << KindBool
	TypeInt    Type = 1 << KindInt
	TypeFloat  Type = 1 << KindFloat
	TypeVertex Type = 1 << KindVertex
	TypeEdge   Type = 1 << KindEdge
	TypeList   Type = 1 << KindList
	TypeMap    Type = 1 << KindMap
	TypePath   Type = 1 << KindPath
	TypeString Type = 1 << KindString

	TypeNumeric       Type = 1 << KindNumeric
	TypeDate          Type = 1 << KindDate
	TypeLocalTime     Type = 1 << KindLocalTime
	TypeTime          Type = 1 << KindTime
	TypeLocalDateTime Type = 1 << KindLocalDateTime
	TypeDateTime      Type = 1 << KindDateTime
	TypeDuration      Type = 1 << KindDuration
	TypePoint         Type = 1 << KindPoint

	// TypeTemporal is the five kinds that say when. A duration is not among them.
	TypeTemporal = TypeDate | TypeLocalTime | TypeTime | TypeLocalDateTime | TypeDateTime

	typeTimed = TypeTemporal | TypeDuration

	TypeNumber = TypeInt | TypeFloat | TypeNumeric
	TypeEntity = TypeVertex | TypeEdge
	// TypeJSON is what a value of SQL's jsonb may be.
	TypeJSON = 1<<KindJSONNull | TypeBool | TypeNumber | TypeString | TypeList | TypeMap
	TypeAny  = Type(1<<kindCount - 2)
)

// Has reports whether a value of kind k belongs to t.
func (t Type) Has(k Kind) bool { return t&(1<<k) != 0 }

// Admits reports whether an expression of type actual may give what t asks for.
func (t Type) Admits(actual Type) bool { return actual == TypeNull || t&actual != 0 }

func (t Type) String() string {
	switch t {
	case TypeNull:
		return "null"
	case TypeAny:
		return "any"
	}
	var names []string
	if t&TypeNumber == TypeNumber {
		names = append(names, "number")
		t &^= TypeNumber
	}
	if t&TypeTemporal == TypeTemporal {
		names = append(names, "temporal")
		t &^= TypeTemporal
	}
	for k := range kindCount {
		if t.Has(k) && k != KindJSONNull && k != KindNull {
			names = append(names, k.String())
		}
	}
	return strings.Join(names, " or ")
}
