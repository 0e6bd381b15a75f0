package datum

import "github.com/ebbgraph/ebb/ctx"

// Relocate fixes the pointers of values whose payloads CopyPayloads packed, after the bytes have
// been moved from one address to another, as by way of a file.
func Relocate(values []Value, from, to ctx.Ptr) {
	for i := range values {
		if v := &values[i]; v.Kind().HasPayload() {
			v.word += uint64(to - from)
			if v.Kind().isContainer() {
				Relocate(v.children(), from, to)
			}
		}
	}
}
