package service

import (
	"encoding/binary"

	"github.com/ebbgraph/ebb/core/tempfile"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// pageBytes is about how much of a spool is in memory at each end.
const pageBytes = 64 << 10

// spool is a queue of rows, whose middle is in a temporary file.
type spool struct {
	// head is read first, then the pages of the file, then tail. Each row has its length before it.
	head, tail    []byte
	file          hostio.TempFile
	pages         []int // their sizes
	read, written int64
	total         int64
}

func (q *spool) isEmpty() bool { return len(q.head)+len(q.pages)+len(q.tail) == 0 }

// size counts all that has been put since the last reset.
func (q *spool) size() int64 { return q.total }

func (q *spool) put(row []byte) (err error) {
	q.tail = append(binary.BigEndian.AppendUint32(q.tail, uint32(len(row))), row...)
	q.total += int64(4 + len(row))
	if len(q.tail) < pageBytes {
		return nil
	}
	if q.file == nil {
		q.file, err = tempfile.System{}.Create()
		if err != nil {
			return err
		}
	}
	_, err = q.file.WriteAt(q.tail, q.written)
	q.written += int64(len(q.tail))
	q.pages, q.tail = append(q.pages, len(q.tail)), q.tail[:0]
	return err
}

// take returns the first row of a spool that is not empty.
func (q *spool) take() (row []byte, err error) {
	switch {
	case len(q.head) > 0:
	case len(q.pages) == 0:
		q.head, q.tail = q.tail, nil
	default:
		q.head, q.pages = make([]byte, q.pages[0]), q.pages[1:]
		if _, err := q.file.ReadAt(q.head, q.read); err != nil {
			return nil, err
		}
		q.read += int64(len(q.head))
	}
	end := 4 + binary.BigEndian.Uint32(q.head)
	row, q.head = q.head[4:end], q.head[end:]
	return row, nil
}

func (q *spool) reset() {
	if q.file != nil {
		_ = q.file.Close() // nothing in it is needed any more
	}
	*q = spool{}
}
