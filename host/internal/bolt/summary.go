package bolt

import (
	"cmp"
	"maps"
	"strings"

	"github.com/ebbgraph/ebb/core/wire"
)

func (c *connection) summarize(s *stream, wasReadToEnd bool) dictionary {
	metadata := dictionary{"type": queryType(s), "db": c.database}
	if stats := counters(s); len(stats) > 0 {
		stats["contains-updates"] = true
		metadata["stats"] = stats
	}
	if plan := s.Plan(); plan != nil && len(plan.Steps) > 0 {
		key := "plan"
		if plan.Steps[0].Actual != nil {
			key = "profile"
		}
		metadata[key] = planTree(plan)
	}
	if c.version >= version56 {
		status, description := "00000", "note: successful completion"
		switch {
		case len(s.Columns()) == 0:
			status, description = "00001", "note: successful completion - omitted result"
		case wasReadToEnd && !s.hadRecords:
			status, description = "02000", "note: no data"
		}
		metadata["statuses"] = []any{dictionary{"gql_status": status, "status_description": description}}
	}
	return metadata
}

func queryType(s *stream) string {
	verb, _, _ := strings.Cut(s.Kind.Command, " ")
	switch {
	case !s.Kind.Writes:
		return "r"
	case verb == "CREATE", verb == "DROP", verb == "ALTER":
		return "s"
	case len(s.Columns()) == 0:
		return "w"
	default:
		return "rw"
	}
}

// counters has those that are not zero.
func counters(s *stream) dictionary {
	changes, _ := s.Outcome()
	last := cmp.Or(s.Description(), &s.Kind)
	stats := dictionary{
		"nodes-created": changes.VerticesCreated, "nodes-deleted": changes.VerticesDeleted,
		"relationships-created": changes.EdgesCreated, "relationships-deleted": changes.EdgesDeleted,
		"properties-set": changes.PropertiesSet, "labels-added": changes.LabelsAdded, "labels-removed": changes.LabelsRemoved,
		"indexes-added": last.Indexes, "indexes-removed": -last.Indexes,
		"constraints-added": last.Constraints, "constraints-removed": -last.Constraints,
	}
	maps.DeleteFunc(stats, func(_ string, count any) bool { return count.(int64) <= 0 })
	return stats
}

// planTree has the last step at its root. A step's children are the one that feeds it, and the last of each pipeline that it runs.
func planTree(plan *wire.Plan) dictionary {
	type pipeline struct {
		parent int
		role   string
	}
	nodes, last, order := make([]dictionary, len(plan.Steps)), map[pipeline]dictionary{}, []pipeline{}
	for i, step := range plan.Steps {
		own, children := pipeline{step.Parent, step.Role}, []any{}
		if feeder := last[own]; feeder != nil {
			children = append(children, feeder)
		} else {
			order = append(order, own)
		}
		nodes[i] = dictionary{
			"operatorType": step.Operator, "identifiers": []any{}, "children": children,
			"args": dictionary{"Details": step.Detail, "EstimatedRows": step.EstimatedRows},
		}
		if actual := step.Actual; actual != nil {
			nodes[i]["rows"], nodes[i]["time"], nodes[i]["dbHits"] = actual.Rows, int64(actual.Ms*1e6), int64(0)
		}
		last[own] = nodes[i]
	}
	for _, own := range order {
		if own.parent >= 0 {
			nodes[own.parent]["children"] = append(nodes[own.parent]["children"].([]any), last[own])
		}
	}
	return last[order[0]]
}
