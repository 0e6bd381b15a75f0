// Package sqltype is SQL's types: which agtype values each holds, and how one
// becomes another. PostgreSQL decides the rules and the wording of errors.
package sqltype

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
)

// Kind is a type without its size.
type Kind uint8

// The kinds. Within the numbers, the texts and the moments, each becomes any later one unasked.
const (
	// Unknown is the type of a quoted literal, a null or a parameter, until its use gives it one.
	Unknown Kind = iota
	Boolean
	Smallint
	Integer
	Bigint
	Numeric
	Real
	Double
	Char
	Varchar
	Text
	Date
	Timestamp
	TimestampTZ
	Time
	Interval
	UUID
	JSONB
	// Agtype holds any value. An array is one of its lists.
	Agtype
)

// Type is the type of a column or an expression.
type Type struct {
	Kind Kind
	// Size is the most characters of a text or digits of a numeric, or 0 for any number.
	// It is 1 for a time or a timestamp that has a Scale. An array of char(n) has its items' Size.
	Size  int32
	Scale int32 // the digits after the point, if there is a Size
	// Items is set for an Agtype that is an array.
	Items Kind
}

var kinds = [...]struct {
	// names has the usual one first. internal is what PostgreSQL calls a column that is a cast to it.
	names, internal string
	values          datum.Type
}{
	Unknown:     {"unknown", "unknown", datum.TypeAny},
	Boolean:     {"boolean,bool", "bool", datum.TypeBool},
	Smallint:    {"smallint,int2", "int2", datum.TypeInt},
	Integer:     {"integer,int,int4", "int4", datum.TypeInt},
	Bigint:      {"bigint,int8,graphid", "int8", datum.TypeInt},
	Numeric:     {"numeric,decimal,dec", "numeric", datum.TypeNumeric},
	Real:        {"real,float4", "float4", datum.TypeFloat},
	Double:      {"double precision,float8,float", "float8", datum.TypeFloat},
	Char:        {"character,char,bpchar", "bpchar", datum.TypeString},
	Varchar:     {"character varying,varchar,char varying", "varchar", datum.TypeString},
	Text:        {"text,name,cstring", "text", datum.TypeString},
	Date:        {"date", "date", datum.TypeDate},
	Timestamp:   {"timestamp without time zone,timestamp", "timestamp", datum.TypeLocalDateTime},
	TimestampTZ: {"timestamp with time zone,timestamptz", "timestamptz", datum.TypeDateTime},
	Time:        {"time without time zone,time", "time", datum.TypeLocalTime},
	Interval:    {"interval", "interval", datum.TypeDuration},
	UUID:        {"uuid", "uuid", datum.TypeString},
	JSONB:       {"jsonb,json", "jsonb", datum.TypeJSON},
	Agtype:      {"agtype", "agtype", datum.TypeAny},
}

// Named finds a kind by any of its spellings, in lower case with one space between words.
func Named(name string) (Kind, bool) {
	for k := Boolean; k <= Agtype; k++ {
		if slices.Contains(strings.Split(kinds[k].names, ","), name) {
			return k, true
		}
	}
	return Unknown, false
}

// Names lists every spelling that Named knows.
func Names() (names []string) {
	for _, kind := range kinds[Boolean:] {
		names = append(names, strings.Split(kind.names, ",")...)
	}
	return names
}

func (k Kind) String() string {
	name, _, _ := strings.Cut(kinds[k].names, ",")
	return name
}

// ShortName is the name of a result's column that is a cast to k.
func (k Kind) ShortName() string { return kinds[k].internal }

// Values is the kinds of agtype value that k holds.
func (k Kind) Values() datum.Type { return kinds[k].values }

// Type is k with no size.
func (k Kind) Type() Type { return Type{Kind: k} }

// IsInteger reports whether k is one of the three sizes of integer.
func (k Kind) IsInteger() bool { return k >= Smallint && k <= Bigint }

// IsNumber reports whether k is an integer, a numeric or a float.
func (k Kind) IsNumber() bool { return k >= Smallint && k <= Double }

// IsText reports whether k is a kind of character string.
func (k Kind) IsText() bool { return k >= Char && k <= Text }

// IsMoment reports whether k is a date or a timestamp.
func (k Kind) IsMoment() bool { return k >= Date && k <= TimestampTZ }

// Unsized is t with room for any value of its kind.
func (t Type) Unsized() Type { return Type{Kind: t.Kind, Items: t.Items} }

// ArrayType is that of an array of t. An array's type does not say how many dimensions it has.
func (t Type) ArrayType() Type {
	return Type{Kind: Agtype, Size: t.PaddedTo(), Items: cmp.Or(t.Items, t.Kind, Agtype)}
}

// PaddedTo is the n of a char(n) or of an array of them, and otherwise 0.
func (t Type) PaddedTo() int32 {
	if t.Kind == Char || t.Items == Char {
		return t.Size
	}
	return 0
}

// IsArray reports whether t is the type of an array.
func (t Type) IsArray() bool { return t.Items != Unknown }

// IsDynamic reports whether t is agtype or jsonb, whose values are of several kinds.
func (t Type) IsDynamic() bool { return t.Kind >= JSONB && !t.IsArray() }

// HasDimensions reports whether a list within an array of type t is a further dimension, and not an item.
func (t Type) HasDimensions() bool { return !t.ItemType().IsDynamic() }

// ItemType is that of the items of an array, or of any agtype.
func (t Type) ItemType() Type {
	if t.Items == Char {
		return Type{Kind: Char, Size: t.Size}
	}
	return cmp.Or(t.Items, Agtype).Type()
}

func (t Type) String() string {
	switch {
	case t.IsArray():
		return t.ItemType().String() + "[]"
	case t.Size == 0 && t.Kind == Char:
		return "bpchar" // a bare "character" has room for one
	case t.Size == 0:
		return t.Kind.String()
	case t == ObjectID:
		return "oid"
	case t.NamesObject():
		return objectTypeNames[t.Size-1]
	case t.Kind >= Timestamp:
		return fmt.Sprintf("%s(%d)", t.Kind.ShortName(), t.Scale)
	case t.Kind == Numeric:
		return fmt.Sprintf("numeric(%d,%d)", t.Size, t.Scale)
	default:
		return fmt.Sprintf("%s(%d)", t.Kind, t.Size)
	}
}
