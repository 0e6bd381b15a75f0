package govalue

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/ebbgraph/ebb/agtype"
)

// scanner is sql.Scanner.
type scanner interface{ Scan(cell any) error }

// ScanRow stores a row's cells through one pointer for each, or in the fields of one struct.
func ScanRow(columns []string, row []any, targets []any) error {
	if len(targets) == 1 && isRowTarget(targets[0], columns, row) {
		return scanColumns(columns, row, allocated(reflect.ValueOf(targets[0])))
	}
	if len(targets) != len(row) {
		return fmt.Errorf("the row has %d columns, so give as many pointers, or one to a struct, and not %d", len(row), len(targets))
	}
	for i, target := range targets {
		if err := Scan(row[i], target); err != nil {
			return fmt.Errorf("column %q: %w", columns[i], err)
		}
	}
	return nil
}

// isRowTarget reports whether a target is a struct for the whole row. One for a lone vertex, edge or map is not.
func isRowTarget(target any, columns []string, row []any) bool {
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() || !isRecord(pointee(pointer.Type().Elem())) {
		return false
	}
	r, err := recordOf(pointee(pointer.Type().Elem()))
	if len(row) != 1 || err != nil {
		return true
	}
	_, hasField := r.findColumn(columns[0])
	_, hasEntries := entriesOf(row[0])
	return hasField || !hasEntries && row[0] != nil
}

// allocated follows pointers, and makes what those that are nil lack.
func allocated(v reflect.Value) reflect.Value {
	for ; v.Kind() == reflect.Pointer; v = v.Elem() {
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
	}
	return v
}

// Scan stores a cell through a pointer. It refuses a value that the target cannot hold.
func Scan(cell, target any) error {
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return fmt.Errorf("expected a pointer that is not nil, and got the Go type %T", target)
	}
	return store(cell, pointer.Elem())
}

func store(cell any, to reflect.Value) error {
	kind := to.Kind()
	if own, isScanner := to.Addr().Interface().(scanner); isScanner {
		return own.Scan(Scannable(cell))
	}
	switch {
	case cell == nil && kind != reflect.Pointer && kind != reflect.Interface && kind != reflect.Slice && kind != reflect.Map:
		return fmt.Errorf("the Go type %s cannot hold null: use a pointer to it", to.Type())
	case cell == nil:
		to.SetZero()
		return nil
	case reflect.TypeOf(cell).AssignableTo(to.Type()):
		to.Set(reflect.ValueOf(cell))
		return nil
	case kind == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		return store(cell, to.Elem())
	}
	items, isList := cell.([]any)
	entries, hasEntries := entriesOf(cell)
	switch {
	case isList && (kind == reflect.Slice || kind == reflect.Array):
		return storeList(items, to)
	case hasEntries && kind == reflect.Map && to.Type().Key().Kind() == reflect.String:
		return storeMap(entries, to)
	case hasEntries && isRecord(to.Type()):
		return storeStruct(entries, to)
	case storeScalar(cell, to):
		return nil
	}
	return fmt.Errorf("the Go type %s cannot hold the %T %.40s", to.Type(), cell, fmt.Sprint(cell))
}

func entriesOf(cell any) (entries map[string]any, ok bool) {
	switch cell := cell.(type) {
	case agtype.Vertex:
		return cell.Properties, true
	case agtype.Edge:
		return cell.Properties, true
	}
	entries, ok = cell.(map[string]any)
	return entries, ok
}

// storeScalar reports whether the target could hold the cell.
func storeScalar(cell any, to reflect.Value) bool {
	switch cell := cell.(type) {
	case bool:
		if to.Kind() == reflect.Bool {
			to.SetBool(cell)
			return true
		}
	case int64:
		return storeInteger(cell, to)
	case float64:
		return storeFloat(cell, to)
	case string:
		return storeText(cell, to)
	case []byte:
		return storeText(string(cell), to)
	case agtype.Numeric:
		return storeNumeric(string(cell), to)
	case agtype.Temporal:
		return storeTemporal(cell, to)
	}
	return false
}

func storeInteger(i int64, to reflect.Value) bool {
	switch {
	case to.Type() == durationType: // its unit would be a guess
		return false
	case to.CanInt() && !to.OverflowInt(i):
		to.SetInt(i)
	case to.CanUint() && i >= 0 && !to.OverflowUint(uint64(i)):
		to.SetUint(uint64(i))
	case to.CanFloat():
		to.SetFloat(float64(i))
		return to.Float() < 1<<63 && int64(to.Float()) == i
	default:
		return false
	}
	return true
}

