package syscatalog

// functions has those that read the catalog. Each may have several lists of parameters, with a bar between them.
var functions = [...]struct{ names, parameters, body string }{
	{"version", "", `'PostgreSQL ' || current_setting('server_version') || ' (Ebb)'`},
	{"current_database current_catalog", "", `'ebb'::text`},
	{"current_schema", "", `'public'::text`},
	{"current_schemas", "x bool", `CASE WHEN x THEN ARRAY['pg_catalog', 'public'] ELSE ARRAY['public'] END`},
	{"pg_backend_pid", "", `(SELECT number FROM ebb_connection)`},
	{"pg_client_encoding", "", `'UTF8'::text`},
	{"pg_encoding_to_char", "x int", `CASE x WHEN 6 THEN 'UTF8' ELSE '' END`},
	{"pg_is_in_recovery pg_relation_is_publishable", "|x regclass", `false`},
	{"pg_table_is_visible pg_type_is_visible pg_function_is_visible", "x oid", `x <> 0`},
	{"pg_get_userbyid", "x oid", `coalesce((SELECT rolname FROM pg_roles WHERE oid = x), 'unknown (OID=' || x || ')')`},
	{"pg_get_expr", "x, y oid|x, y oid, z bool", `x`},
	{"pg_get_viewdef", "x regclass|x regclass, y bool|x regclass, y int", `(SELECT definition FROM ebb_relations WHERE oid = x AND kind = 'v')`},
	{"pg_get_constraintdef", "x oid|x oid, y bool", `(SELECT definition FROM ebb_constraints WHERE oid = x)`},
	{"pg_get_indexdef", "x oid", `(SELECT definition FROM ebb_relations WHERE oid = x AND kind = 'i')`},
	{"pg_get_indexdef", "x oid, y int, z bool", `CASE y WHEN 0 THEN pg_get_indexdef(x)
ELSE (SELECT quote_ident(name) FROM ebb_columns WHERE relation = x AND number = y) END`},
	{"obj_description", "x oid|x oid, y", `(SELECT description FROM pg_description WHERE objoid = x AND objsubid = 0)`},
	{"col_description", "x oid, y int", `(SELECT description FROM pg_description WHERE objoid = x AND objsubid = y)`},
	{"has_table_privilege has_sequence_privilege", "x regclass, y", `(SELECT coalesce(string_to_array(privileges, ',') && string_to_array(upper(replace(y, ' ', '')), ','), false)
FROM ebb_relations WHERE oid = x)`},
	{"has_schema_privilege", "x regnamespace, y", `upper(y) LIKE '%USAGE%' OR current_setting('is_superuser') = 'on'`},
	// These describe what Ebb has none of.
	{"shobj_description pg_get_triggerdef pg_get_ruledef pg_get_partkeydef pg_get_statisticsobjdef_columns pg_get_function_result pg_get_function_arguments", "x oid|x oid, y", `NULL::text`},
	// A table has no pages to count.
	{"pg_table_size pg_relation_size pg_total_relation_size", "x regclass", `NULL::int8`},
	{"pg_size_pretty", "x numeric", `CASE WHEN abs(x) < 10240 THEN x || ' bytes' WHEN abs(x) < 10485248 THEN round(x / 1024) || ' kB'
WHEN abs(x) < 10736893952 THEN round(x / 1048576) || ' MB' ELSE round(x / 1073741824) || ' GB' END`},
}
