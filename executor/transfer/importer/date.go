package importer

import "strings"

// date is a date as people write it, in parts. The zero date is none.
type date struct {
	year       string
	day, month int
	// open is set if the day and the month could be the other way round, as in 01/02/2024.
	open bool
	// clock is the time of day that follows, if any does.
	clock string
}

var monthNames = [...]string{
	"January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November", "December",
}

// splitDate takes 2024-01-31, 2024/01/31, 31.01.2024, 1/31/2024, 31 Jan 2024 and January 31, 2024.
func splitDate(text string) (d date) {
	if len(text) < len("1/1/2024") || len(text) > 100 {
		return date{}
	}
	var parts [3]string
	for i := range parts {
		n := leadingDigits(text)
		for isWord := n == 0; isWord && n < len(text) && (text[n]|0x20)-'a' < 26; {
			n++
		}
		parts[i], text = text[:n], text[n:]
		if n == 0 || i == 0 && n > 4 && parts[0][0] <= '9' {
			return date{}
		}
		if i < 2 {
			text = strings.TrimPrefix(text, ",")
			if text == "" || strings.IndexByte("-/. ", text[0]) < 0 {
				return date{}
			}
			text = text[1:]
		}
	}
	if text != "" {
		d.clock = text[1:]
		if text[0] != 'T' && text[0] != ' ' || leadingDigits(d.clock) == 0 || !strings.Contains(d.clock, ":") {
			return date{}
		}
	}
	switch first, second := parts[0], parts[1]; {
	case leadingDigits(first) == 4:
		d.year, d.month, d.day = first, monthNumber(second), smallNumber(parts[2])
	case leadingDigits(parts[2]) != 4 || len(parts[2]) != 4:
	case first[0] > '9':
		d.year, d.month, d.day = parts[2], monthNumber(first), smallNumber(second)
	default:
		d.year, d.month, d.day = parts[2], monthNumber(second), smallNumber(first)
		d.open = second[0] <= '9' && d.day != d.month
	}
	if d.day == 0 || d.month == 0 {
		return date{}
	}
	return d
}

// smallNumber is 0 for anything but one or two digits.
func smallNumber(text string) (n int) {
	for i := 0; i < len(text) && len(text) <= 2 && text[0] <= '9'; i++ {
		n = n*10 + int(text[i]-'0')
	}
	return n
}

func monthNumber(text string) int {
	for i := 0; i < len(monthNames) && len(text) > 2; i++ {
		if strings.EqualFold(text, monthNames[i]) || strings.EqualFold(text, monthNames[i][:3]) {
			return i + 1
		}
	}
	return smallNumber(text)
}

func (d *date) dayAndMonth(order readings) (day, month int) {
	if d.open && order == monthFirst {
		return d.month, d.day
	}
	return d.day, d.month
}

func (d *date) appendISO(text []byte, order readings) []byte {
	day, month := d.dayAndMonth(order)
	text = append(append(text, d.year...), '-', byte('0'+month/10), byte('0'+month%10), '-', byte('0'+day/10), byte('0'+day%10))
	if d.clock == "" {
		return text
	}
	text = append(text, 'T')
	if leadingDigits(d.clock) == 1 {
		text = append(text, '0')
	}
	return append(text, d.clock...)
}
