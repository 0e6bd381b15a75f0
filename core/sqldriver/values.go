package sqldriver

import (
	"cmp"
	"database/sql/driver"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/ebbgraph/ebb/agtype"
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

// scannable gives a cell the type that a sql.Scanner expects, where there is one.
func scannable(cell any) driver.Value {
	switch cell := cell.(type) {
	case agtype.Numeric:
		return string(cell)
	case agtype.Temporal:
		if t, ok := instant(cell); ok {
			return t
		}
		return cell.Text
	}
	return cell
}

// layouts has the types that include a date. Their text leaves out seconds that are zero.
var layouts = map[string][]string{
	"date":          {time.DateOnly},
	"localdatetime": {"2006-01-02T15:04:05", "2006-01-02T15:04"},
	"datetime":      {time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z07:00:00", "2006-01-02T15:04Z07:00:00"},
}

func instant(value agtype.Temporal) (time.Time, bool) {
	text, zone, isNamed := strings.Cut(strings.TrimSuffix(value.Text, "]"), "[")
	for _, layout := range layouts[value.Type] {
		t, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		if isNamed {
			if location, err := time.LoadLocation(zone); err == nil {
				t = t.In(location)
			}
		}
		return t, true
	}
	return time.Time{}, false
}
