package temporal

import "math"

// scanner reads the pieces of ISO 8601. Once an expected piece is missing, done stays false.
type scanner struct {
	rest   string
	failed bool
}

func (s *scanner) done() bool { return s.rest == "" && !s.failed }

// accept takes a mark, or a capital letter in either case.
func (s *scanner) accept(c byte) bool {
	found := s.rest != "" && (s.rest[0] == c || c >= 'A' && c <= 'Z' && s.rest[0] == c+'a'-'A')
	if found {
		s.rest = s.rest[1:]
	}
	return found
}

func (s *scanner) expect(c byte) {
	if !s.accept(c) {
		s.failed = true
	}
}

// sign is -1 or 1, and says whether it was written.
func (s *scanner) sign() (sign int64, written bool) {
	if s.accept('-') {
		return -1, true
	}
	return 1, s.accept('+')
}

// digits counts the digits that come next, as far as any number goes.
func (s *scanner) digits() (n int) {
	for n < min(len(s.rest), 32) && s.rest[n]-'0' <= 9 {
		n++
	}
	return n
}

// number takes as many digits as it may.
func (s *scanner) number(fewest, most int) (value int64) {
	n := min(s.digits(), most)
	if n < fewest {
		s.failed = true
	}
	for i := range n {
		value = add(multiply(value, 10), int64(s.rest[i]-'0'))
	}
	s.rest = s.rest[n:]
	return value
}

// fraction takes a point or a comma and its digits, if they come next.
func (s *scanner) fraction(mostDigits int) (numerator, denominator int64) {
	if !s.accept('.') && !s.accept(',') {
		return 0, 1
	}
	n := min(s.digits(), mostDigits)
	return s.number(1, n), int64(math.Pow10(n))
}

// sexagesimal takes hours, then minutes and seconds if they are there: with colons
// between them, or as pairs of digits.
func (s *scanner) sexagesimal() (parts [3]int64, count int) {
	if n := s.digits(); n > 2 {
		for ; count < min(n/2, len(parts)); count++ {
			parts[count] = s.number(2, 2)
		}
		return parts, count
	}
	for ; count == 0 || count < len(parts) && s.accept(':'); count++ {
		parts[count] = s.number(1, 2)
	}
	return parts, count
}

// clock is sexagesimal with a fraction of a second.
func (s *scanner) clock() (parts [3]int64, nanos int64) {
	parts, count := s.sexagesimal()
	if count == len(parts) {
		numerator, denominator := s.fraction(9)
		nanos = numerator * (nanosPerSecond / denominator)
	}
	return parts, nanos
}

func (s *scanner) offset() (seconds int32, found bool) {
	if s.accept('Z') {
		return 0, true
	}
	sign, written := s.sign()
	if !written {
		return 0, false
	}
	parts, _ := s.sexagesimal()
	size := parts[0]*3600 + within("an offset's minute", parts[1], 0, 59)*60 + within("an offset's second", parts[2], 0, 59)
	if size > maxOffsetHours*3600 {
		panic(invalid("an offset from UTC is at most %d hours", maxOffsetHours))
	}
	return int32(sign * size), true
}
