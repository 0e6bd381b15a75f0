package textfile

import (
	"strconv"
	"strings"
)

// fileName leaves any URL but a file: one as it is, for the host to refuse or to fetch.
func fileName(url string) string {
	const scheme = "file:"
	if len(url) < len(scheme) || !strings.EqualFold(url[:len(scheme)], scheme) {
		return url
	}
	var name strings.Builder
	for rest := strings.TrimLeft(url[len(scheme):], "/"); rest != ""; {
		char, width := rest[0], 1
		if char == '%' && len(rest) >= 3 {
			if code, err := strconv.ParseUint(rest[1:3], 16, 8); err == nil {
				char, width = byte(code), 3
			}
		}
		name.WriteByte(char)
		rest = rest[width:]
	}
	return name.String()
}
