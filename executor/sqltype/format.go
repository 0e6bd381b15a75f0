package sqltype

import (
	"bytes"
	"strconv"
	"strings"
	"time"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/temporal"
	"github.com/ebbgraph/ebb/executor/function"
)

// Write adds a value's text as PostgreSQL prints it.
func Write(out *datum.Buffer, env *function.Env, v datum.Value) {
	var room [2 * temporal.MaxText]byte
	text := room[:0]
	switch v.Kind() {
	case datum.KindString, datum.KindNumeric:
		out.Append(v.Str())
	case datum.KindBool:
		text = strconv.AppendBool(text, v.Bool())[:1]
	case datum.KindFloat:
		out.WriteText(v, nil, env.Mem)
		if bytes.HasSuffix(out.Bytes(), []byte(".0")) {
			out.Truncate(out.Len() - len(".0"))
		}
	case datum.KindDate, datum.KindLocalTime, datum.KindLocalDateTime, datum.KindDateTime:
		text = appendMoment(text, v.Moment())
	case datum.KindDuration:
		text = appendInterval(text, v.Duration())
	case datum.KindList:
		writeArray(out, env, v.ItemsIn(env.Mem))
	default:
		out.WriteText(v, env.Graph, env.Mem)
	}
	WriteBytes(out, text)
}

// WriteBytes adds a few bytes, without the allocation that making them a string may take.
func WriteBytes(out *datum.Buffer, text []byte) {
	const onStack = 32
	for ; len(text) > 0; text = text[min(onStack, len(text)):] {
		out.Append(string(text[:min(onStack, len(text))]))
	}
}

func appendMoment(text []byte, m temporal.Moment) []byte {
	if m.Kind.HasZone() {
		m = MomentAs(m, TimestampTZ)
	}
	if m.Kind.HasDate() {
		var room [temporal.MaxText]byte
		date := m.As(temporal.Date).AppendText(room[:0])
		text = append(text, bytes.TrimPrefix(date, []byte("+"))...) // ISO 8601 signs a year past 9999, and PostgreSQL does not
		if !m.Kind.HasTime() {
			return text
		}
		text = append(text, ' ')
	}
	text = appendClock(text, m.Clock/int64(time.Second), m.Nanosecond())
	if m.Kind.HasZone() {
		text = append(text, "+00"...)
	}
	return text
}

func appendClock(text []byte, seconds, nanos int64) []byte {
	text = append(temporal.AppendDigits(text, seconds/3600, 2), ':')
	text = append(temporal.AppendDigits(text, seconds/60%60, 2), ':')
	text = temporal.AppendDigits(text, seconds%60, 2)
	if nanos == 0 {
		return text
	}
	return bytes.TrimRight(temporal.AppendDigits(append(text, '.'), nanos, 9), "0")
}

// appendInterval writes a plus on a part that follows a negative one.
func appendInterval(text []byte, d temporal.Duration) []byte {
	afterNegative := false
	for i, n := range [...]int64{d.Months / 12, d.Months % 12, d.Days} {
		if n == 0 {
			continue
		} else if n > 0 && afterNegative {
			text = append(text, '+')
		}
		text = append(strconv.AppendInt(text, n, 10), [...]string{" year", " mon", " day"}[i]...)
		afterNegative = n < 0
		if n != 1 {
			text = append(text, 's')
		}
		text = append(text, ' ')
	}
	switch {
	case len(text) > 0 && d.Seconds == 0 && d.Nanos == 0:
		return text[:len(text)-1]
	case d.Seconds < 0:
		text, d = append(text, '-'), d.Negated()
	case afterNegative:
		text = append(text, '+')
	}
	return appendClock(text, d.Seconds, d.Nanos)
}

// WriteQuoted adds a text between quotes, with an escape before each of some special characters.
func WriteQuoted(out *datum.Buffer, text, quote, special, escape string) {
	out.Append(quote)
	for at := strings.IndexAny(text, special); at >= 0; at = strings.IndexAny(text, special) {
		out.Append(text[:at])
		out.Append(escape)
		out.Append(text[at : at+1])
		text = text[at+1:]
	}
	out.Append(text)
	out.Append(quote)
}
