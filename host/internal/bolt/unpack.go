package bolt

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/host/internal/service"
)

// PackStream's markers. A tiny one has its size in its low four bits. After each that ends in 8 come those for 16, 32 and 64 bits.
const (
	tinyString    = 0x80
	tinyList      = 0x90
	tinyMap       = 0xa0
	tinyStructure = 0xb0
	nullMarker    = 0xc0
	floatMarker   = 0xc1
	falseMarker   = 0xc2
	trueMarker    = 0xc3
	integer8      = 0xc8
	bytes8        = 0xcc
	string8       = 0xd0
	list8         = 0xd4
	map8          = 0xd8
	// leastTinyInt is the least integer that is its own marker.
	leastTinyInt = -16
)

// maxParameterBytes bounds parameters once they are converted, which makes a temporal several times longer.
const maxParameterBytes = 2 * service.MaxMessage

// unpacker reads PackStream. It keeps its first error, after which every read gives a zero value.
type unpacker struct {
	rest  []byte
	depth int
	err   error
}

func (u *unpacker) fail(err error) {
	if u.err == nil {
		u.err = err
	}
	u.rest = nil
}

func (u *unpacker) refuse(class fault.Class, code, format string, args ...any) {
	u.fail(client.Refuse(class, code, fmt.Errorf(format, args...)))
}

func (u *unpacker) take(n int) (taken []byte) {
	if n > len(u.rest) {
		u.fail(violation("a message ends too soon"))
		return nil
	}
	taken, u.rest = u.rest[:n], u.rest[n:]
	return taken
}

func (u *unpacker) unsigned(bytes int) (n uint64) {
	for _, b := range u.take(bytes) {
		n = n<<8 | uint64(b)
	}
	return n
}

func (u *unpacker) marker() byte { return byte(u.unsigned(1)) }

func (u *unpacker) unexpected(marker byte) {
	u.fail(violation("the marker %#x is out of place", marker))
}

func (u *unpacker) acceptNull() bool {
	isNull := len(u.rest) > 0 && u.rest[0] == nullMarker
	if isNull {
		u.rest = u.rest[1:]
	}
	return isNull
}

func isSized(marker, tiny, wide byte) bool {
	return marker&0xf0 == tiny || marker >= wide && marker <= wide+2
}

// size reads the header of a string, a list or a map. Each part takes a byte at least, so the message bounds it.
func (u *unpacker) size(tiny, wide byte) int {
	marker := u.marker()
	n := uint64(marker & 0x0f)
	if !isSized(marker, tiny, wide) {
		u.unexpected(marker)
	} else if marker >= wide {
		n = u.unsigned(1 << (marker - wide))
	}
	if n > uint64(len(u.rest)) {
		u.fail(violation("a message ends too soon"))
		return 0
	}
	return int(n)
}

func (u *unpacker) text() []byte { return u.take(u.size(tinyString, string8)) }

func (u *unpacker) string() string { return string(u.text()) }

func isInt(marker byte) bool {
	return int8(marker) >= leastTinyInt || marker >= integer8 && marker <= integer8+3
}

func (u *unpacker) int() int64 {
	switch marker := u.marker(); {
	case !isInt(marker):
		u.unexpected(marker)
		return 0
	case int8(marker) >= leastTinyInt:
		return int64(int8(marker))
	default:
		bytes := 1 << (marker - integer8)
		return int64(u.unsigned(bytes)) << (64 - 8*bytes) >> (64 - 8*bytes)
	}
}

func (u *unpacker) float() float64 {
	if marker := u.marker(); marker != floatMarker {
		u.unexpected(marker)
	}
	return math.Float64frombits(u.unsigned(8))
}

func (u *unpacker) skip() { u.value(nil) }

// parameters converts a dictionary to agtype's binary form.
func (u *unpacker) parameters() []byte {
	if u.acceptNull() {
		return nil
	}
	return u.entries(make([]byte, 0, len(u.rest)))
}

// value appends the next one to out, in agtype's binary form.
func (u *unpacker) value(out []byte) []byte {
	if len(out) > maxParameterBytes {
		u.refuse(fault.Limit, "RequestTooLarge", "the parameters may take at most %d MB", maxParameterBytes>>20)
	}
	if len(u.rest) == 0 {
		u.take(1)
		return out
	}
	switch marker := u.rest[0]; {
	case u.acceptNull():
		return msgp.AppendNil(out)
	case marker == falseMarker, marker == trueMarker:
		return msgp.AppendBool(out, u.marker() == trueMarker)
	case isInt(marker):
		return msgp.AppendInt64(out, u.int())
	case marker == floatMarker:
		return msgp.AppendFloat64(out, u.float())
	case isSized(marker, tinyString, string8):
		return msgp.AppendStringFromBytes(out, u.text())
	case isSized(marker, tinyList, list8):
		return u.items(out)
	case isSized(marker, tinyMap, map8):
		return u.entries(out)
	case marker&0xf0 == tinyStructure:
		return u.structure(out)
	case marker >= bytes8 && marker <= bytes8+2:
		u.refuse(fault.Type, "InvalidArgumentType", "byte arrays are not supported: pass a string, as in base 64, or a list of integers")
	default:
		u.unexpected(marker)
	}
	return out
}

func (u *unpacker) enter() {
	u.depth++
	if u.depth > datum.MaxDepth {
		u.refuse(fault.Argument, "ValueTooDeep", "lists and maps may be nested at most %d deep", datum.MaxDepth)
	}
}

func (u *unpacker) items(out []byte) []byte {
	u.enter()
	n := u.size(tinyList, list8)
	for out = msgp.AppendArrayHeader(out, uint32(n)); n > 0 && u.err == nil; n-- {
		out = u.value(out)
	}
	u.depth--
	return out
}

func (u *unpacker) entries(out []byte) []byte {
	u.enter()
	n := u.size(tinyMap, map8)
	for out = msgp.AppendMapHeader(out, uint32(n)); n > 0 && u.err == nil; n-- {
		out = u.value(msgp.AppendStringFromBytes(out, u.text()))
	}
	u.depth--
	return out
}

// appendExtension writes one of agtype's. msgp's own writer would allocate.
func appendExtension(out []byte, extension byte, payload []byte) []byte {
	out = binary.BigEndian.AppendUint32(append(out, ext32), uint32(len(payload)))
	return append(append(out, extension), payload...)
}
