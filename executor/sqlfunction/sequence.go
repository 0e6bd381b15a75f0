package sqlfunction

import (
	"cmp"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// Sequence gives numbers in turn.
type Sequence struct {
	Name                  string
	Kind                  sqltype.Kind
	Start, Step, Min, Max int64
	Cycles                bool
	// Last is the number last given if Called is 1, and the next to give if it is 0. A file keeps both as counters.
	Last, Called int64
	// original is the sequence of which this is a changed copy, or nil.
	original *Sequence
}

// Copy returns one that may be changed, so that a rollback finds this one as it was.
func (s *Sequence) Copy() *Sequence {
	copied := *s
	copied.original = s.key()
	return &copied
}

func (s *Sequence) key() *Sequence { return cmp.Or(s.original, s) }

func (s *Sequence) next() int64 {
	next := s.Last + s.Step*s.Called
	switch isPastEnd := s.Step > 0 && (next < s.Last || next > s.Max) || s.Step < 0 && (next > s.Last || next < s.Min); {
	case !isPastEnd:
	case s.Cycles && s.Step > 0:
		next = s.Min
	case s.Cycles:
		next = s.Max
	case s.Step > 0:
		panic(sqltype.OutOfRange(`nextval: reached maximum value of sequence "%s" (%d)`, s.Name, s.Max))
	default:
		panic(sqltype.OutOfRange(`nextval: reached minimum value of sequence "%s" (%d)`, s.Name, s.Min))
	}
	s.Last, s.Called = next, 1
	return next
}

// Drawn is the numbers that one connection last took from each sequence.
type Drawn struct {
	// latest is kept apart from the others, so that numbering many rows needs no map.
	latest *Sequence
	value  int64
	others map[*Sequence]int64
}

func (d *Drawn) noteNext(s *Sequence, value int64) {
	if d.latest != s && d.latest != nil {
		d.noteOther(d.latest, d.value)
	}
	d.latest, d.value = s, value
}

func (d *Drawn) noteOther(s *Sequence, value int64) {
	if d.others == nil {
		d.others = map[*Sequence]int64{}
	}
	d.others[s] = value
}

// OfSequence makes nextval, currval or setval for one sequence, or with a nil one, lastval.
func OfSequence(name string, s *Sequence, ofConnection func() *Drawn) *function.Def {
	def := &function.Def{Name: name, Params: sqltype.TakesAny, Returns: datum.TypeInt, Volatile: true, Writes: name == "nextval" || name == "setval"}
	def.Call = func(_ *function.Env, args []datum.Value) datum.Value {
		switch drawn := ofConnection(); {
		case name == "nextval":
			drawn.noteNext(s.key(), s.next())
			return datum.Int(drawn.value)
		case name == "setval":
			s.set(args[1].Int(), len(args) < 3 || args[2].Bool(), drawn)
			return args[1]
		case name == "lastval" && drawn.latest == nil:
			panic(notYetDrawn(name))
		case name == "lastval", drawn.latest == s.key():
			return datum.Int(drawn.value)
		default:
			value, found := drawn.others[s.key()]
			if !found {
				panic(notYetDrawn(`currval of sequence "` + s.Name + `"`))
			}
			return datum.Int(value)
		}
	}
	return def
}

func (s *Sequence) set(value int64, isCalled bool, drawn *Drawn) {
	if value < s.Min || value > s.Max {
		panic(sqltype.OutOfRange(`setval: value %d is out of bounds for sequence "%s" (%d..%d)`, value, s.Name, s.Min, s.Max))
	}
	s.Last, s.Called = value, 0
	if !isCalled {
		return
	}
	s.Called = 1
	if drawn.latest == s.key() {
		drawn.value = value
	} else {
		drawn.noteOther(s.key(), value)
	}
}

func notYetDrawn(what string) *fault.Error {
	return fault.New(fault.Argument, "ObjectNotInPrerequisiteState", "%s is not yet defined in this session", what)
}
