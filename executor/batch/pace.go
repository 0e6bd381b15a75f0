package batch

const (
	// firstRows keeps a statement of a few rows from paying for full vectors.
	firstRows = 4
	growth    = 4
	// batchBytes is the scratch that one operator should need for one batch.
	batchBytes = 256 << 10
)

// Pace sizes the batches of one source of rows. They start small and grow, and
// they shrink when an operator downstream finds the rows large.
type Pace struct {
	rows  int
	outer int
}

// Rows returns the most rows that the next batch should have.
func (p *Pace) Rows(r *Run) int {
	if p.rows == 0 {
		p.rows = min(firstRows, r.BatchRows)
	}
	return p.rows
}

// Begin is called as a batch is about to be pushed.
func (p *Pace) Begin(r *Run) { p.outer, r.heaviest = r.heaviest, 0 }

// End adjusts the pace after a batch of n rows, once its scratch has been released.
func (p *Pace) End(r *Run, n int) {
	if r.heaviest > batchBytes || n == p.rows {
		fit := n * batchBytes / max(r.heaviest, 1)
		p.rows = max(1, min(fit, growth*p.rows, r.BatchRows, MaxRows))
	}
	r.heaviest = p.outer
}
