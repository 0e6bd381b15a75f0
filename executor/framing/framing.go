// Package framing names the parts of a window's frame, for the parser and for plans alike.
package framing

// Unit is what a frame's bounds measure.
type Unit uint8

// The units, in the order of UnitWords.
const (
	Range Unit = iota
	Rows
	Groups
)

// Bound says where a bound lies.
type Bound uint8

// The kinds of bound, from the earliest, and in the order of BoundWords.
const (
	UnboundedPreceding Bound = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// Exclusion is which rows around the current one a frame leaves out.
type Exclusion uint8

// The exclusions, in the order of ExclusionWords.
const (
	ExcludeNoOthers Exclusion = iota
	ExcludeCurrentRow
	ExcludeGroup
	ExcludeTies
)

// These have each part of a frame as SQL writes it.
var (
	UnitWords      = [...]string{"RANGE", "ROWS", "GROUPS"}
	BoundWords     = [...]string{"UNBOUNDED PRECEDING", "PRECEDING", "CURRENT ROW", "FOLLOWING", "UNBOUNDED FOLLOWING"}
	ExclusionWords = [...]string{"NO OTHERS", "CURRENT ROW", "GROUP", "TIES"}
)
