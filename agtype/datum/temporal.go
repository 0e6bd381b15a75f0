package datum

import (
	"bytes"
	"encoding/binary"
	"strings"

	"github.com/ebbgraph/ebb/agtype/temporal"
	"github.com/ebbgraph/ebb/ctx"
)

// The payload of a temporal is those of these parts that its kind has, in this
// order. Integers are little-endian.
//
//	date   int64  days since 1970-01-01, on the wall clock
//	time   int64  nanoseconds since midnight, on the wall clock
//	zone   int32  seconds east of UTC
//	       text   that offset, as Z, +01:00 or +00:53:28
//	       text   a space and the zone's name, if it has one
//
// The offset is there as text too, so that reading a component needs no memory.
// A duration is months, days, seconds and nanoseconds, each an int64.
// Equal values have equal bytes.

// IsTemporal reports whether v is a date, a time of day or both.
func (v Value) IsTemporal() bool { return TypeTemporal.Has(v.Kind()) }

// MomentKind is the kind of the values that hold moments of kind k.
func MomentKind(k temporal.Kind) Kind { return KindDate + Kind(k) }

// Moment makes a temporal.
func Moment(mem *ctx.Context, m temporal.Moment) Value {
	var room [temporal.MaxText]byte
	payload := room[:0]
	if m.Kind.HasDate() {
		payload = binary.LittleEndian.AppendUint64(payload, uint64(m.Day))
	}
	if m.Kind.HasTime() {
		payload = binary.LittleEndian.AppendUint64(payload, uint64(m.Clock))
	}
	if m.Kind.HasZone() {
		payload = m.Zone.AppendOffset(binary.LittleEndian.AppendUint32(payload, uint32(m.Zone.Offset)))
	}
	if m.Zone.Name != "" {
		payload = append(append(payload, ' '), m.Zone.Name...)
	}
	return copyBytes(mem, MomentKind(m.Kind), payload)
}

// Moment returns a temporal's value. The name of its zone views v.
func (v Value) Moment() temporal.Moment {
	m, rest := temporal.Moment{Kind: temporal.Kind(v.Kind() - KindDate)}, v.Bytes()
	if m.Kind.HasDate() {
		m.Day, rest = int64(binary.LittleEndian.Uint64(rest)), rest[8:]
	}
	if m.Kind.HasTime() {
		m.Clock, rest = int64(binary.LittleEndian.Uint64(rest)), rest[8:]
	}
	if m.Kind.HasZone() {
		m.Zone.Offset = int32(binary.LittleEndian.Uint32(rest))
		if _, name := v.zoneTexts(); !name.IsNull() {
			m.Zone.Name = name.Str()
		}
	}
	return m
}

// zoneTexts views the offset of a time or datetime, and its zone's name or null.
func (v Value) zoneTexts() (offset, name Value) {
	start := 8 + 4
	if v.Kind() == KindDateTime {
		start += 8
	}
	if length := bytes.IndexByte(v.Bytes()[start:], ' '); length >= 0 {
		return v.Substring(start, start+length), v.Substring(start+length+1, v.Len())
	}
	return v.Substring(start, v.Len()), Null
}

// Duration makes a duration.
func Duration(mem *ctx.Context, d temporal.Duration) Value {
	v, payload := NewBytes(mem, KindDuration, 4*8)
	for i, part := range [...]int64{d.Months, d.Days, d.Seconds, d.Nanos} {
		binary.LittleEndian.PutUint64(payload[8*i:], uint64(part))
	}
	return v
}

// Duration returns a duration's value.
func (v Value) Duration() temporal.Duration {
	part := func(i int) int64 { return int64(binary.LittleEndian.Uint64(v.Bytes()[8*i:])) }
	return temporal.Duration{Months: part(0), Days: part(1), Seconds: part(2), Nanos: part(3)}
}

// Amount returns any number as an amount of some unit of time.
func (v Value) Amount() temporal.Amount {
	if v.Kind() == KindInt {
		return temporal.Amount{Whole: v.Int()}
	}
	return temporal.FloatAmount(v.AsFloat())
}

// component is owner.name, for a temporal or a duration.
func component(owner Value, name string) Value {
	if owner.Kind() == KindDuration {
		return Int(owner.Duration().Component(name))
	}
	if (TypeTime | TypeDateTime).Has(owner.Kind()) {
		switch offset, zone := owner.zoneTexts(); {
		case strings.EqualFold(name, "timezone") && !zone.IsNull():
			return zone
		case strings.EqualFold(name, "timezone"), strings.EqualFold(name, "offset"):
			return offset
		}
	}
	return Int(owner.Moment().Component(name))
}

// later adds a duration to a temporal or to another duration.
func later(mem *ctx.Context, v Value, by temporal.Duration) Value {
	if v.Kind() == KindDuration {
		return Duration(mem, v.Duration().Plus(by))
	}
	return Moment(mem, v.Moment().Plus(by))
}

// timePrefix is the detail of a sort prefix for a temporal or a duration.
func timePrefix(v Value) uint64 {
	const middle = 1 << (detailBits - 1)
	if v.Kind() == KindDuration {
		return uint64(min(max(v.Duration().AverageSeconds(), -middle), middle-1) + middle)
	}
	// Milliseconds fit for nine million years each way.
	m := v.Moment()
	const mostSeconds = middle/1000 - 1
	switch seconds := m.EpochSeconds(); {
	case seconds < -mostSeconds:
		return 0
	case seconds > mostSeconds:
		return 2*middle - 1
	default:
		return uint64(seconds*1000 + m.Nanosecond()/1e6 + middle)
	}
}
