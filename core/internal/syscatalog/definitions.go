package syscatalog

// definitions has each relation's query. One for a feature that Ebb lacks has no rows, and only its columns are listed.
// A name that ends in () is that of a function in FROM. In them 10 is the owner, 11 pg_catalog and 2200 public.
var definitions = [...]struct{ name, text string }{
	{"ag_graph", `SELECT oid graphid, name, name namespace FROM ebb_names WHERE class = 'ag_graph'`},
	{"ag_label", `SELECT name, graph, kind FROM ebb_labels`},

	{"pg_am", `SELECT * FROM (VALUES (2::oid, 'heap', 't'), (403, 'btree', 'i')) am (oid, amname, amtype)`},
	{"pg_attrdef", `SELECT relation * 2048 + number oid, relation adrelid, number adnum, expression adbin FROM ebb_columns WHERE expression IS NOT NULL`},
	{"pg_attribute", `SELECT relation attrelid, c.name attname, type atttypid, length attlen, number attnum, modifier atttypmod,
(category = 'A')::int attndims, CASE WHEN length > 0 THEN 'p' WHEN t.name = 'numeric' THEN 'm' ELSE 'x' END attstorage, '' attcompression,
not_null attnotnull, expression IS NOT NULL atthasdef, false atthasmissing, coalesce(identity, '') attidentity,
CASE WHEN is_generated THEN 's' ELSE '' END attgenerated, false attisdropped, true attislocal, 0 attinhcount, 0::oid attcollation,
NULL::int attstattarget, acl attacl, NULL::text[] attoptions, NULL::text[] attfdwoptions
FROM ebb_columns c JOIN ebb_types t ON t.oid = type`},
	{"pg_available_extensions", `SELECT name, default_version, default_version installed_version, comment FROM pg_available_extensions()`},
	{"pg_available_extensions()", `SELECT extname name, extversion default_version, NULL::text comment FROM pg_extension`},
	{"pg_class", `SELECT oid, name relname, 2200::oid relnamespace, 0::oid reltype, 0::oid reloftype, 10::oid relowner,
(CASE kind WHEN 'r' THEN 2 WHEN 'i' THEN 403 ELSE 0 END)::oid relam, 0::oid reltablespace, 0 relpages, (-1)::real reltuples, 0::oid reltoastrelid,
has_index relhasindex, false relisshared, 'p' relpersistence, kind relkind, cardinality(keys)::int2 relnatts, checks relchecks, kind = 'v' relhasrules,
has_keys relhastriggers, false relhassubclass, false relrowsecurity, false relforcerowsecurity, true relispopulated,
CASE kind WHEN 'r' THEN 'd' ELSE 'n' END relreplident, false relispartition, acl relacl, NULL::text[] reloptions, NULL::text relpartbound
FROM ebb_relations`},
	{"pg_constraint", `SELECT oid, name conname, 2200::oid connamespace, kind contype, is_deferred condeferrable, is_deferred condeferred, true convalidated,
relation conrelid, 0::oid contypid, index conindid, 0::oid conparentid, parent confrelid,
CASE WHEN kind <> 'f' THEN ' ' WHEN on_update = 'NO ACTION' THEN 'a' ELSE lower(left(replace(on_update, 'SET ', ''), 1)) END confupdtype,
CASE WHEN kind <> 'f' THEN ' ' WHEN on_delete = 'NO ACTION' THEN 'a' ELSE lower(left(replace(on_delete, 'SET ', ''), 1)) END confdeltype,
CASE kind WHEN 'f' THEN 's' ELSE ' ' END confmatchtype, true conislocal, 0 coninhcount, kind <> 'c' connoinherit, keys conkey, parent_keys confkey,
CASE kind WHEN 'c' THEN substr(definition, 7) END conbin FROM ebb_constraints`},
	{"pg_database", `SELECT 5::oid oid, current_database() datname, 10::oid datdba, 6 encoding, 'c' datlocprovider, false datistemplate, true datallowconn,
-1 datconnlimit, 0::oid dattablespace, 'C' datcollate, 'C' datctype, NULL::text datlocale, NULL::text daticulocale, NULL::text daticurules, NULL::text[] datacl`},
	{"pg_depend", `SELECT 'pg_catalog.pg_class'::regclass::oid classid, oid objid, 0 objsubid, 'pg_catalog.pg_class'::regclass::oid refclassid, parent refobjid,
keys[1]::int refobjsubid, CASE WHEN is_identity THEN 'i' ELSE 'a' END deptype FROM ebb_relations JOIN ebb_sequences USING (oid) WHERE parent <> oid`},
	{"pg_description", `SELECT oid objoid, 'pg_catalog.pg_class'::regclass::oid classoid, 0 objsubid, comment description FROM ebb_relations WHERE comment IS NOT NULL
UNION ALL SELECT relation, 'pg_catalog.pg_class'::regclass::oid, number, comment FROM ebb_columns WHERE comment IS NOT NULL
UNION ALL SELECT oid, 'pg_catalog.pg_constraint'::regclass::oid, 0, comment FROM ebb_constraints WHERE comment IS NOT NULL`},
	{"pg_extension", `SELECT 16386::oid oid, 'age' extname, 10::oid extowner, 'ag_catalog'::regnamespace::oid extnamespace, false extrelocatable, '1.5.0' extversion`},
	{"pg_index", `SELECT oid indexrelid, parent indrelid, cardinality(keys)::int2 indnatts, cardinality(keys)::int2 indnkeyatts, role IS NOT NULL indisunique,
false indnullsnotdistinct, coalesce(role = 'p', false) indisprimary, false indisexclusion, true indimmediate, false indisclustered, true indisvalid,
true indisready, true indislive, false indisreplident, keys indkey, NULL::text indexprs, NULL::text indpred FROM ebb_relations WHERE kind = 'i'`},
	{"pg_indexes", `SELECT 'public' schemaname, t.name tablename, i.name indexname, NULL::text tablespace, i.definition indexdef
FROM ebb_relations i JOIN ebb_relations t ON t.oid = i.parent WHERE i.kind = 'i'`},
	{"pg_namespace", `SELECT oid, name nspname, 10::oid nspowner, NULL::text[] nspacl FROM ebb_names WHERE class = 'pg_namespace'`},
	{"pg_roles", `SELECT name rolname, oid = 10 rolsuper, true rolinherit, oid = 10 rolcreaterole, false rolcreatedb, can_log_in rolcanlogin, false rolreplication,
-1 rolconnlimit, '********' rolpassword, NULL::timestamptz rolvaliduntil, oid = 10 rolbypassrls, NULL::text[] rolconfig, oid FROM ebb_names WHERE class = 'pg_authid'`},
	{"pg_sequence", `SELECT oid seqrelid, type seqtypid, start seqstart, step seqincrement, max seqmax, min seqmin, 1::int8 seqcache, cycles seqcycle FROM ebb_sequences`},
	{"pg_sequences", `SELECT 'public' schemaname, name sequencename, pg_get_userbyid(10) sequenceowner, type::regtype data_type, start start_value, min min_value, max max_value,
step increment_by, cycles AS cycle, 1::int8 cache_size, last last_value FROM ebb_sequences`},
	{"pg_settings", `SELECT name, coalesce(value, '') setting, help short_desc FROM ebb_settings`},
	{"pg_tables", `SELECT 'public' schemaname, name tablename, pg_get_userbyid(10) tableowner, NULL::text tablespace, has_index hasindexes, false hasrules,
has_keys hastriggers, false rowsecurity FROM ebb_relations WHERE kind = 'r'`},
	{"pg_type", `SELECT oid, name typname, CASE WHEN name LIKE '%agtype' THEN 'ag_catalog'::regnamespace::oid ELSE 11::oid END typnamespace, 10::oid typowner, length typlen,
'b' typtype, category typcategory, true typisdefined, ',' typdelim, 0::oid typrelid, item typelem, array_oid typarray,
CASE WHEN item = 0 THEN name || 'in' ELSE 'array_in' END typinput, false typnotnull, 0::oid typbasetype, -1 typtypmod, 0 typndims, 0::oid typcollation, NULL::text typdefault
FROM ebb_types`},
	{"pg_user", `SELECT rolname usename, oid usesysid, rolcreatedb usecreatedb, rolsuper usesuper FROM pg_roles WHERE rolcanlogin`},
	{"pg_views", `SELECT 'public' schemaname, name viewname, pg_get_userbyid(10) viewowner, definition FROM ebb_relations WHERE kind = 'v'`},

	{"pg_auth_members", "roleid oid, member oid, grantor oid, admin_option bool"},
	{"pg_collation", "oid oid, collname, collnamespace oid"},
	{"pg_enum", "oid oid, enumtypid oid, enumsortorder real, enumlabel"},
	{"pg_inherits", "inhrelid oid, inhparent oid, inhseqno int, inhdetachpending bool"},
	{"pg_matviews", "schemaname, matviewname, matviewowner, definition"},
	{"pg_policy", "oid oid, polname, polrelid oid, polcmd, polpermissive bool, polroles oid[], polqual, polwithcheck"},
	{"pg_proc", "oid oid, proname, pronamespace oid, proowner oid, prokind, prorettype oid"},
	{"pg_publication", "oid oid, pubname, puballtables bool"},
	{"pg_publication_namespace", "oid oid, pnpubid oid, pnnspid oid"},
	{"pg_publication_rel", "oid oid, prpubid oid, prrelid oid, prqual, prattrs int2[]"},
	{"pg_range", "rngtypid oid, rngsubtype oid, rngmultitypid oid"},
	{"pg_rewrite", "oid oid, rulename, ev_class oid, ev_enabled"},
	{"pg_statistic_ext", "oid oid, stxrelid oid, stxname, stxnamespace oid, stxstattarget int2, stxkind text[]"},
	{"pg_tablespace", "oid oid, spcname"},
	{"pg_trigger", "oid oid, tgrelid oid, tgparentid oid, tgname, tgfoid oid, tgenabled, tgisinternal bool, tgconstraint oid"},

	// As the standard has it, information_schema shows a role only what it has some privilege on.
	{"schemata", `SELECT current_database() catalog_name, nspname schema_name, pg_get_userbyid(10) schema_owner FROM pg_namespace`},
	{"tables", `SELECT current_database() table_catalog, 'public' table_schema, name table_name, CASE kind WHEN 'r' THEN 'BASE TABLE' ELSE 'VIEW' END table_type,
CASE kind WHEN 'r' THEN 'YES' ELSE 'NO' END is_insertable_into, 'NO' is_typed FROM ebb_relations WHERE kind IN ('r', 'v') AND is_visible`},
	{"views", `SELECT current_database() table_catalog, 'public' table_schema, name table_name, definition view_definition, 'NONE' check_option,
'NO' is_updatable, 'NO' is_insertable_into FROM ebb_relations WHERE kind = 'v' AND is_visible`},
	{"columns", `SELECT current_database() table_catalog, 'public' table_schema, r.name table_name, c.name column_name, number::int ordinal_position,
CASE WHEN NOT is_generated THEN expression END column_default, CASE WHEN not_null THEN 'NO' ELSE 'YES' END is_nullable,
CASE WHEN item <> 0 THEN 'ARRAY' WHEN t.name = 'agtype' THEN 'USER-DEFINED' ELSE format_type(type, NULL) END data_type,
CASE WHEN category = 'S' AND modifier > 0 THEN modifier - 4 END character_maximum_length,
CASE t.name WHEN 'numeric' THEN (nullif(modifier, -1) - 4) / 65536 WHEN 'float4' THEN 24 WHEN 'float8' THEN 53 ELSE CASE category WHEN 'N' THEN 8 * length END END numeric_precision,
CASE WHEN t.name = 'numeric' THEN 10 WHEN category = 'N' THEN 2 END numeric_precision_radix,
CASE WHEN t.name = 'numeric' THEN (nullif(modifier, -1) - 4) % 65536 WHEN t.name LIKE 'int_' THEN 0 END numeric_scale,
CASE WHEN t.name = 'date' THEN 0 WHEN category IN ('D', 'T') THEN coalesce(nullif(modifier, -1), 6) END datetime_precision,
NULL::text collation_name, NULL::text domain_name, current_database() udt_catalog, CASE WHEN t.name LIKE '%agtype' THEN 'ag_catalog' ELSE 'pg_catalog' END udt_schema,
t.name udt_name, CASE WHEN identity IS NULL THEN 'NO' ELSE 'YES' END is_identity, CASE identity WHEN 'a' THEN 'ALWAYS' WHEN 'd' THEN 'BY DEFAULT' END identity_generation,
CASE WHEN is_generated THEN 'ALWAYS' ELSE 'NEVER' END is_generated, CASE WHEN is_generated THEN expression END generation_expression,
CASE kind WHEN 'r' THEN 'YES' ELSE 'NO' END is_updatable
FROM ebb_columns c JOIN ebb_relations r ON r.oid = relation JOIN ebb_types t ON t.oid = type WHERE kind <> 'i' AND c.is_visible`},
	{"table_constraints", `SELECT current_database() constraint_catalog, 'public' constraint_schema, c.name constraint_name, current_database() table_catalog,
'public' table_schema, r.name table_name, CASE c.kind WHEN 'p' THEN 'PRIMARY KEY' WHEN 'u' THEN 'UNIQUE' WHEN 'f' THEN 'FOREIGN KEY' ELSE 'CHECK' END constraint_type,
CASE WHEN is_deferred THEN 'YES' ELSE 'NO' END is_deferrable, CASE WHEN is_deferred THEN 'YES' ELSE 'NO' END initially_deferred, 'YES' enforced
FROM ebb_constraints c JOIN ebb_relations r ON r.oid = relation WHERE is_visible`},
	{"key_column_usage", `SELECT current_database() constraint_catalog, 'public' constraint_schema, c.name constraint_name, current_database() table_catalog,
'public' table_schema, r.name table_name, a.name column_name, n ordinal_position,
(SELECT m FROM ebb_relations i, generate_series(1, cardinality(i.keys)) m WHERE i.oid = index AND i.keys[m] = parent_keys[n]) position_in_unique_constraint
FROM ebb_constraints c JOIN ebb_relations r ON r.oid = c.relation, generate_series(1, cardinality(c.keys)) n, ebb_columns a
WHERE c.kind <> 'c' AND a.relation = c.relation AND number = c.keys[n] AND a.is_visible`},
	{"constraint_column_usage", `SELECT current_database() table_catalog, 'public' table_schema, r.name table_name, a.name column_name,
current_database() constraint_catalog, 'public' constraint_schema, c.name constraint_name
FROM ebb_constraints c JOIN ebb_relations r ON r.oid = coalesce(nullif(c.parent, 0), c.relation) JOIN ebb_columns a ON a.relation = r.oid
WHERE number = ANY (coalesce(parent_keys, c.keys)) AND a.is_visible`},
	{"referential_constraints", `SELECT current_database() constraint_catalog, 'public' constraint_schema, c.name constraint_name, current_database() unique_constraint_catalog,
'public' unique_constraint_schema, i.name unique_constraint_name, 'NONE' match_option, on_update update_rule, on_delete delete_rule
FROM ebb_constraints c JOIN ebb_relations r ON r.oid = relation JOIN ebb_relations i ON i.oid = index WHERE c.kind = 'f' AND r.is_visible`},
	{"check_constraints", `SELECT current_database() constraint_catalog, 'public' constraint_schema, c.name constraint_name, substr(c.definition, 7) check_clause
FROM ebb_constraints c JOIN ebb_relations r ON r.oid = relation WHERE c.kind = 'c' AND is_visible`},
	{"sequences", `SELECT current_database() sequence_catalog, 'public' sequence_schema, s.name sequence_name, format_type(type, NULL) data_type, start::text start_value,
min::text minimum_value, max::text maximum_value, step::text increment, CASE WHEN cycles THEN 'YES' ELSE 'NO' END cycle_option
FROM ebb_sequences s JOIN ebb_relations USING (oid) WHERE is_visible AND NOT is_identity`},
}
