package importer

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
)

// valueType is how a column's text becomes values.
type valueType struct {
	scalar scalarType
	// list is set for items with semicolons between them, as in Neo4j's string[].
	list bool
	// These two are replaced by the survey.
	decimal byte
	order   readings // dayFirst, monthFirst or neither
}

type scalarType uint8

const (
	typeUnknown scalarType = iota
	typeString
	typeInteger
	typeFloat
	typeNumeric
	typeBoolean
	typeDate // this and the next four follow temporal.Kind
	typeLocalTime
	typeTime
	typeLocalDateTime
	typeDateTime
	typeDuration
	typePoint
	typeAgtype
	typeAny
)

var typeNames = [...]string{
	"", "string", "integer", "float", "numeric", "boolean",
	"date", "localtime", "time", "localdatetime", "datetime", "duration", "point", "agtype", "any",
}

// typeAliases are Neo4j's, Gremlin's and SQL's names.
var typeAliases = map[string]scalarType{
	"text": typeString, "char": typeString,
	"int": typeInteger, "long": typeInteger, "short": typeInteger, "byte": typeInteger, "bigint": typeInteger,
	"double": typeFloat, "decimal": typeNumeric, "bool": typeBoolean, "json": typeAgtype,
}

func typeNamed(name string) (t valueType, known bool) {
	name, t.list = strings.CutSuffix(strings.ToLower(name), "[]")
	t.scalar = max(typeAliases[name], scalarType(max(0, slices.Index(typeNames[:], name))))
	return t, t.scalar != typeUnknown
}

func (t valueType) typeName() string {
	if t.list {
		return typeNames[t.scalar] + "[]"
	}
	return typeNames[t.scalar]
}

func (t valueType) isNumber() bool { return typeInteger <= t.scalar && t.scalar <= typeNumeric }

func (t valueType) hasDate() bool {
	return t.scalar == typeDate || t.scalar == typeLocalDateTime || t.scalar == typeDateTime
}

// kind is that of the values, or KindNull if they may differ.
func (t valueType) kind() datum.Kind {
	if t.list {
		return datum.KindList
	}
	return [len(typeNames)]datum.Kind{
		typeString: datum.KindString, datum.KindInt, datum.KindFloat, datum.KindNumeric, datum.KindBool,
		datum.KindDate, datum.KindLocalTime, datum.KindTime, datum.KindLocalDateTime, datum.KindDateTime, datum.KindDuration, datum.KindPoint,
	}[t.scalar]
}
