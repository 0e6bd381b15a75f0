package bolt

import (
	"time"

	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/agtype/temporal"
)

// The tags of the structures that may be parameters as well as results.
const (
	dateTag          = 'D'
	timeTag          = 'T'
	localTimeTag     = 't'
	localDateTimeTag = 'd'
	dateTimeTag      = 'I'
	zonedTag         = 'i'
	durationTag      = 'E'
	point2Tag        = 'X'
	point3Tag        = 'Y'
	// Before version 5, a datetime counted the seconds of its own clock, and not of UTC.
	legacyDateTimeTag = 'F'
	legacyZonedTag    = 'f'
)

var fieldCounts = [256]byte{
	dateTag: 1, timeTag: 2, localTimeTag: 1, localDateTimeTag: 2, dateTimeTag: 3, zonedTag: 3, durationTag: 4,
	point2Tag: 3, point3Tag: 4, legacyDateTimeTag: 3, legacyZonedTag: 3,
}

const secondsPerDay = 24 * 60 * 60

func (p *packer) valueStructure(tag byte, fields ...int64) {
	p.structure(tag, int(fieldCounts[tag]))
	p.ints(fields...)
}

// typedText gives a numeric as a string, since Bolt has no type that keeps all its digits.
func (p *packer) typedText(name, text []byte) {
	for kind := temporal.Date; kind <= temporal.DateTime; kind++ {
		if string(name) == kind.String() {
			p.moment(temporal.Parse(kind, string(text)))
			return
		}
	}
	if string(name) == datum.KindDuration.String() {
		d := temporal.ParseDuration(string(text))
		p.valueStructure(durationTag, d.Months, d.Days, d.Seconds, d.Nanos)
	} else {
		p.text(text)
	}
}

func (p *packer) moment(m temporal.Moment) {
	seconds, offset, withOffset, withName := m.EpochSeconds(), int64(m.Zone.Offset), byte(dateTimeTag), byte(zonedTag)
	if p.legacyDateTimes {
		seconds, withOffset, withName = seconds+offset, legacyDateTimeTag, legacyZonedTag
	}
	switch {
	case m.Kind == temporal.Date:
		p.valueStructure(dateTag, m.Day)
	case m.Kind == temporal.LocalTime:
		p.valueStructure(localTimeTag, m.Clock)
	case m.Kind == temporal.Time:
		p.valueStructure(timeTag, m.Clock, offset)
	case m.Kind == temporal.LocalDateTime:
		p.valueStructure(localDateTimeTag, seconds, m.Nanosecond())
	case m.Zone.Name == "":
		p.valueStructure(withOffset, seconds, m.Nanosecond(), offset)
	default:
		p.valueStructure(withName, seconds, m.Nanosecond())
		p.text([]byte(m.Zone.Name))
	}
}

func (p *packer) point(fields cells, count int) {
	tag := byte(point2Tag)
	if count == int(fieldCounts[point3Tag]) {
		tag = point3Tag
	}
	p.structure(tag, count)
	p.values(&fields, count)
}

// structure appends a temporal or a point to out, in agtype's binary form.
func (u *unpacker) structure(out []byte) []byte {
	var room [2 * temporal.MaxText]byte
	count, tag := u.marker()&0x0f, u.marker()
	switch {
	case fieldCounts[tag] == 0:
		u.refuse(fault.Type, "InvalidArgumentType", "the structure %q cannot be a parameter; for a node, a relationship or a path, pass an id or a map", tag)
	case count != fieldCounts[tag]:
		u.fail(violation("the structure %q has %d fields, not %d", tag, fieldCounts[tag], count))
	case tag == point2Tag, tag == point3Tag:
		fields := msgp.AppendInt64(msgp.AppendArrayHeader(room[:0], uint32(count)), u.int())
		for range count - 1 {
			fields = msgp.AppendFloat64(fields, u.float())
		}
		return appendExtension(out, datum.ExtensionPoint, fields)
	default:
		var name string
		var text []byte
		if raised := fault.Catch(func() { name, text = u.temporal(tag) }); raised != nil {
			u.refuse(raised.Class, raised.Code, "%s", raised.Message)
		}
		fields := msgp.AppendString(msgp.AppendArrayHeader(room[:0], 2), name)
		return appendExtension(out, datum.ExtensionTypedText, msgp.AppendStringFromBytes(fields, text))
	}
	return out
}

// temporal returns the name of its type, and its text. It panics with a *fault.Error for one that is out of range.
func (u *unpacker) temporal(tag byte) (name string, text []byte) {
	var m temporal.Moment
	switch tag {
	case durationTag:
		return datum.KindDuration.String(), temporal.NewDuration(u.int(), u.int(), u.int(), u.int()).AppendText(nil)
	case dateTag:
		m = temporal.FromEpoch(u.intWithin(-1<<40, 1<<40)*secondsPerDay, 0, temporal.Zone{}).As(temporal.Date)
	case localTimeTag:
		m = temporal.Moment{Kind: temporal.LocalTime, Clock: u.clock()}
	case timeTag:
		m = temporal.Moment{Kind: temporal.Time, Clock: u.clock(), Zone: u.offset()}
	case dateTimeTag:
		m = temporal.FromEpoch(u.int(), u.int(), u.offset())
	case zonedTag:
		m = temporal.FromEpoch(u.int(), u.int(), temporal.ParseZone(u.string()))
	default:
		m = temporal.FromEpoch(u.int(), u.int(), temporal.Zone{}).As(temporal.LocalDateTime)
	}
	switch tag {
	case legacyDateTimeTag:
		m.Kind, m.Zone = temporal.DateTime, u.offset()
	case legacyZonedTag:
		return temporal.DateTime.String(), append(m.AppendText(nil), "["+u.string()+"]"...)
	}
	return m.Kind.String(), m.AppendText(nil)
}

func (u *unpacker) clock() int64 { return u.intWithin(0, secondsPerDay*int64(time.Second)-1) }

func (u *unpacker) offset() temporal.Zone {
	const most = 18 * 60 * 60
	return temporal.Zone{Offset: int32(u.intWithin(-most, most))}
}

func (u *unpacker) intWithin(least, most int64) int64 {
	i := u.int()
	if i < least || i > most {
		panic(fault.New(fault.Argument, "NumberOutOfRange", "a field of a temporal must be from %d to %d, but is %d", least, most, i))
	}
	return i
}
