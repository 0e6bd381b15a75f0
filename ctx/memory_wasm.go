package ctx

import (
	"runtime"
	"runtime/debug"
)

// Go's runtime alone may grow linear memory, so slabs are pointer-free objects of
// its heap, which their arena keeps alive. The collector takes them for live data,
// and left to itself would let as much garbage again pile up, in a memory that
// never shrinks.

const (
	pageSize     = 64 << 10
	addressSpace = 4 << 30

	garbageAllowance = 4 << 20
)

// The slabs of every arena. A module has one thread, so they need no lock.
var (
	heldBytes    int64
	droppedBytes int64 // since the last collection that we asked for
	gcPercent    = 100
)

func currentPages() int32

// LinearBytes returns the size of the module's memory on wasm, and 0 natively.
func LinearBytes() int64 { return int64(currentPages()) * pageSize }

// mapMemory returns size bytes, or nil.
func mapMemory(size int) []byte {
	// Running out is fatal, and Go cannot be asked whether a hole in its heap fits,
	// so assume that none does. Big slabs stop sooner, which keeps ordinary ones
	// available in the holes that they leave.
	margin := int64(64 << 20)
	if size > maxSlabSize+fenceSize {
		margin = 256 << 20
	}
	if LinearBytes()+int64(size)+margin > addressSpace {
		return nil
	}
	if size > maxSlabSize/2 {
		collectDropped()
	}
	memory := make([]byte, size)
	heldBytes += int64(size)
	paceCollector()
	return memory
}

func unmapMemory(memory []byte) {
	heldBytes -= int64(len(memory))
	droppedBytes += int64(len(memory))
	// Nothing tells us when the collector has been by itself. Keeping the dropped
	// bytes below the held ones keeps the pace right within a factor of two.
	if droppedBytes > max(heldBytes, maxIdleBytes) {
		collectDropped()
	}
}

func collectDropped() {
	if droppedBytes > 0 {
		runtime.GC()
		droppedBytes = 0
		paceCollector()
	}
}

func paceCollector() {
	slabs := max(heldBytes+droppedBytes, garbageAllowance)
	if slabs == garbageAllowance && gcPercent == 100 {
		return
	}
	// A collection reads all of Go's own heap, so when a huge statement has made that
	// large, the allowance grows with it.
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	allowance := max(garbageAllowance, (int64(stats.HeapAlloc)-slabs)/2)
	if percent := int(min(max(100*allowance/slabs, 1), 100)); percent != gcPercent {
		gcPercent = percent
		debug.SetGCPercent(percent)
	}
}

func slabBytesInGoHeap() int64 {
	collectDropped()
	return heldBytes
}
