package access

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// ReadAcross lets the statement read entities that have left other graphs. homes
// reads each of those graphs, in the order of their origins, and may be filled in later.
func (r *Reader) ReadAcross(homes []datum.Entities) {
	r.root.entities = acrossGraphs{r.Entities(), homes}
}

// acrossGraphs reads each entity in the graph that it came from.
type acrossGraphs struct {
	own    datum.Entities
	others []datum.Entities
}

// home returns an entity's reader, and the entity as that knows it.
func (a acrossGraphs) home(entity datum.Value) (datum.Entities, datum.Value) {
	if entity.Origin() == 0 {
		return a.own, entity
	}
	return a.others[entity.Origin()-1], entity.WithOrigin(0)
}

// Labels implements datum.Entities.
func (a acrossGraphs) Labels(entity datum.Value) []string {
	reader, entity := a.home(entity)
	return reader.Labels(entity)
}

// Properties implements datum.Entities.
func (a acrossGraphs) Properties(mem *ctx.Context, entity datum.Value) datum.Value {
	reader, entity := a.home(entity)
	return reader.Properties(mem, entity)
}

// Property implements datum.Entities.
func (a acrossGraphs) Property(mem *ctx.Context, entity datum.Value, key string) datum.Value {
	reader, entity := a.home(entity)
	return reader.Property(mem, entity, key)
}

// Endpoints implements datum.Entities.
func (a acrossGraphs) Endpoints(edge datum.Value) (start, end datum.Value) {
	reader, own := a.home(edge)
	start, end = reader.Endpoints(own)
	return start.WithOrigin(edge.Origin()), end.WithOrigin(edge.Origin())
}

// Deleted implements datum.Entities.
func (a acrossGraphs) Deleted(entity datum.Value) bool {
	reader, entity := a.home(entity)
	return reader.Deleted(entity)
}
