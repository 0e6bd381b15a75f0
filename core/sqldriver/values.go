package sqldriver

import (
	"cmp"
	"database/sql"
	"database/sql/driver"
	"reflect"
	"strconv"

	"github.com/ebbgraph/ebb/agtype/govalue"
)

// parameters calls an argument with no name by its position, as in $1.
func parameters(args []driver.NamedValue) map[string]any {
	params := make(map[string]any, len(args))
	for _, arg := range args {
		params[cmp.Or(arg.Name, strconv.Itoa(arg.Ordinal))] = plainBytes(arg.Value)
	}
	return params
}

// plainBytes takes any slice of bytes for a []byte, as database/sql does for other drivers.
func plainBytes(arg any) any {
	if v := reflect.ValueOf(arg); v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8 {
		return v.Bytes()
	}
	return arg
}

func numbered(values []driver.Value) []driver.NamedValue {
	args := make([]driver.NamedValue, len(values))
	for i, value := range values {
		args[i] = driver.NamedValue{Ordinal: i + 1, Value: value}
	}
	return args
}

// Into lets Scan fill a target that database/sql cannot: a slice from a list, or a map or a struct
// from a map, a vertex or an edge. The rules are those of [core.Rows.Scan].
//
//	var names []string
//	err := row.Scan(sqldriver.Into(&names))
func Into(target any) sql.Scanner { return into{target} }

type into struct{ target any }

func (i into) Scan(cell any) error { return govalue.Scan(cell, i.target) }
