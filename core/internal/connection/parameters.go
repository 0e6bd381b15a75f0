package connection

import (
	"maps"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
)

// parameter is one of PostgreSQL's settings that its clients and pg_dump send. None changes
// what Ebb does, so a value that would change what PostgreSQL does is refused.
type parameter struct {
	name, value string
	// alike lists the other values that come to the same, in lower case and without spaces.
	// It is anyValue for one that Ebb has no use for, and readOnly for one that describes the server.
	alike string
}

const (
	anyValue  = "*"
	readOnly  = "-"
	onValues  = "true yes 1"
	offValues = "false no 0"
	noTimeout = "0ms 0s 0min"
	// A transaction that writes runs alone, which meets every level.
	isolationLevels = "readuncommitted readcommitted repeatableread"
)

var parameterTable = [...]parameter{
	{"application_name", "", anyValue},
	{"array_nulls", "on", onValues},
	{"bytea_output", "hex", anyValue},
	{"check_function_bodies", "on", anyValue},
	{"client_encoding", "UTF8", "utf-8 'utf-8' unicode sql_ascii"},
	{"client_min_messages", "notice", anyValue},
	{"DateStyle", "ISO, MDY", "iso mdy us iso,us mdy,iso"},
	{"default_table_access_method", "heap", ""},
	{"default_tablespace", "", anyValue},
	{"default_transaction_deferrable", "off", anyValue},
	{"default_transaction_isolation", "serializable", isolationLevels},
	{"default_transaction_read_only", "off", offValues},
	{"default_with_oids", "off", offValues},
	{"escape_string_warning", "on", anyValue},
	{"extra_float_digits", "1", "2 3"},
	{"idle_in_transaction_session_timeout", "0", noTimeout},
	{"idle_session_timeout", "0", noTimeout},
	{"in_hot_standby", "off", readOnly},
	{"integer_datetimes", "on", readOnly},
	{"IntervalStyle", "postgres", ""},
	{"is_superuser", "on", readOnly},
	{"jit", "off", anyValue},
	{"lc_collate", "C", readOnly},
	{"lock_timeout", "0", noTimeout},
	{"maintenance_work_mem", "64MB", anyValue},
	{"max_identifier_length", "63", readOnly},
	{"max_index_keys", "32", readOnly},
	{"max_parallel_workers_per_gather", "0", anyValue},
	{"password_encryption", "scram-sha-256", ""},
	{"row_security", "on", anyValue}, // which never lifts a policy, in PostgreSQL either
	{"search_path", `"$user", public`, anyValue},
	{"server_encoding", "UTF8", readOnly},
	{"server_version", "17.0", readOnly},
	{"server_version_num", "170000", readOnly},
	{"session_replication_role", "origin", "local"},
	{"standard_conforming_strings", "on", onValues},
	{"synchronous_commit", "on", anyValue},
	{"TimeZone", "UTC", "etc/utc gmt etc/gmt uct universal zulu z 0 +00 +00:00 utc+0 utc0"},
	{"transaction_isolation", "serializable", isolationLevels},
	{"transaction_read_only", "off", offValues},
	{"transaction_timeout", "0", noTimeout},
	{"xmloption", "content", anyValue},
}

// findParameter returns nil for a name that is none of them.
func findParameter(name string) *parameter {
	for i := range parameterTable {
		if strings.EqualFold(parameterTable[i].name, name) {
			return &parameterTable[i]
		}
	}
	return nil
}

// isSpelling reports whether a text is a value or one of some that are alike.
func isSpelling(text, value, alike string) bool {
	plain := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, " ", "")) }
	return plain(text) == plain(value) || slices.Contains(strings.Fields(alike), plain(text))
}

// set returns the parameters that a connection has given values, after it has given this one a value.
func (p *parameter) set(given map[string]string, text string, offset int) map[string]string {
	switch {
	case p.alike == readOnly:
		panic(fault.New(fault.Argument, "InvalidSetting", `parameter "%s" cannot be changed`, p.name).At(offset))
	case p.alike == anyValue:
		changed := map[string]string{}
		maps.Copy(changed, given)
		changed[p.name] = strings.Clone(text)
		return changed
	case isSpelling(text, p.value, p.alike):
		return given
	case p.name == "TimeZone":
		panic(fault.New(fault.Syntax, "UnsupportedFeature", "the time zone %.60q is not supported; it is always UTC, and AT TIME ZONE converts", text).At(offset))
	default:
		panic(fault.New(fault.Syntax, "UnsupportedFeature", "%s = %.60q is not supported; it is always %s", p.name, text, p.value).At(offset))
	}
}

// show returns a setting of Ebb's or a parameter of PostgreSQL's, with the usual spelling of its name.
func (s *settings) show(name string, offset int) (spelling, value string) {
	p := findParameter(name)
	if p == nil {
		return name, findSetting(name, offset).show(s)
	}
	if value, isGiven := s.parameters[p.name]; isGiven {
		return p.name, value
	}
	return p.name, p.value
}

// EachSetting implements syscatalog.Connection.
func (s *statement) EachSetting(visit func(name, value, help string)) {
	for _, setting := range settingTable {
		visit(setting.name, s.Setting(setting.name), setting.help)
	}
	for _, p := range parameterTable {
		visit(p.name, s.Setting(p.name), "")
	}
}

// ConnectionNumber implements syscatalog.Connection.
func (s *statement) ConnectionNumber() int64 { return s.conn.number }
