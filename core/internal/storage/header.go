package storage

import (
	"bytes"
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"github.com/ebbgraph/ebb/agtype/fault"
)

const (
	// magic shows up a transfer that took the file for text, as PNG's does.
	magic   = "\x89EBB\r\n\x1a\n"
	version = 2

	firstRootAt = len(magic) + 4
	rootBytes   = 7 * 8
	headerBytes = firstRootAt + 2*rootBytes
)

// root says where in the file the database is. The header has two, which are written
// in turn, so that a crash leaves one whole.
type root struct {
	// serial is higher in the newer root.
	serial int64
	// salt seeds the first frame's checksum.
	salt int64
	// The snapshot lies between start and log.
	start, log int64
	// confirmed is how far the file had been synced: a bad frame before it is damage, and not a torn write.
	confirmed int64
	// worth is about how long a new snapshot would be.
	worth int64
}

func (r *root) fields() [6]*int64 {
	return [...]*int64{&r.serial, &r.salt, &r.start, &r.log, &r.confirmed, &r.worth}
}

func (r *root) appendTo(b []byte) []byte {
	for _, field := range r.fields() {
		b = binary.LittleEndian.AppendUint64(b, uint64(*field))
	}
	return binary.LittleEndian.AppendUint64(b, xxhash.Sum64(b[len(b)-(rootBytes-8):]))
}

func parseRoot(b []byte) (r root, ok bool) {
	for i, field := range r.fields() {
		*field = int64(binary.LittleEndian.Uint64(b[8*i:]))
	}
	return r, binary.LittleEndian.Uint64(b[rootBytes-8:]) == xxhash.Sum64(b[:rootBytes-8]) &&
		int64(headerBytes) <= r.start && r.start <= r.log && r.log <= r.confirmed
}

// newHeader is that of a file with nothing but a snapshot, which ends at end.
func newHeader(end int64) []byte {
	r := root{start: int64(headerBytes), log: end, confirmed: end, worth: end}
	return r.appendTo(r.appendTo(binary.LittleEndian.AppendUint32([]byte(magic), version)))
}

// isUnborn reports whether a whole file is what a crash may leave of a new one's header, in any version.
func isUnborn(content []byte) bool {
	if len(content) < headerBytes {
		return bytes.Count(content, []byte{0}) == len(content)
	}
	whole := newHeader(int64(headerBytes))
	if content[len(magic)] != 0 {
		whole[len(magic)] = min(content[len(magic)], version)
	}
	for i, b := range content {
		if b != 0 && b != whole[i] {
			return false
		}
	}
	return !bytes.Equal(content, whole)
}

// header is what the start of a file says.
type header struct {
	version uint32
	// root is the newer one, and spareRoot the number of the other.
	root
	spareRoot int
	// rootsAgree is whether both led to the same snapshot.
	rootsAgree bool
}

func parseHeader(start []byte) (h header) {
	if len(start) == 0 || !bytes.HasPrefix(start, []byte(magic)[:min(len(start), len(magic))]) {
		panic(fault.New(fault.File, CodeNotADatabase, "the file is not an Ebb database, and was left as it is"))
	}
	if len(start) >= firstRootAt {
		h.version = binary.LittleEndian.Uint32(start[len(magic):])
	}
	switch {
	case h.version > version:
		panic(fault.New(fault.File, CodeNewer,
			"the database's file is in version %d of the format, and this Ebb reads up to version %d: use a newer Ebb", h.version, version))
	case len(start) < headerBytes:
		panic(Damaged("it has been cut short, within its header"))
	case h.version == 0:
		panic(Damaged("its header has no version"))
	}
	a, aIsWhole := parseRoot(start[firstRootAt:])
	b, bIsWhole := parseRoot(start[firstRootAt+rootBytes:])
	h.rootsAgree = aIsWhole && bIsWhole && a.start == b.start && a.salt == b.salt
	switch {
	case aIsWhole && (!bIsWhole || a.serial >= b.serial):
		h.root, h.spareRoot = a, 1
	case bIsWhole:
		h.root = b
	default:
		panic(Damaged("its header fails its checksum"))
	}
	return h
}
