package temporal

// Moment builds what the fields describe. A time that comes with a zone keeps its
// instant when the field timezone names another.
func (f *Fields) Moment() Moment {
	switch {
	case f.given == 0 && !f.hasDate && !f.hasTime && f.hasZone:
		return FromEpoch(0, f.Clock.Now(), f.zone).As(f.Kind)
	case f.given&epochFields != 0:
		return f.sinceEpoch()
	case f.hasZone && !f.Kind.HasZone():
		panic(invalid("a %s has no time zone: the field timezone must stand alone, and gives the present there", f.Kind))
	}
	m := Moment{Kind: f.Kind}
	if f.Kind.HasDate() {
		m.Day = f.day()
	}
	if f.Kind.HasTime() {
		m.Clock = f.clock()
	}
	if f.Kind.HasZone() {
		m = f.zoned(m)
	}
	return m.checked()
}

func (f *Fields) zoned(m Moment) Moment {
	zone := f.zone
	if m.Kind == Time && zone.Name != "" {
		var now int64 // text is parsed with no clock
		if f.Clock != nil {
			now = f.Clock.Now()
		}
		zone = Zone{Offset: zone.at(now / nanosPerSecond).Offset}
	}
	if !f.time.Kind.HasZone() {
		m.Zone = zone
		return m.placed(false)
	}
	m.Zone = f.time.Zone
	m = m.As(f.Kind).placed(true)
	if f.hasZone {
		return m.in(zone).As(f.Kind)
	}
	return m
}

func (f *Fields) sinceEpoch() Moment {
	if f.given&epochFields == epochFields || f.given&^(epochFields|subsecondFields) != 0 || f.hasDate || f.hasTime {
		panic(invalid("epochSeconds or epochMillis can be combined only with timezone and parts of a second"))
	}
	seconds, millis := f.values[epochSecondsField], f.values[epochMillisField]
	return FromEpoch(seconds+millis/1000, millis%1000*1e6+f.subsecond(0), f.zone)
}

func (f *Fields) day() int64 {
	if !f.hasDate {
		if !f.has(yearField) {
			panic(invalid("a %s needs the field year, or date", f.Kind))
		}
		f.need(monthField, calendarFields)
		f.need(weekField, weekFields)
		f.need(quarterField, quarterFields)
	}
	// Without a date to amend, these are the first of January.
	year, month, day := civil(f.date.Day)
	year = f.get(yearField, -maxYear, maxYear, year)

	// nth counts into the days from start up to end.
	nth := func(which field, start, end, fallback int64) int64 {
		return start + f.get(which, 1, end-start, fallback-start+1) - 1
	}
	switch style := f.given & dateFields &^ (1 << yearField); {
	case style&^calendarFields == 0:
		month = f.get(monthField, 1, 12, month)
		return nth(dayField, dayOf(year, month, 1), dayOf(year, month+1, 1), clampedDay(year, month, day))
	case style&^weekFields == 0:
		return f.dayByWeek()
	case style&^quarterFields == 0:
		first := f.get(quarterField, 1, 4, (month+2)/3)*3 - 2
		return nth(dayOfQuarterField, dayOf(year, first, 1), dayOf(year, first+3, 1), clampedDay(year, first+(month-1)%3, day))
	case style == ordinalFields:
		return nth(ordinalDayField, dayOf(year, 1, 1), dayOf(year+1, 1, 1), 0)
	}
	panic(invalid("a date is given by month and day, by week and dayOfWeek, by quarter and dayOfQuarter, " +
		"or by ordinalDay, but not by a mix of them"))
}

func (f *Fields) dayByWeek() int64 {
	year, week := isoWeek(f.date.Day)
	dayOfWeek := int64(1)
	if f.hasDate {
		dayOfWeek = weekday(f.date.Day)
	}
	year = f.get(yearField, -maxYear, maxYear, year)
	start := firstMonday(year)
	weeks := (firstMonday(year+1) - start) / 7
	return start + (f.get(weekField, 1, weeks, min(week, weeks))-1)*7 + f.get(dayOfWeekField, 1, 7, dayOfWeek) - 1
}

func (f *Fields) clock() int64 {
	if !f.hasTime {
		if !f.Kind.HasDate() && !f.has(hourField) {
			panic(invalid("a %s needs the field hour, or time", f.Kind))
		}
		f.need(hourField, 1<<minuteField)
		f.need(minuteField, 1<<secondField)
		f.need(secondField, subsecondFields)
	}
	seconds := f.time.Clock / nanosPerSecond
	seconds = f.get(hourField, 0, 23, seconds/3600)*3600 + f.get(minuteField, 0, 59, seconds/60%60)*60 +
		f.get(secondField, 0, 59, seconds%60)
	return seconds*nanosPerSecond + f.subsecond(f.time.Nanosecond())
}

// subsecond adds up the parts of a second. Each stays below the next larger one given.
func (f *Fields) subsecond(fallback int64) (nanos int64) {
	if f.given&subsecondFields == 0 {
		return fallback
	}
	room := int64(nanosPerSecond)
	for which, size := millisecondField, int64(1e6); size > 0; which, size = which+1, size/1000 {
		if f.has(which) {
			nanos += f.get(which, 0, room/size-1, 0) * size
			room = size
		}
	}
	return nanos
}
