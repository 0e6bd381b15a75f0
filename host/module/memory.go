package module

import (
	"math"

	"github.com/tetratelabs/wazero/experimental"
)

// reservation is a linear memory that grows in place: address space for its largest
// size, of which only the part in use is committed.
//
// wazero's WithMemoryCapacityFromMax also grows in place, but on the Go heap. There
// the collector counts 4 GiB for each instance, and clears it all when it is reused.
type reservation struct {
	space     []byte
	committed uint64
}

// reserve returns nil if the system refuses.
func reserve(size uint64) *reservation {
	if size > math.MaxInt {
		return nil
	}
	space, err := reserveSpace(int(size))
	if err != nil {
		return nil
	}
	return &reservation{space: space}
}

// Allocate gives the reservation to the one instance that it was made for.
func (r *reservation) Allocate(_, _ uint64) experimental.LinearMemory { return r }

// Reallocate returns nil if the system has no more memory.
func (r *reservation) Reallocate(size uint64) []byte {
	if size > uint64(len(r.space)) {
		return nil
	}
	if size > r.committed {
		if commitSpace(r.space[r.committed:size]) != nil {
			return nil
		}
		r.committed = size
	}
	return r.space[:size:size]
}

// Free releases the reservation. It may be called again, and on nil.
func (r *reservation) Free() {
	if r != nil && r.space != nil {
		_ = releaseSpace(r.space) // it fails only for space that was never reserved
		r.space = nil
	}
}
