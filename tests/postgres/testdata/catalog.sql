CREATE TABLE "Shop" (id serial PRIMARY KEY, code char(3) NOT NULL, name varchar(20), price numeric(6,2) DEFAULT 1, at timestamptz(3), tags text[], UNIQUE (name, code))
CREATE TABLE sale (id bigint GENERATED ALWAYS AS IDENTITY, code char(3), name varchar(20), "user" smallint, "time" time, day date, wait interval, ratio real, body jsonb, key uuid, ok boolean CHECK (ok), shop int REFERENCES "Shop" ON DELETE SET NULL ON UPDATE CASCADE DEFERRABLE INITIALLY DEFERRED, FOREIGN KEY (code, name) REFERENCES "Shop" (code, name))
CREATE INDEX ON sale ("user", "time")
CREATE UNIQUE INDEX by_key ON sale (key)
CREATE VIEW cheap AS SELECT id, name FROM "Shop" WHERE price < 2
CREATE SEQUENCE ticket AS integer START 5
SELECT relname, relkind, relhasindex, relchecks, relhastriggers, relpersistence FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace WHERE nspname OPERATOR(pg_catalog.~) '^(public)$' COLLATE pg_catalog.default AND pg_catalog.pg_table_is_visible(c.oid)
SELECT attrelid::regclass, attnum, attname, format_type(atttypid, atttypmod), atttypid::regtype, atttypmod, attlen, attnotnull, atthasdef, attidentity, attgenerated, attstorage FROM pg_attribute WHERE attrelid IN ('"Shop"'::regclass, 'public.sale'::regclass, 'cheap'::regclass) AND attnum > 0
SELECT adnum, pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = '"Shop"'::regclass
SELECT conname, contype, conrelid::regclass, confrelid::regclass, conindid::regclass, conkey::text, confkey::text, confupdtype, confdeltype, condeferred, pg_get_constraintdef(oid, true) FROM pg_constraint WHERE connamespace = 'public'::regnamespace AND contype <> 'n'
SELECT indexrelid::regclass, indisunique, indisprimary, pg_get_indexdef(indexrelid), pg_get_indexdef(indexrelid, 1, true) FROM pg_index WHERE indrelid IN ('"Shop"'::regclass, 'sale'::regclass)
SELECT attname FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY (indkey) WHERE indrelid = '"Shop"'::regclass AND indisprimary
SELECT tablename, indexname, indexdef FROM pg_indexes WHERE schemaname = current_schema()
SELECT tablename, hasindexes FROM pg_tables WHERE schemaname = current_schema
SELECT viewname FROM pg_views WHERE schemaname = ANY (current_schemas(false))
SELECT objid::regclass, refobjid::regclass, refobjsubid, deptype FROM pg_depend JOIN pg_sequence ON seqrelid = objid WHERE refclassid = 'pg_class'::regclass
SELECT oid::int8, typname, typlen, typcategory, typelem::int8, typarray::int8, format_type(oid, NULL) FROM pg_type WHERE typname IN ('bool', 'int2', '_int4', 'int8', 'numeric', 'float4', 'float8', 'bpchar', '_varchar', 'text', 'date', 'timestamp', 'timestamptz', 'time', 'interval', 'uuid', 'json', 'jsonb')
SELECT 'int'::regtype, 'varchar(3)[]'::regtype, 'json'::regtype::oid::int8 AS oid, to_regtype('absent'), to_regclass('absent'), to_regclass('public."Shop"'), pg_typeof(1.5), pg_typeof(now())
SELECT 'absent'::regclass
SELECT 'absent'::regtype
SELECT 'absent'::regnamespace
SELECT 'table ' || 'sale'::regclass, has_table_privilege('sale', 'insert'), pg_size_pretty(10239::int8), pg_size_pretty(123456789::int8)
-- information_schema
SELECT table_name, table_type FROM information_schema.tables WHERE table_schema = 'public'
SELECT table_name, column_name, ordinal_position, column_default, is_nullable, data_type, udt_name, character_maximum_length, numeric_precision, numeric_precision_radix, numeric_scale, datetime_precision, is_identity, identity_generation, is_generated FROM information_schema.columns WHERE table_schema = 'public'
SELECT constraint_name, table_name, constraint_type, is_deferrable FROM information_schema.table_constraints WHERE table_schema = 'public' AND constraint_name NOT LIKE '%not_null'
SELECT constraint_name, table_name, column_name, ordinal_position, position_in_unique_constraint FROM information_schema.key_column_usage WHERE table_schema = 'public'
SELECT constraint_name, table_name, column_name FROM information_schema.constraint_column_usage WHERE table_schema = 'public' AND constraint_name NOT LIKE '%not_null'
SELECT constraint_name, unique_constraint_name, match_option, update_rule, delete_rule FROM information_schema.referential_constraints
SELECT sequence_name, data_type, start_value, maximum_value, increment, cycle_option FROM information_schema.sequences
SELECT * FROM tables
-- Comments
COMMENT ON TABLE "Shop" IS 'It''s open'
COMMENT ON COLUMN public.sale.day IS 'When'
COMMENT ON COLUMN cheap.id IS 'Which'
COMMENT ON VIEW cheap IS 'Under two'
COMMENT ON INDEX by_key IS 'Keyed'
COMMENT ON SEQUENCE sale_id_seq IS 'Counts'
COMMENT ON CONSTRAINT sale_shop_fkey ON sale IS 'Where'
COMMENT ON CONSTRAINT "Shop_pkey" ON "Shop" IS 'First'
SELECT relname, obj_description(oid, 'pg_class'), col_description(oid, 1), col_description(oid, 6) FROM pg_class WHERE relnamespace = 'public'::regnamespace
SELECT conname, obj_description(oid, 'pg_constraint') FROM pg_constraint WHERE connamespace = 'public'::regnamespace AND contype <> 'n'
COMMENT ON TABLE "Shop" IS NULL
ALTER TABLE sale DROP day
ALTER TABLE sale ADD day date
SELECT obj_description('"Shop"'::regclass, 'pg_class'), count(*) FROM pg_description WHERE description = 'When'
COMMENT ON TABLE absent IS 'x'
COMMENT ON TABLE cheap IS 'x'
COMMENT ON INDEX sale IS 'x'
COMMENT ON COLUMN sale.absent IS 'x'
COMMENT ON CONSTRAINT absent ON sale IS 'x'
SELECT quote_ident('a_1'), quote_ident('A"b'), quote_ident('user'), quote_literal('it''s'), quote_literal(E'a\\b'), quote_nullable(NULL::text), format('%I = %L, %L', 'My', 1, NULL)
