package wire

import (
	"errors"

	"github.com/tinylib/msgp/msgp"
)

// maxNesting is far more than any message needs. Unknown keys are skipped by
// recursion, which deeper nesting could take past the end of a browser's stack.
const maxNesting = 16

// Decode reads a Request that is the whole of a message from outside.
func (z *Request) Decode(message []byte) error {
	if err := checkShape(message); err != nil {
		return err
	}
	_, err := z.UnmarshalMsg(message)
	return err
}

func checkShape(rest []byte) (err error) {
	var awaited [maxNesting + 1]uint64 // the values still to come at each depth
	awaited[0] = 1
	for depth := 0; depth >= 0; {
		if awaited[depth] == 0 {
			depth--
			continue
		}
		awaited[depth]--
		var items, entries uint32
		switch msgp.NextType(rest) {
		case msgp.MapType:
			entries, rest, err = msgp.ReadMapHeaderBytes(rest)
		case msgp.ArrayType:
			items, rest, err = msgp.ReadArrayHeaderBytes(rest)
		default:
			rest, err = msgp.Skip(rest)
		}
		if err != nil {
			return err
		}
		if inner := uint64(items) + 2*uint64(entries); inner > 0 {
			depth++
			if depth > maxNesting {
				return errors.New("it is nested too deeply")
			}
			awaited[depth] = inner
		}
	}
	if len(rest) > 0 {
		return errors.New("there are bytes after its end")
	}
	return nil
}
