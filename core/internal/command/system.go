package command

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/syscatalog"
)

// system implements syscatalog.Current. It numbers the objects once for each catalog that is asked about.
func (s *Shared) system() syscatalog.Database {
	c := s.Running
	state := c.State()
	if s.numbered != state.Catalog {
		ownData := slices.DeleteFunc(state.GraphNames(), func(name string) bool { return state.Graphs[name].JoinIndex() != nil })
		s.objects = syscatalog.NewObjects(state.Tables, state.Roles, ownData, func(role string) bool { return state.Verifiers[role] != "" })
		s.numbered = state.Catalog
	}
	return syscatalog.Database{Objects: s.objects, Role: state.Role, Source: systemSource{c}}
}

// systemSource implements syscatalog.Source.
type systemSource struct{ *Context }

func (c systemSource) Labels(name string, kind datum.Kind) (labels []string) {
	state := c.State()
	if graph, exists := state.Graphs[name]; exists { // the statement itself may have dropped it
		for _, label := range takeCensus(c.Context, graph.Graph, state.Role).labels(kind) {
			labels = append(labels, label.Name)
		}
	}
	return labels
}
