package command

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/function"
)

// Setting is one of a connection's settings.
type Setting struct{ Name, Value, Initial, Help string }

func settingRows(r *showRequest) (rows [][]any) {
	for _, s := range r.c.ListSettings() {
		if r.wants(s.Name) {
			rows = append(rows, []any{s.Name, s.Value, true, s.Initial, s.Help, s.Initial, s.Value != s.Initial, nil, false})
		}
	}
	return sortRows(rows, 0)
}

// settingProcedures are Neo4j's for its configuration, over Ebb's settings.
func settingProcedures(shared *Shared) []*function.Procedure {
	const text, flag = datum.TypeString, datum.TypeBool
	list := func(env *function.Env, args []datum.Value, emit func(...datum.Value) bool) {
		sought := ""
		if len(args) > 0 {
			sought = strings.ToLower(textOf(args[0]))
		}
		var rows [][]any
		for _, s := range shared.Running.ListSettings() {
			if strings.Contains(s.Name, sought) {
				rows = append(rows, []any{s.Name, s.Help, s.Value, true, s.Initial, s.Initial, s.Value != s.Initial, nil})
			}
		}
		emitRows(env, sortRows(rows, 0), emit)
	}
	check := func(env *function.Env, args []datum.Value, emit func(...datum.Value) bool) {
		row := []any{true, ""}
		failure := fault.Catch(func() { shared.Running.CheckSetting(strings.ToLower(textOf(args[0])), textOf(args[1])) })
		if failure != nil {
			row = []any{false, failure.Message}
		}
		emit(goValues(env.Mem, row)...)
	}
	return []*function.Procedure{
		{
			Name: "dbms.listConfig", Help: "Lists the settings whose names contain a text.", Run: list,
			Params: []function.Param{{Name: "searchString", Type: text, Optional: true}},
			Columns: slices.Concat(columns(text, "name", "description", "value"), columns(flag, "dynamic"),
				columns(text, "defaultValue", "startupValue"), columns(flag, "explicitlySet"), columns(text, "validValues")),
		},
		{
			Name: "dbms.checkConfigValue", Help: "Tells whether SET would take a value for a setting, and if not, why.", Run: check,
			Params: columns(text, "setting", "value"), Columns: append(columns(flag, "valid"), columns(text, "message")...),
		},
	}
}