func storeFloat(f float64, to reflect.Value) bool {
	if !to.CanFloat() {
		return f >= -1<<63 && f < 1<<63 && f == float64(int64(f)) && storeInteger(int64(f), to)
	}
	to.SetFloat(f)
	return !to.OverflowFloat(f)
}

func storeText(text string, to reflect.Value) bool {
	switch {
	case to.Kind() == reflect.String:
		to.SetString(text)
	case to.Kind() == reflect.Slice && to.Type().Elem().Kind() == reflect.Uint8:
		to.SetBytes([]byte(text))
	default:
		return false
	}
	return true
}

func storeNumeric(text string, to reflect.Value) bool {
	if to.CanFloat() {
		f, err := strconv.ParseFloat(text, 64)
		return err == nil && storeFloat(f, to)
	}
	i, err := strconv.ParseInt(text, 10, 64)
	return err == nil && storeInteger(i, to) || storeText(text, to)
}

var durationType = reflect.TypeFor[time.Duration]()

func storeTemporal(value agtype.Temporal, to reflect.Value) (ok bool) {
	switch target := to.Addr().Interface().(type) {
	case *time.Time:
		*target, ok = instant(value)
	case *time.Duration:
		*target, ok = length(value)
	default:
		ok = storeText(value.Text, to)
	}
	return ok
}

func storeList(items []any, to reflect.Value) error {
	if to.Kind() == reflect.Slice {
		to.Set(reflect.MakeSlice(to.Type(), len(items), len(items)))
	}
	if to.Len() != len(items) {
		return fmt.Errorf("the Go type %s cannot hold a list of %d items", to.Type(), len(items))
	}
	for i, item := range items {
		if err := store(item, to.Index(i)); err != nil {
			return fmt.Errorf("item %d: %w", i, err)
		}
	}
	return nil
}

func storeMap(entries map[string]any, to reflect.Value) error {
	t := to.Type()
	to.Set(reflect.MakeMapWithSize(t, len(entries)))
	for key, cell := range entries {
		item := reflect.New(t.Elem()).Elem()
		if err := store(cell, item); err != nil {
			return fmt.Errorf("key %.40q: %w", key, err)
		}
		to.SetMapIndex(reflect.ValueOf(key).Convert(t.Key()), item)
	}
	return nil
}

// storeStruct passes over the keys that have no field, since a graph's entities need not be alike.
func storeStruct(entries map[string]any, to reflect.Value) error {
	f, err := startFilling(to)
	if err != nil {
		return err
	}
	for key, cell := range entries {
		at, found := f.find(key)
		if !found {
			continue
		}
		exact := f.fields[at].key
		if _, hasExact := entries[exact]; hasExact && key != exact {
			continue
		}
		if err := f.set(at, cell); err != nil {
			return fmt.Errorf("key %.40q: %w", key, err)
		}
	}
	return nil
}

// scanColumns refuses a column that has no field, which is most likely a misspelling.
func scanColumns(columns []string, row []any, to reflect.Value) error {
	f, err := startFilling(to)
	if err != nil {
		return err
	}
	for i, name := range columns {
		at, found := f.findColumn(name)
		if !found {
			return fmt.Errorf("column %q: the Go type %s has no field for it; name it with AS, or tag a field", name, to.Type())
		}
		if err := f.set(at, row[i]); err != nil {
			return fmt.Errorf("column %q: %w", name, err)
		}
	}
	return nil
}

// filling is a struct whose fields are being set.
type filling struct {
	*record
	value reflect.Value
	isSet []bool
}

// startFilling clears the fields, so that a struct which is used again keeps nothing of an earlier row.
func startFilling(to reflect.Value) (filling, error) {
	r, err := recordOf(to.Type())
	if err != nil {
		return filling{}, err
	}
	for _, f := range r.fields {
		item, nilEmbedded := to.FieldByIndexErr(f.index)
		if nilEmbedded == nil {
			item.SetZero()
		}
	}
	return filling{r, to, make([]bool, len(r.fields))}, nil
}

func (f filling) set(at int, cell any) error {
	if f.isSet[at] {
		return fmt.Errorf("another has set the field %q of %s already", f.fields[at].key, f.value.Type())
	}
	f.isSet[at] = true
	to := f.value
	for _, i := range f.fields[at].index {
		if to.Kind() == reflect.Pointer && to.IsNil() && !to.CanSet() {
			return errors.New("its field is behind a nil pointer to a struct that is not exported")
		}
		to = allocated(to).Field(i)
	}
	return store(cell, to)
}
