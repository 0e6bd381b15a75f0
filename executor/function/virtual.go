package function

import "github.com/ebbgraph/ebb/agtype/datum"

// ofVirtual answers for a virtual entity, if d is one of the functions that read an entity's identity.
func (d *Def) ofVirtual(env *Env, entity datum.Value) (v datum.Value, answered bool) {
	identity := entity.Identity()
	switch isEdge := len(identity) > 2; {
	case d.Name == "id":
		return identity[0], true
	case d.Name == "elementId":
		return datum.PlainText(env.Mem, identity[0]), true
	case d.Name == "label", d.Name == "type" && isEdge:
		return identity[1], true
	case d.Name == "labels" && !isEdge:
		return env.list(identity[1:]), true
	case d.Name == "startNode" && isEdge:
		return identity[2], true
	case d.Name == "endNode" && isEdge:
		return identity[3], true
	}
	return datum.Null, false
}
