package engine

import "github.com/ebbgraph/ebb/agtype/fault"

// maxCeiling leaves half of a module's 4 GB for opening, fragmentation and the Go heap.
const maxCeiling = 2 * gB

// reserve is the part of the ceiling that data may not fill, so that a full database can be read and deleted from.
func (db *database) reserve() int64 { return min(db.ceiling/8, 32*mB) }

// loadLimit is above the ceiling, because a graph that is loaded grows in other steps than it first did.
func (db *database) loadLimit() int64 { return db.ceiling + db.ceiling/2 + mB }

// defaultMemoryLimit is 1 GB, unless the file that was opened leaves no room under that.
func (db *database) defaultMemoryLimit() int64 {
	if db.loadedBytes+db.reserve() > gB {
		return db.ceiling
	}
	return min(gB, db.ceiling)
}

// arenaLimit is memory_limit, but a file that came with data in the reserve gets another until it has shrunk.
func (db *database) arenaLimit(memoryLimit int64) int64 {
	if memoryLimit < db.ceiling {
		return memoryLimit
	}
	return max(memoryLimit, db.loadedBytes+db.reserve())
}

// workMem is the setting, or less in a database so full that buffers of that size would be refused.
func (db *database) workMem(s settings) int64 {
	data := db.graphMem.TreeBytes()
	if data < db.ceiling/2 || s.memoryLimit < db.ceiling {
		return s.workMem
	}
	return min(s.workMem, max(leastWorkMem, (db.arenaLimit(s.memoryLimit)-data)/4))
}

// mustLeaveReserve follows a statement that has written.
func (db *database) mustLeaveReserve(bytesBefore int64) {
	if now := db.graphMem.TreeBytes(); now > bytesBefore && now > db.ceiling-db.reserve() {
		panic(fault.New(fault.Limit, "MemoryLimitExceeded",
			"out of memory: the data would take %d bytes, and the last %s of the memory limit of %s is kept for reading and deleting it",
			now, formatSize(db.reserve()), formatSize(db.ceiling)))
	}
}
