package formats

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/ebbgraph/ebb/core/unpack"
)

func convertParquet(f File, out io.Writer) error {
	file, err := parquet.OpenFile(f, f.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return fmt.Errorf("it is not Parquet, or is damaged: %w", err)
	}
	most := unpack.Limit(f.Size())
	for _, group := range file.Metadata().RowGroups {
		most -= max(0, group.TotalByteSize)
		if most < 0 {
			return unpack.ErrTooLarge
		}
	}
	reader, rows := parquet.NewReader(file), make([]parquet.Row, 256)
	defer reader.Close()
	for err == nil {
		var n int
		n, err = reader.ReadRows(rows)
		for _, row := range rows[:n] {
			if _, err := io.WriteString(out, parquetRow(file.Schema(), row)+"\n"); err != nil {
				return err
			}
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// parquetRow declares in a column's key a type that JSON lacks and that the engine would not infer.
func parquetRow(schema *parquet.Schema, row parquet.Row) string {
	var columns columnValues
	for _, values := range row.Range {
		columns = append(columns, values)
	}
	var members []string
	for _, field := range schema.Fields() {
		key := field.Name()
		if field.Leaf() && !field.Repeated() {
			switch logicalType(field).(type) {
			case *format.DecimalType:
				key += ":numeric"
			case *format.TimeType:
				key += ":localtime"
			}
		}
		members = append(members, jsonString(key)+":"+columns.take(field).field(field, levels{}))
	}
	return "{" + strings.Join(members, ",") + "}"
}

// columnValues has one row's values for each leaf under some node.
type columnValues [][]parquet.Value

// levels are the definition and repetition levels of a node's parent.
type levels struct{ definition, repetition int }

// take splits off the leaves under the next node.
func (c *columnValues) take(node parquet.Node) columnValues {
	n := leafCount(node)
	taken := (*c)[:n]
	*c = (*c)[n:]
	return taken
}

func leafCount(node parquet.Node) (n int) {
	if node.Leaf() {
		return 1
	}
	for _, field := range node.Fields() {
		n += leafCount(field)
	}
	return n
}

// field writes a node that may be optional or repeated.
func (c columnValues) field(node parquet.Node, at levels) string {
	switch {
	case node.Repeated():
		var items []string
		c.eachRepeat(at, func(item columnValues, at levels) { items = append(items, item.value(node, at)) })
		return jsonList(items)
	case node.Optional():
		at.definition++
		if c[0][0].DefinitionLevel() < at.definition {
			return "null"
		}
	}
	return c.value(node, at)
}

func (c columnValues) eachRepeat(at levels, visit func(columnValues, levels)) {
	at = levels{at.definition + 1, at.repetition + 1}
	for rest := slices.Clone(c); len(rest[0]) > 0 && rest[0][0].DefinitionLevel() >= at.definition; {
		item := make(columnValues, len(rest))
		for i, values := range rest {
			n := 1
			for n < len(values) && values[n].RepetitionLevel() > at.repetition {
				n++
			}
			item[i], rest[i] = values[:n], values[n:]
		}
		visit(item, at)
	}
}

func (c columnValues) value(node parquet.Node, at levels) string {
	if node.Leaf() {
		return leafText(c[0][0], logicalType(node))
	}
	fields := node.Fields()
	var members object
	switch logicalType(node).(type) {
	case *format.ListType:
		var items []string
		c.eachRepeat(at, func(item columnValues, at levels) {
			if inner := fields[0]; !inner.Leaf() && len(inner.Fields()) == 1 {
				items = append(items, item.field(inner.Fields()[0], at))
			} else {
				items = append(items, item.value(inner, at))
			}
		})
		return jsonList(items)
	case *format.MapType:
		c.eachRepeat(at, func(entry columnValues, at levels) {
			key, value := fields[0].Fields()[0], fields[0].Fields()[1]
			name := entry.take(key).field(key, at)
			_ = json.Unmarshal([]byte(name), &name) // a number stays as it is written
			members.add(name, entry.field(value, at))
		})
	default:
		for _, field := range fields {
			members.add(field.Name(), c.take(field).field(field, at))
		}
	}
	return members.String()
}

func logicalType(node parquet.Node) any {
	if logical := node.Type().LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

const isoLocal = "2006-01-02T15:04:05.999999999"

func leafText(v parquet.Value, logical any) string {
	switch t := logical.(type) {
	case *format.NullType:
		return "null"
	case *format.DateType:
		return jsonString(time.Unix(int64(v.Int32())*24*60*60, 0).UTC().Format(time.DateOnly))
	case *format.TimeType:
		return jsonString(sinceEpoch(v.Int64(), t.Unit).Format("15:04:05.999999999"))
	case *format.TimestampType:
		if t.IsAdjustedToUTC {
			return jsonString(sinceEpoch(v.Int64(), t.Unit).Format(time.RFC3339Nano))
		}
		return jsonString(sinceEpoch(v.Int64(), t.Unit).Format(isoLocal))
	case *format.DecimalType:
		return jsonString(decimalText(v, t.Scale))
	case *format.UUIDType:
		b := v.ByteArray()
		return fmt.Sprintf(`"%x-%x-%x-%x-%x"`, b[:4], b[4:6], b[6:8], b[8:10], b[10:])
	case *format.IntType:
		if !t.IsSigned {
			return strconv.FormatUint(v.Uint64()&(math.MaxUint64>>(64-t.BitWidth)), 10)
		}
	}
	return physicalText(v)
}

func physicalText(v parquet.Value) string {
	switch v.Kind() {
	case parquet.Float:
		return jsonFloat(float64(v.Float()))
	case parquet.Double:
		return jsonFloat(v.Double())
	case parquet.Int96: // Spark's timestamp: nanoseconds, and then a Julian day
		const julian1970 = 2440588
		n := v.Int96()
		return jsonString(time.Unix((int64(n[2])-julian1970)*24*60*60, int64(n[1])<<32|int64(n[0])).UTC().Format(isoLocal))
	case parquet.ByteArray, parquet.FixedLenByteArray:
		if !utf8.Valid(v.ByteArray()) {
			return jsonString(`\x` + hex.EncodeToString(v.ByteArray()))
		}
		return jsonString(string(v.ByteArray()))
	default:
		return v.String()
	}
}

func sinceEpoch(n int64, unit format.TimeUnit) time.Time {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return time.UnixMilli(n).UTC()
	case *format.MicroSeconds:
		return time.UnixMicro(n).UTC()
	default:
		return time.Unix(0, n).UTC()
	}
}

func decimalText(v parquet.Value, scale int32) string {
	unscaled := big.NewInt(v.Int64())
	if v.Kind() != parquet.Int32 && v.Kind() != parquet.Int64 {
		bytes := v.ByteArray()
		unscaled.SetBytes(bytes)
		if len(bytes) > 0 && bytes[0] >= 0x80 {
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(bytes))))
		}
	}
	return unscaled.String() + "e" + strconv.Itoa(-int(scale))
}
