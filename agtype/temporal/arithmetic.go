package temporal

// Plus moves m by the months of d, then by its days, then by its seconds. A date
// takes only whole days from the seconds, and a time of day wraps at midnight.
func (m Moment) Plus(d Duration) Moment {
	seconds, nanos := d.signedSeconds()
	if !m.Kind.HasDate() {
		m.Clock = floorMod(m.Clock+seconds%secondsPerDay*nanosPerSecond+nanos, nanosPerDay)
		return m
	}
	m = m.plusMonths(d.Months)
	if m.Kind == Date {
		return m.plusDays(d.Days + seconds/secondsPerDay)
	}
	m = m.plusDays(d.Days)
	return FromEpoch(add(m.EpochSeconds(), seconds), m.Nanosecond()+nanos, m.Zone).As(m.Kind)
}

func (m Moment) plusMonths(months int64) Moment {
	if months == 0 {
		return m
	}
	m.Day = plusMonths(m.Day, months)
	return m.placed(true)
}

func (m Moment) plusDays(days int64) Moment {
	if days == 0 {
		return m
	}
	m.Day = checkDay(m.Day + days)
	return m.placed(true)
}

// Between is the whole months from one moment to another, then the whole days
// that are left, then the seconds.
func Between(from, to Moment) Duration {
	months := InMonths(from, to).Months
	dated := from.Kind.HasDate() && to.Kind.HasDate()
	from, to = aligned(from, to)
	var days int64
	if dated {
		from = from.plusMonths(months)
		days = InDays(from, to).Days
		from = from.plusDays(days)
	}
	rest := InSeconds(from, to)
	return NewDuration(months, days, rest.Seconds, rest.Nanos)
}

// InMonths is the whole months from one moment to another.
func InMonths(from, to Moment) Duration {
	first, last := wholeDays(from, to)
	position := func(day int64) int64 {
		year, month, dayOfMonth := civil(day)
		return (year*12+month)*32 + dayOfMonth
	}
	return Duration{Months: (position(last) - position(first)) / 32}
}

// InDays is the whole days from one moment to another.
func InDays(from, to Moment) Duration {
	first, last := wholeDays(from, to)
	return Duration{Days: last - first}
}

// InSeconds is the time that passes from one moment to another.
func InSeconds(from, to Moment) Duration {
	from, to = aligned(from, to)
	return NewDuration(0, 0, to.EpochSeconds()-from.EpochSeconds(), to.Nanosecond()-from.Nanosecond())
}

// wholeDays gives the dates that bound the whole days between two moments, on the first one's clocks.
func wholeDays(from, to Moment) (first, last int64) {
	if !from.Kind.HasDate() || !to.Kind.HasDate() {
		return 0, 0
	}
	from, to = aligned(from, to)
	to = to.in(from.Zone)
	switch {
	case to.Day > from.Day && to.Clock < from.Clock:
		to.Day--
	case to.Day < from.Day && to.Clock > from.Clock:
		to.Day++
	}
	return from.Day, to.Day
}

// aligned makes both moments DateTimes, each with the other's date and zone if it has none.
func aligned(a, b Moment) (Moment, Moment) { return a.completed(b), b.completed(a) }

func (m Moment) completed(other Moment) Moment {
	if !m.Kind.HasDate() {
		m.Day = other.Day
	}
	zoned := m.Kind.HasZone()
	m.Kind = DateTime
	if zoned {
		return m
	}
	m.Zone = other.Zone
	return m.placed(false)
}
