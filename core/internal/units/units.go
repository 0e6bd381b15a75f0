// Package units reads and writes the sizes and times of settings.
package units

import (
	"math"
	"strconv"
	"strings"
)

// Sizes are written as PostgreSQL writes them: a kB is 1,024 bytes.
const (
	KB = 1 << 10
	MB = 1 << 20
	GB = 1 << 30
)

// Unit is a suffix and what it stands for.
type Unit struct {
	name  string
	worth int64
}

// Each list goes from large to small. An empty name lets a number stand alone.
var (
	Sizes = []Unit{{"GB", GB}, {"MB", MB}, {"kB", KB}, {"B", 1}, {"", 1}}
	Times = []Unit{{"h", 3_600_000}, {"min", 60_000}, {"s", 1000}, {"ms", 1}, {"", 1}}
	None  = []Unit{{"", 1}}
)

// ParseInto reads a number and its unit. It returns expected if it cannot, or if the number is out of range.
func ParseInto[T int | int64](field *T, text string, units []Unit, least, most int64, expected string) string {
	text = strings.TrimSpace(text)
	digits := strings.TrimRightFunc(text, func(r rune) bool { return r < '0' || r > '9' })
	number, err := strconv.ParseFloat(digits, 64)
	for _, u := range units {
		if err != nil || !strings.EqualFold(strings.TrimSpace(text[len(digits):]), u.name) {
			continue
		}
		if value := number * float64(u.worth); value >= float64(least) && value < float64(most)+1 &&
			(u.worth > 1 || value == math.Trunc(value)) {
			*field = T(value)
			return ""
		}
	}
	return expected
}

// FormatSize uses the largest unit that is exact.
func FormatSize(bytes int64) string {
	u := Sizes[0]
	for i := 1; bytes%u.worth != 0; i++ {
		u = Sizes[i]
	}
	return strconv.FormatInt(bytes/u.worth, 10) + u.name
}
