package storage

import (
	"encoding/binary"

	"github.com/ebbgraph/ebb/agtype/datum"
)

// tag is the first value of a record, which is a MessagePack array. A star marks what
// is repeated. Each id is written as its difference from the last in the same position.
type tag int64

const (
	tagGraph      tag = 1  // name: what follows is about this graph, which is made if need be
	tagDropGraph  tag = 2  // name
	tagHome       tag = 3  // number, "vertex", "edge" or "null", label
	tagVertices   tag = 4  // labels, id*
	tagEdges      tag = 5  // (id, start, end)*
	tagProperty   tag = 6  // key, (id, value)*
	tagLabels     tag = 7  // labels, id*
	tagDelete     tag = 8  // id*
	tagLastID     tag = 9  // id
	tagSchema     tag = 10 // nothing: forget every definition and counter; only version 1 writes it
	tagDefinition tag = 11 // graph, name, text
	tagCounter    tag = 12 // name, value
	tagRevision   tag = 13 // nothing: put the definitions aside, for tagKeep
	tagKeep       tag = 14 // skip, count: pass over some of those put aside, and take the next
	tagImage      tag = 15 // graph, name: the parts that follow replace this index's image
	tagImagePart  tag = 16 // bytes, as a string
)

// recordRows is the most repeats that are written in a record, or applied at once.
const recordRows = 1024

// recordWriter puts records into frames.
type recordWriter struct {
	frameWriter
	// The rest is about the open record.
	tag          tag
	at           int
	values, rows int
	previous     [3]int64
}

func (w *recordWriter) begin(t tag) {
	w.end()
	if w.isFull() {
		w.flush(false)
	}
	w.open()
	w.tag, w.at, w.values, w.rows, w.previous = t, w.buffer.Len(), 0, 0, [3]int64{}
	w.buffer.Append("\xdc\x00\x00") // an array, whose length end fills in
	w.int(int64(t))
}

func (w *recordWriter) end() {
	if w.tag != 0 {
		binary.BigEndian.PutUint16(w.buffer.Bytes()[w.at+1:], uint16(w.values))
		w.tag = 0
	}
}

// takes reports whether the open record has a tag, and room for another repeat.
func (w *recordWriter) takes(t tag) bool { return w.tag == t && w.rows < recordRows && !w.isFull() }

// finish ends the commit.
func (w *recordWriter) finish() {
	w.end()
	w.flush(true)
}

func (w *recordWriter) int(i int64) {
	w.buffer.WriteInt(i)
	w.values++
}

// row starts a repeat.
func (w *recordWriter) row(id int64) {
	w.rows++
	w.id(0, id)
}

func (w *recordWriter) id(position int, id int64) {
	w.int(id - w.previous[position])
	w.previous[position] = id
}

func (w *recordWriter) text(s string) {
	w.buffer.WriteString(s)
	w.values++
}

func (w *recordWriter) texts(list []string) {
	w.buffer.WriteArrayHeader(len(list))
	for _, s := range list {
		w.buffer.WriteString(s)
	}
	w.values++
}

func (w *recordWriter) value(v datum.Value) {
	w.buffer.WriteStored(v)
	w.values++
}
