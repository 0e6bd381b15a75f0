package storage

import (
	"slices"
	"strings"

	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
)

// recordReader reads the records of one frame. It believes no length.
type recordReader struct {
	data []byte
	at   int
	// left counts the values of the open record that are yet to be read.
	left     int
	previous [3]int64
}

// malformed is what the loader reports as damage, with its place.
func malformed(what string) *fault.Error { return fault.New(fault.Protocol, CodeDamaged, "%s", what) }

func insist(holds bool, otherwise string) {
	if !holds {
		panic(malformed(otherwise))
	}
}

func (r *recordReader) begin() tag {
	insist(r.left == 0, "a record has too many values")
	r.left, r.previous = 1, [3]int64{}
	r.enterArray()
	return tag(r.int())
}

// enterArray counts an array's values among the record's own.
func (r *recordReader) enterArray() int {
	count, rest, err := msgp.ReadArrayHeaderBytes(r.next())
	insist(err == nil, "an array is missing")
	r.skipTo(rest)
	r.left += int(count)
	return int(count)
}

// next views the bytes from the next value on.
func (r *recordReader) next() []byte {
	insist(r.left > 0 && r.at < len(r.data), "a record has too few values")
	r.left--
	return r.data[r.at:]
}

func (r *recordReader) skipTo(rest []byte) { r.at = len(r.data) - len(rest) }

func (r *recordReader) int() int64 {
	i, rest, err := msgp.ReadInt64Bytes(r.next())
	insist(err == nil, "an integer is missing")
	r.skipTo(rest)
	return i
}

func (r *recordReader) id(position int) int64 {
	r.previous[position] += r.int()
	return r.previous[position]
}

func (r *recordReader) text() string { return strings.ToValidUTF8(string(r.bytes()), "\uFFFD") }

func (r *recordReader) bytes() []byte {
	text, rest, err := msgp.ReadStringZC(r.next())
	insist(err == nil, "a name is missing")
	r.skipTo(rest)
	return text
}

func (r *recordReader) labels() (labels []string) {
	for count := r.enterArray(); len(labels) < count; {
		labels = append(labels, r.text())
		// Checking as the list doubles stops a run of one label before it has cost much.
		if n := len(labels); n > 1 && (n&(n-1) == 0 || n == count) {
			sorted := slices.Clone(labels)
			slices.Sort(sorted)
			insist(len(slices.Compact(sorted)) == n, "a label is given twice")
		}
	}
	return labels
}

func (r *recordReader) value(mem *ctx.Context) datum.Value {
	v, rest := datum.ReadStored(mem, r.next())
	r.skipTo(rest)
	return v
}
