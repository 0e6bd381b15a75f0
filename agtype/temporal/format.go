package temporal

import (
	"math"
	"strconv"
)

// MaxText is the most bytes in the text of a moment or a duration.
const MaxText = len("+999999999-12-31T23:59:59.999999999+17:59:59[]") + maxZoneName

// AppendText adds m in ISO 8601, with a named zone in brackets.
func (m Moment) AppendText(text []byte) []byte { return m.appendText(text, false) }

// AppendWithSeconds is AppendText, but writes seconds of zero too, and no zero at the end of a fraction.
func (m Moment) AppendWithSeconds(text []byte) []byte { return m.appendText(text, true) }

func (m Moment) appendText(text []byte, withSeconds bool) []byte {
	if m.Kind.HasDate() {
		text = appendDate(text, m.Day)
	}
	if m.Kind.HasDate() && m.Kind.HasTime() {
		text = append(text, 'T')
	}
	if m.Kind.HasTime() {
		text = appendClock(text, m.Clock, withSeconds)
	}
	if m.Kind.HasZone() {
		text = m.Zone.AppendOffset(text)
	}
	if m.Zone.Name != "" {
		text = append(append(append(text, '['), m.Zone.Name...), ']')
	}
	return text
}

func appendDate(text []byte, epochDay int64) []byte {
	year, month, day := civil(epochDay)
	switch {
	case year < 0:
		text = append(text, '-')
	case year > 9999:
		text = append(text, '+')
	}
	text = appendPadded(text, max(year, -year), 1000)
	return appendPair(appendPair(text, '-', month), '-', day)
}

// appendClock by default leaves out seconds of zero, and writes a fraction in groups of three digits.
func appendClock(text []byte, clock int64, withSeconds bool) []byte {
	seconds, nanos := clock/nanosPerSecond, clock%nanosPerSecond
	text = appendPair(appendPadded(text, seconds/3600, 10), ':', seconds/60%60)
	if withSeconds || seconds%60 != 0 || nanos != 0 {
		text = appendPair(text, ':', seconds%60)
	}
	if withSeconds {
		return appendFraction(text, nanos, 10)
	}
	return appendFraction(text, nanos, 1000)
}

// AppendOffset adds Z, or an offset such as +01:00, with seconds if it has any.
func (z Zone) AppendOffset(text []byte) []byte {
	sign, size := byte('+'), int64(z.Offset)
	switch {
	case size == 0:
		return append(text, 'Z')
	case size < 0:
		sign, size = '-', -size
	}
	text = appendPair(appendPair(text, sign, size/3600), ':', size/60%60)
	if size%60 != 0 {
		text = appendPair(text, ':', size%60)
	}
	return text
}

// AppendText adds d in ISO 8601, with a sign on each negative part.
func (d Duration) AppendText(text []byte) []byte {
	if d == (Duration{}) {
		return append(text, "PT0S"...)
	}
	text = appendPart(append(text, 'P'), d.Months/12, 'Y')
	text = appendPart(appendPart(text, d.Months%12, 'M'), d.Days, 'D')
	seconds, nanos := d.signedSeconds()
	if seconds == 0 && nanos == 0 {
		return text
	}
	text = appendPart(appendPart(append(text, 'T'), seconds/3600, 'H'), seconds/60%60, 'M')
	seconds %= 60
	if nanos == 0 {
		return appendPart(text, seconds, 'S')
	}
	if nanos < 0 {
		text, seconds, nanos = append(text, '-'), -seconds, -nanos
	}
	return append(appendFraction(strconv.AppendInt(text, seconds, 10), nanos, 10), 'S')
}

func appendPart(text []byte, n int64, letter byte) []byte {
	if n == 0 {
		return text
	}
	return append(strconv.AppendInt(text, n, 10), letter)
}

func appendPair(text []byte, lead byte, n int64) []byte {
	return append(text, lead, '0'+byte(n/10), '0'+byte(n%10))
}

// appendPadded writes at least as many digits as the power of ten has.
func appendPadded(text []byte, n, power int64) []byte {
	for ; power > max(n, 1); power /= 10 {
		text = append(text, '0')
	}
	return strconv.AppendInt(text, n, 10)
}

// appendFraction drops trailing zeros, as many at a time as the power of ten has.
func appendFraction(text []byte, nanos, power int64) []byte {
	if nanos == 0 {
		return text
	}
	first := int64(nanosPerSecond / 10)
	for nanos%power == 0 {
		nanos, first = nanos/power, first/power
	}
	return appendPadded(append(text, '.'), nanos, first)
}

// AppendDigits adds a number, with zeros before it up to a width.
func AppendDigits(text []byte, number int64, width int) []byte {
	const widest = 10
	if number < 0 {
		text, number = append(text, '-'), -number
	}
	for ; width > widest; width-- {
		text = append(text, '0')
	}
	return appendPadded(text, number, int64(math.Pow10(width-1)))
}
