package batch

// mostPieceBytes is the scratch past which a batch is given up and cut into pieces. It is well above
// batchBytes, so that rows which grow gradually are left to Pace, and no work is done twice.
const mostPieceBytes = 4 * batchBytes

// outgrown unwinds the computing of a piece that has taken too much.
type outgrown struct{}

// InPieces calls compute and then use, for n rows at once if it can. If their values come to take too
// much scratch, it abandons compute and goes on with fewer rows at a time, so compute must change nothing.
// It stops when use returns false.
func (s *Scratch) InPieces(n int, compute func(from, to int), use func(from, to int) bool) bool {
	for from, size := 0, n; from < n; {
		size = min(size, n-from)
		mark := s.Mark()
		if size == 1 {
			compute(from, from+1)
		} else if fitting := s.attempt(from, from+size, compute); fitting < size {
			size = fitting
			continue
		}
		more, taken := use(from, from+size), s.Since(mark)
		s.Release(mark)
		if !more {
			return false
		}
		from, size = from+size, max(1, min(size*batchBytes/max(taken, 1), growth*size))
	}
	return true
}

// attempt returns how many of the rows are worth another attempt, or all of them if it has computed them.
func (s *Scratch) attempt(from, to int, compute func(from, to int)) (fitting int) {
	s.floor = s.Mark()
	for _, inner := range s.inners {
		inner.floor = inner.Mark()
	}
	outer := s.run.bounded
	defer func() {
		s.run.bounded = outer
		if s.fitting == 0 { // an error, if there is one, goes on unwinding
			return
		}
		_ = recover()
		s.fitting, fitting = 0, min(s.fitting, (to-from)*3/4)
		for _, inner := range s.inners {
			inner.Release(inner.floor)
		}
		s.Release(s.floor)
	}()
	s.run.bounded = s
	compute(from, to)
	return to - from
}

// CheckSize is called between rows by an expression whose values may be of any size. done is
// how many rows came before the one that it has just computed.
func (s *Scratch) CheckSize(done int) {
	if s.run.bounded == s.clause && s.Since(s.floor) > mostPieceBytes {
		s.clause.fitting = max(1, done)
		panic(outgrown{})
	}
}

// Unbound keeps CheckSize from unwinding a rule, whose rows are not the batch's. Pass the result to Rebound.
func (r *Run) Unbound() (bounded *Scratch) {
	bounded, r.bounded = r.bounded, nil
	return bounded
}

// Rebound undoes Unbound.
func (r *Run) Rebound(bounded *Scratch) { r.bounded = bounded }
