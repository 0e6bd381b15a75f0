package schema

import (
	"fmt"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
)

// Clash is two rules that cannot both hold for one entity. If they are for
// different labels they may stand, but no vertex may have both labels.
type Clash struct {
	Labels [2]string
	Reason string
}

// Clashes lists those that the generated properties have with any rule.
func (s *Schema) Clashes() (clashes []Clash) {
	for _, generated := range s[Generated] {
		for _, other := range slices.Concat(s[Index], s[Constraint], s[Generated]) {
			for _, label := range other.Labels() {
				mayMeet := generated.Entity == other.Entity && (other.Entity == datum.KindVertex || generated.Label == label)
				if reason := clashOf(generated, other); mayMeet && reason != "" {
					clashes = append(clashes, Clash{[2]string{generated.Label, label}, reason})
				}
			}
		}
	}
	return clashes
}

func clashOf(generated, other *Rule) string {
	switch key := generated.Keys[0]; {
	case other.Kind != Generated && !generated.Stored && slices.Contains(other.Keys, key):
		return fmt.Sprintf("the property %s is virtual, and so the %s %s cannot cover it", key, other.Kind, other.Name)
	case other.Kind != Generated:
		return ""
	case slices.Contains(other.Reads, key):
		return fmt.Sprintf("the generated property %s cannot read %s, which is generated too", other.Name, key)
	case other != generated && other.Keys[0] == key:
		return fmt.Sprintf("the property %s of %s is generated already", key, generated.Target())
	default:
		return ""
	}
}
