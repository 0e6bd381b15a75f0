package function

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/similarity"
)

var takesVectors = []Param{{Name: "a", Type: datum.TypeList}, {Name: "b", Type: datum.TypeList}}

var vectorFunctions = []Def{
	{
		Name: "vector.similarity.cosine", Params: takesVectors, Returns: datum.TypeFloat, PrefersPacked: true,
		Help: "Half of one plus the cosine of the angle between two vectors: 1 for the same direction, and 0 for opposite ones.",
		Call: func(env *Env, args []datum.Value) datum.Value { return scoreVectors(env, similarity.Cosine, args) },
	},
	{
		Name: "vector.similarity.euclidean", Params: takesVectors, Returns: datum.TypeFloat, PrefersPacked: true,
		Help: "One over one plus the square of the distance between two vectors.",
		Call: func(env *Env, args []datum.Value) datum.Value { return scoreVectors(env, similarity.Euclidean, args) },
	},
	{
		Name: "vector.pack", Params: takesList, Returns: datum.TypeList,
		Help: "A list of up to 4,096 numbers, rounded to 32-bit floats, which take four bytes each.",
		Call: pack,
	},
}

// InvalidVector is the error for a list that cannot serve as a vector.
func InvalidVector(format string, args ...any) *fault.Error {
	return fault.New(fault.Argument, "InvalidVector", format, args...)
}

func scoreVectors(env *Env, m similarity.Measure, args []datum.Value) datum.Value {
	mark := env.Mem.Mark()
	a, b := similarity.Floats(env.Mem, args[0]), similarity.Floats(env.Mem, args[1])
	if len(a) == len(b) && a != nil {
		if score, ok := m.Score(a, b); ok {
			env.Mem.Rewind(mark)
			return datum.Float(float64(score))
		}
	}
	for i, vector := range [...][]float32{a, b} {
		if flaw := m.Flaw(vector); flaw != "" {
			panic(InvalidVector("vector.similarity.%s(): %s %s", m, takesVectors[i].Name, flaw))
		}
	}
	panic(InvalidVector("vector.similarity.%s(): a has %d dimensions, but b has %d", m, len(a), len(b)))
}

func pack(env *Env, args []datum.Value) datum.Value {
	if args[0].Len() > datum.MaxPacked {
		panic(InvalidVector("a vector has at most %d dimensions, but this has %d", datum.MaxPacked, args[0].Len()))
	}
	packed, floats := TryPack(env, args[0]), []float32(nil)
	if packed.IsPacked() && packed.Len() > 0 {
		floats = packed.Floats()
	}
	if flaw := similarity.Euclidean.Flaw(floats); flaw != "" {
		panic(InvalidVector("a vector %s", flaw))
	}
	return packed
}

// TryPack packs a list of numbers, and returns anything else as it is.
func TryPack(env *Env, v datum.Value) datum.Value {
	if v.Kind() != datum.KindList || v.IsPacked() || v.Len() > datum.MaxPacked {
		return v
	}
	packed, room := datum.NewPacked(env.Mem, v.Len())
	mark := env.Mem.Mark()
	if copy(room, similarity.Floats(env.Mem, v)) == 0 {
		packed = v
	}
	env.Mem.Rewind(mark)
	return packed
}
