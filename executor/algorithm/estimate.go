package algorithm

import (
	"fmt"
	"math"

	"github.com/ebbgraph/ebb/agtype/fault"
)

const estimateColumns = "requiredMemory treeView mapView bytesMin bytesMax nodeCount relationshipCount heapPercentageMin heapPercentageMax"

// fixedBytes is for batches, rows and the headers of blocks.
const fixedBytes = 256 << 10

// estimate returns the vertices, the arcs, and the most bytes that the job has yet to take.
func (j *job) estimate() (n, arcs, bytes int) {
	var (
		a      = j.algorithm
		viewed int
		copies bool
	)
	if j.view != nil {
		n, arcs = len(j.view.IDs), j.view.Arcs()
		viewed, copies = j.view.Cost(j.shape)
	} else {
		n, arcs = j.size.Vertices, j.size.Arcs
		viewed, copies = j.spec.Cost(j.shape)
	}
	perVertex, perArc, copied := a.perVertex, a.perArc, 4
	if j.given(weighted.name) {
		perArc, copied = perArc+a.weightedArc, 12
	}
	if copies {
		perVertex, perArc = perVertex+4, perArc+copied
	}
	if j.view == nil && j.given("nodeLabels") {
		perVertex += 17
	}
	if j.mode != stream { // to sort for a distribution, or for what is added
		perVertex += 16
	}
	if j.mode == mutate && a.makesEdges {
		perVertex += 96
	}
	bytes = n*perVertex + viewed*perArc
	if a.more != nil {
		bytes += a.more(j, n)
	}
	if j.view == nil {
		bytes = j.size.Kept + max(bytes, j.size.Passing)
	}
	return n, arcs, fixedBytes + bytes
}

func (c *call) giveEstimate(n, arcs, bytes int) {
	share := math.Ceil(1000*float64(bytes)/float64(c.Mem.Arena().Limit())) / 10
	size := inUnits(bytes)
	c.note("requiredMemory", size, "treeView", "Memory Estimation: "+size, "mapView", fields{"name", "Memory Estimation", "memoryUsage", size},
		"bytesMin", bytes, "bytesMax", bytes, "heapPercentageMin", share, "heapPercentageMax", share, "nodeCount", n, "relationshipCount", arcs)
	c.summarize()
}

// mustFit refuses work at once that would run out of memory later.
func (c *call) mustFit(bytes int) {
	arena := c.Mem.Arena()
	if free := arena.Limit() - arena.Root().TreeBytes(); int64(bytes) > free {
		panic(fault.New(fault.Limit, "MemoryLimitExceeded", "out of memory: %s may need %s, but only %s is free under the memory limit of %s",
			c.procedure.Name, inUnits(bytes), inUnits(int(max(free, 0))), inUnits(int(arena.Limit()))))
	}
}

// inUnits writes a size as the Graph Data Science library does.
func inUnits(bytes int) string {
	units := []string{"Bytes", "KiB", "MiB", "GiB", "TiB"}
	for bytes >= 10<<10 && len(units) > 1 {
		bytes, units = bytes>>10, units[1:]
	}
	return fmt.Sprintf("%d %s", bytes, units[0])
}
