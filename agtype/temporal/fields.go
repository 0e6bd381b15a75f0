package temporal

// field is one number from which a moment is built.
type field uint8

const (
	yearField field = iota
	monthField
	dayField
	weekField
	dayOfWeekField
	quarterField
	dayOfQuarterField
	ordinalDayField
	hourField
	minuteField
	secondField
	millisecondField
	microsecondField
	nanosecondField
	epochSecondsField
	epochMillisField
	fieldCount
)

var fieldNames = [fieldCount]string{
	"year", "month", "day", "week", "dayOfWeek", "quarter", "dayOfQuarter", "ordinalDay",
	"hour", "minute", "second", "millisecond", "microsecond", "nanosecond", "epochSeconds", "epochMillis",
}

type fieldSet uint32

const (
	calendarFields  fieldSet = 1<<monthField | 1<<dayField
	weekFields      fieldSet = 1<<weekField | 1<<dayOfWeekField
	quarterFields   fieldSet = 1<<quarterField | 1<<dayOfQuarterField
	ordinalFields   fieldSet = 1 << ordinalDayField
	dateFields               = 1<<yearField | calendarFields | weekFields | quarterFields | ordinalFields
	subsecondFields fieldSet = 1<<millisecondField | 1<<microsecondField | 1<<nanosecondField
	timeFields               = 1<<hourField | 1<<minuteField | 1<<secondField | subsecondFields
	epochFields     fieldSet = 1<<epochSecondsField | 1<<epochMillisField
)

// Fields gathers the entries of a map that describes a moment. It is ready once
// Kind and Clock are set.
type Fields struct {
	Kind Kind
	// Clock, in nanoseconds since 1970, serves a map with only a zone, and gives a
	// Time its offset in a named zone.
	Clock interface{ Now() int64 }

	given  fieldSet
	values [fieldCount]int64

	date, time                Moment // what the fields amend
	zone                      Zone
	hasDate, hasTime, hasZone bool
}

// Key says what a key of a map must hold.
type Key uint8

// The sorts of key.
const (
	IntegerKey Key = iota
	MomentKey
	ZoneKey
)

// KeyOf says which of the setters takes a key.
func KeyOf(key string) Key {
	switch {
	case sameName(key, "timezone"):
		return ZoneKey
	case sameName(key, "date"), sameName(key, "time"), sameName(key, "datetime"):
		return MomentKey
	}
	return IntegerKey
}

// SetInteger gives a field such as year or hour.
func (f *Fields) SetInteger(key string, value int64) {
	var allowed fieldSet
	if f.Kind.HasDate() {
		allowed |= dateFields
	}
	if f.Kind.HasTime() {
		allowed |= timeFields
	}
	if f.Kind == DateTime {
		allowed |= epochFields
	}
	for which := range fieldCount {
		if allowed&(1<<which) != 0 && sameName(fieldNames[which], key) {
			f.set(which, value)
			return
		}
	}
	panic(invalid("a %s has no field %.40q", f.Kind, key))
}

// SetMoment takes the date, the time or the datetime from another moment.
func (f *Fields) SetMoment(key string, m Moment) {
	date, time := !sameName(key, "time"), !sameName(key, "date")
	switch {
	case date && !m.Kind.HasDate() || time && !m.Kind.HasTime():
		panic(invalid("the field %s cannot be taken from a %s", key, m.Kind))
	case !time && !f.Kind.HasDate() || !date && !f.Kind.HasTime():
		panic(invalid("a %s has no field %q", f.Kind, key))
	case date && f.hasDate || time && f.hasTime:
		panic(invalid("the field datetime cannot be combined with date or time"))
	}
	if date {
		f.date, f.hasDate = m, true
	}
	if time {
		f.time, f.hasTime = m, true
	}
}

// SetZone gives the field timezone.
func (f *Fields) SetZone(zone Zone) { f.zone, f.hasZone = zone, true }

func (f *Fields) set(which field, value int64) {
	f.given |= 1 << which
	f.values[which] = value
}

func (f *Fields) has(which field) bool { return f.given&(1<<which) != 0 }

// get checks a field's range, or gives the fallback for one that is not there.
func (f *Fields) get(which field, least, most, fallback int64) int64 {
	if !f.has(which) {
		return fallback
	}
	return within(fieldNames[which], f.values[which], least, most)
}

// need fails if any field in dependents is given without the larger field.
func (f *Fields) need(larger field, dependents fieldSet) {
	for which := range fieldCount {
		if f.given&dependents&(1<<which) != 0 && !f.has(larger) {
			panic(invalid("the field %s needs the field %s", fieldNames[which], fieldNames[larger]))
		}
	}
}
