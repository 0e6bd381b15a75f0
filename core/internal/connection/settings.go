package connection

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/internal/planner"
	"github.com/ebbgraph/ebb/core/internal/spelling"
	"github.com/ebbgraph/ebb/core/internal/units"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
)

type settings struct {
	batch.Settings
	memoryLimit               int64
	statementTimeout          int64 // in milliseconds
	workMem                   int64
	planner                   planner.Settings
	eagerStart, noPortalReuse bool
	// parameters has those of PostgreSQL's that have been given values. A change makes a new map.
	parameters map[string]string
}

func defaultSettings(db *database.Database) settings {
	return settings{Settings: batch.Settings{BatchRows: 1024}, memoryLimit: db.Memory.DefaultLimit(), workMem: 4 * units.MB}
}

// setting is one row of the table behind SET, SHOW and RESET.
type setting struct {
	name, help string
	show       func(*settings) string
	// set returns what it expected, if text is not that.
	set func(s *settings, text string) (expected string)
}

var settingTable = []setting{
	sizeSetting("memory_limit", "The most that all contexts may hold together. Past it, a statement fails and rolls back.",
		database.LeastLimit, func(s *settings) *int64 { return &s.memoryLimit }),
	sizeSetting("work_mem", "What one tuplestore, sort, hash table or undo log holds before it spills.",
		database.LeastWorkMem, func(s *settings) *int64 { return &s.workMem }),
	{
		name: "statement_timeout", help: "Milliseconds after which a statement is cancelled; 0 is never.",
		show: func(s *settings) string { return strconv.FormatInt(s.statementTimeout, 10) },
		set: func(s *settings, text string) string {
			return units.ParseInto(&s.statementTimeout, text, units.Times, 0, math.MaxInt32, "milliseconds, or a time such as '5s'")
		},
	},
	{
		name: "batch_rows", help: "The most rows in a batch. With 1, scratch is reset for each row.",
		show: func(s *settings) string { return strconv.Itoa(s.BatchRows) },
		set: func(s *settings, text string) string {
			return units.ParseInto(&s.BatchRows, text, units.None, 1, 1<<20, "a whole number from 1 to 1048576")
		},
	},
	switchSetting("scratch_lifetime", "How long a clause's temporaries live: for a batch of rows, or until the statement ends.",
		"row", "statement", func(s *settings) *bool { return &s.KeepScratch }),
	switchSetting("strict_properties", "Whether maps and nested lists are refused as the values of properties.",
		"off", "on", func(s *settings) *bool { return &s.StrictProperties }),
	{
		name: "csv_encoding", help: "The encoding in which LOAD CSV reads a file that has no byte-order mark.",
		show: func(s *settings) string { return cmp.Or(s.CSVEncoding, "utf-8") },
		set: func(s *settings, text string) string {
			s.CSVEncoding = strings.Clone(text) // only the host knows the labels
			return ""
		},
	},
	switchSetting("csv_extra_fields", "Whether a field beyond the header's last is an error in LOAD CSV, or is ignored.",
		"error", "ignore", func(s *settings) *bool { return &s.IgnoreExtraFields }),
	switchSetting("buffer_clauses", "Whether rows are buffered between clauses only where the answer needs it, or always.",
		"auto", "always", func(s *settings) *bool { return &s.planner.AlwaysBuffer }),
	switchSetting("plain_plans", "Whether the planner takes each MATCH alone, lists the rows that it could count, and runs a subquery for each row.",
		"off", "on", func(s *settings) *bool { return &s.planner.Plain }),
	switchSetting("planner_free_paths", "Whether the planner frees a candidate path when nothing refers to it.",
		"on", "off", func(s *settings) *bool { return &s.planner.KeepPaths }),
	switchSetting("transaction_start", "Whether a transaction makes its undo log, trigger queue and invalidations on first use, or at once.",
		"lazy", "eager", func(s *settings) *bool { return &s.eagerStart }),
	switchSetting("portal_reuse", "Whether a prepared statement keeps its operators from one run to the next.",
		"on", "off", func(s *settings) *bool { return &s.noPortalReuse }),
	{
		name: "tuplestore_context", help: "The allocator of tuplestores. Auto is Bump where nothing is trimmed, else Generation.",
		show: func(s *settings) string {
			if !s.FixedTuplestoreKind {
				return "auto"
			}
			return strings.ToLower(s.TuplestoreKind.String())
		},
		set: func(s *settings, text string) string {
			kinds := []ctx.Kind{ctx.AllocSet, ctx.Generation, ctx.Bump}
			at := slices.IndexFunc(kinds, func(kind ctx.Kind) bool { return strings.EqualFold(kind.String(), text) })
			if at < 0 && !strings.EqualFold(text, "auto") {
				return "auto, allocset, generation or bump"
			}
			s.FixedTuplestoreKind, s.TuplestoreKind = at >= 0, kinds[max(at, 0)]
			return ""
		},
	},
}

func sizeSetting(name, help string, least int64, field func(*settings) *int64) setting {
	return setting{
		name: name, help: help,
		show: func(s *settings) string { return units.FormatSize(*field(s)) },
		set: func(s *settings, text string) string {
			return units.ParseInto(field(s), text, units.Sizes, least, 1<<50,
				fmt.Sprintf("a size of at least '%s', in kB, MB or GB", units.FormatSize(least)))
		},
	}
}

func switchSetting(name, help, off, on string, field func(*settings) *bool) setting {
	return setting{
		name: name, help: help,
		show: func(s *settings) string {
			if *field(s) {
				return on
			}
			return off
		},
		set: func(s *settings, text string) string {
			text = strings.ToLower(text)
			if synonym := map[string]string{"true": "on", "false": "off"}[text]; synonym == on || synonym == off {
				text = synonym
			}
			if text != on && text != off {
				return off + " or " + on
			}
			*field(s) = text == on
			return ""
		},
	}
}

func findSetting(name string, offset int) *setting {
	at := slices.IndexFunc(settingTable, func(s setting) bool { return s.name == name })
	if at < 0 {
		names := make([]string, len(settingTable))
		for i, s := range settingTable {
			names[i] = s.name
		}
		panic(fault.New(fault.Argument, "UnknownSetting", "there is no setting %q%s", name, spelling.Hint(name, names)).At(offset))
	}
	return &settingTable[at]
}

// IsSetting reports whether a name is that of a setting.
func IsSetting(name string) bool {
	return slices.ContainsFunc(settingTable, func(s setting) bool { return s.name == name })
}

// with returns a copy in which one setting has another value.
func (s settings) with(name, text string, ceiling int64, offset int) settings {
	if p := findParameter(name); p != nil {
		s.parameters = p.set(s.parameters, text, offset)
		return s
	}
	if expected := findSetting(name, offset).set(&s, text); expected != "" {
		panic(fault.New(fault.Argument, "InvalidSetting", "%s must be %s, not %q", name, expected, text).At(offset))
	}
	if s.memoryLimit > ceiling {
		panic(fault.New(fault.Argument, "InvalidSetting",
			"memory_limit cannot be above %s, the ceiling that the host set", units.FormatSize(ceiling)).At(offset))
	}
	return s
}
