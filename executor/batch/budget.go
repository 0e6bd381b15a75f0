package batch

// Claim is a buffer's part of the memory that a statement's buffers share. The zero Claim is nothing.
type Claim struct {
	bytes int64
	in    int64 // the run, since one that failed has not given up its claims
}

// claims sums those of one run.
type claims struct {
	Claim
	count int64
}

const (
	// sharedWorkMems is what a statement's buffers may hold together. With more than one work_mem, a
	// sort that follows a grouping, or the second of two joins, still has as much as it would alone.
	sharedWorkMems = 2
	// A buffer with less than this part of work_mem claims nothing, since spilling it would gain little.
	leastShare = 32
)

// MustSpill notes what a buffer now holds. It reports whether that is past work_mem, or else
// more than an equal share while the statement's buffers together are past their budget.
func (r *Run) MustSpill(c *Claim, bytes int64) bool {
	workMem := r.Spill.WorkMem()
	r.GiveUp(c)
	if bytes*leastShare < workMem {
		return false
	}
	if r.claims.in != r.Number {
		r.claims = claims{Claim: Claim{in: r.Number}}
	}
	*c = Claim{bytes, r.Number}
	r.claims.bytes += bytes
	r.claims.count++
	budget := sharedWorkMems * workMem
	return r.Spill.IsAvailable() && (bytes > workMem || r.claims.bytes > budget && bytes*r.claims.count > budget)
}

// GiveUp notes that a buffer has been emptied.
func (r *Run) GiveUp(c *Claim) {
	if c.bytes > 0 && c.in == r.claims.in {
		r.claims.bytes -= c.bytes
		r.claims.count--
	}
	c.bytes = 0
}
