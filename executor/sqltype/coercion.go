package sqltype

// Coercion is how firmly a cast is asked for.
type Coercion uint8

// The coercions. Each allows all that those before it do.
const (
	Implicit   Coercion = iota // by an operator or a function
	Assignment                 // by storing a value in a column
	Explicit                   // by CAST
	Never
)

func related(a, b Kind) bool {
	return a == b || a.IsNumber() && b.IsNumber() || a.IsText() && b.IsText() || a.IsMoment() && b.IsMoment()
}

// Needs returns the least coercion that turns one type into another.
func Needs(source, target Type) Coercion {
	switch from, to := source.Kind, target.Kind; {
	case source.IsArray() && target.IsArray():
		return Needs(source.ItemType(), target.ItemType())
	case from == Unknown, related(from, to) && (from <= to || to.IsText()):
		return Implicit
	case related(from, to), to.IsText(), source.IsDynamic(), target.IsDynamic(), from > Date && from.IsMoment() && to == Time:
		return Assignment
	case from.IsText(), from == Boolean && to == Integer, from == Integer && to == Boolean:
		return Explicit
	default:
		return Never
	}
}

// Holds reports whether every value of one type is, just as it is, a value of another.
func Holds(target, source Type) bool {
	switch from, to := source.Kind, target.Kind; {
	case target == source, to == Unknown, target == Agtype.Type() && !from.IsText() && from != JSONB:
		return true
	case target != to.Type():
		return false
	default:
		return from == to || from < to && (from.IsInteger() && to.IsInteger() || from.IsText() && to.IsText()) || from == Text && to == Varchar
	}
}

// Common returns the type that values of two types take when they meet, as in CASE or UNION.
func Common(a, b Type) (common Type, found bool) {
	switch {
	case a == b:
		return a, true
	case a.Kind == Unknown:
		return b.Unsized(), true
	case b.Kind == Unknown:
		return a.Unsized(), true
	case a.IsArray() && b.IsArray():
		common, found = Common(a.ItemType(), b.ItemType())
		return common.ArrayType(), found
	case a.Kind >= JSONB || b.Kind >= JSONB:
		return Agtype.Type(), true
	default:
		return max(a.Kind, b.Kind).Type(), related(a.Kind, b.Kind)
	}
}
