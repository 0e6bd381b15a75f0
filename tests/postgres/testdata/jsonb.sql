-- Reading and printing.
SELECT '{"b": 1, "a": [1.0, 19.90, 1e2, -0, -0.0, 1.5e-7, 12345678901234567890, 0.1234567890123456789], "b": "é\n\u00e9"}'::jsonb::text
SELECT '{"n":12345678901234567890}'::jsonb ->> 'n', '{"n":19.90}'::jsonb ->> 'n', '1e400'::jsonb::text = '1' || repeat('0', 400)
SELECT 'null'::jsonb IS NULL, 'null'::jsonb::text, '"a"'::jsonb::text, ' true '::jsonb::text, NULL::jsonb::text, '100000000000000000.0'::jsonb::text
SELECT 'NaN'::jsonb
SELECT '1::numeric'::jsonb
SELECT '01'::jsonb
SELECT '1.'::jsonb
SELECT '.5'::jsonb
SELECT '+1'::jsonb
SELECT '1e'::jsonb
SELECT '[1,]'::jsonb
SELECT '{a: 1}'::jsonb
SELECT ''::jsonb
SELECT 'abc'::text::jsonb
SELECT E'"a\tb"'::jsonb
-- Casts.
SELECT '1.5'::jsonb::int, '2.5'::jsonb::int, '0.30000000000000004'::jsonb::numeric, '19.90'::jsonb::numeric, '1.5'::jsonb::float8, 'true'::jsonb::boolean, 'null'::jsonb::int
SELECT '"1"'::jsonb::int
SELECT '1'::jsonb::boolean
SELECT '[]'::jsonb::numeric
SELECT '3000000000'::jsonb::int
SELECT '"a"'::jsonb || 'b'::text, concat('[1, "a"]'::jsonb, '"x"'::jsonb, 'null'::jsonb), format('%s', '{"a": 1.10}'::jsonb)
-- Making.
SELECT to_jsonb('a'::text)::text, to_jsonb('{"a": 1}'::text)::text, to_jsonb(1.50)::text, to_jsonb(2::float8)::text, to_jsonb(1e20::float8)::text, to_jsonb(1e-7::float8)::text, to_jsonb(NULL::int) IS NULL
SELECT to_jsonb('NaN'::float8)::text, to_jsonb('-Infinity'::numeric)::text, to_jsonb(ARRAY[[1, NULL], [3, 4]])::text, to_jsonb(ARRAY['null'::jsonb, '1.0'])::text, to_jsonb(0.1::real)::text
SELECT jsonb_build_array(date '2024-05-01', timestamp '2024-05-01 10:00', timestamptz '2024-05-01 10:00:01.5+02', time '10:00', interval '1 day 2 hours', NULL, 'x', 'null'::jsonb, '1.0'::jsonb)::text
SELECT jsonb_build_object('a', 1, 2, 'b', true, NULL, 'a', ARRAY['x'], 'j', '{"k": null}'::jsonb)::text, jsonb_build_object()::text, jsonb_build_array()::text
SELECT jsonb_build_object('a')
SELECT jsonb_build_object(NULL, 1)
-- Operators.
CREATE TABLE doc (id int PRIMARY KEY, j jsonb)
INSERT INTO doc VALUES (1, '{"a": null}'), (2, 'null'), (3, NULL), (4, '[]'), (5, '{}'), (6, '"a"'), (7, '1'), (8, '1.0'), (9, 'true'), (10, '[null]'), (11, '[1, "a", {"a": 2}]'), (12, '{"a": {"b": [1, null]}, "0": 1}'), (13, '[2]'), (14, '{"b": 1}'), (15, '{"aa": 0}'), (16, 'false'), (17, '[[]]'), (18, '"B"')
SELECT id, j::text, j IS NULL, jsonb_typeof(j), (j -> 'a')::text, j ->> 'a', (j -> 0)::text, j ->> -1, (j -> 'a') IS NULL FROM doc
SELECT id, (j #> '{a,b,1}')::text, j #>> '{a,b}', j #>> '{}', (j #> '{0}')::text, j #>> '{-1,a}', j #> ARRAY['a', NULL] IS NULL, jsonb_extract_path_text(j, 'a', 'b', '0') FROM doc
SELECT id, j['a']::text, j[0]::text, j['a']['b'][0]::text, j['0']::text FROM doc
SELECT id, j ? 'a', j ?| ARRAY['a', 'b'], j ?& '{a,0}', j ? '1' FROM doc
SELECT a.id, b.id, a.j = b.j, a.j < b.j, a.j >= b.j, a.j @> b.j, a.j <@ b.j, (a.j || b.j)::text, a.j IS DISTINCT FROM b.j FROM doc a, doc b
SELECT id FROM doc WHERE j = '{"a":null}'
SELECT id FROM doc WHERE j IN ('null', '[null]', '1')
SELECT id FROM doc WHERE j = ANY (ARRAY['null'::jsonb, '[2]'])
SELECT id FROM doc WHERE j -> 'a' = 'null'
SELECT id FROM doc WHERE j = 'a'
SELECT id FROM doc ORDER BY j, id
SELECT id FROM doc ORDER BY j DESC NULLS LAST, id
SELECT min(id), count(*) FROM doc GROUP BY j
SELECT count(j), count(DISTINCT j) FROM doc
SELECT a.id, b.id FROM doc a JOIN doc b USING (j)
SELECT a.id, b.id FROM doc a JOIN (SELECT min(id) id, j FROM doc GROUP BY j) b ON a.j = b.j
SELECT greatest('[1]'::jsonb, '{}', 'true')::text, least('[1]'::jsonb, 'null', '"a"')::text, coalesce('null'::jsonb, '1')::text, nullif('null'::jsonb, 'null') IS NULL
CREATE INDEX ON doc (j)
SELECT id FROM doc WHERE j = '{"a":null}' OR j = 'null'
SELECT id FROM doc WHERE j > '1'
SELECT id FROM doc WHERE j IS NOT NULL ORDER BY j, id
CREATE UNIQUE INDEX ON doc (j)
SELECT id, (j - 'a')::text, (j - '{a,b}'::text[])::text, jsonb_strip_nulls(j)::text FROM doc WHERE jsonb_typeof(j) IN ('array', 'object')
SELECT ('[1, 2, 3]'::jsonb - 0)::text, ('[1, 2, 3]'::jsonb - -1)::text, ('[1]'::jsonb - 5)::text, jsonb_array_length('[1, [2, 3]]')
SELECT '1'::jsonb - 'a'
SELECT '{}'::jsonb - 0
SELECT jsonb_array_length('{}')
SELECT jsonb_array_length('null')
SELECT jsonb_set('{"a": [1, 2]}', '{a,0}', 'null')::text, jsonb_set('{"a": [1]}', '{a,5}', '2')::text, jsonb_set('{"a": [1]}', '{a,-5}', '2')::text, jsonb_set('{}', '{a,b}', '1')::text, jsonb_set('{}', '{a}', '1', false)::text, jsonb_set('{"b": 1}', '{a}', '"x"')::text, jsonb_set('[1]', '{}', '2')::text
SELECT jsonb_set('[1]', '{a}', '2')
SELECT jsonb_set('1', '{a}', '2')
-- Sets and aggregates.
SELECT value::text, e::text, e ->> 'a' FROM jsonb_array_elements('[null, {"a": 1}, "x"]') e
SELECT * FROM jsonb_array_elements_text('[null, 1.50, "x"]')
SELECT key, value::text FROM jsonb_each('{"a": null, "b": [1]}')
SELECT d.id, e.* FROM doc d, jsonb_each_text(d.j) e WHERE d.id IN (1, 3, 12)
SELECT jsonb_object_keys('{"bb": 1, "c": 2}')
SELECT * FROM jsonb_array_elements('{}')
SELECT jsonb_agg(x)::text FROM (VALUES ('a')) v(x)
SELECT jsonb_agg(j ORDER BY j, id)::text, jsonb_agg(id) FILTER (WHERE false) IS NULL, jsonb_object_agg(id, j)::text FROM doc
SELECT jsonb_agg(DISTINCT x)::text, jsonb_agg(x ORDER BY x DESC) -> 0 = 'null' FROM (VALUES (2), (1), (2), (NULL)) v(x)
SELECT array_agg(j ORDER BY id)::text, cardinality(array_agg(j)), (array_agg(j ORDER BY id))[11]::text FROM doc
-- Columns.
CREATE TABLE setting (j jsonb PRIMARY KEY DEFAULT 'null', n text GENERATED ALWAYS AS (j ->> 'n') STORED, CHECK (jsonb_typeof(j) <> 'array'))
INSERT INTO setting DEFAULT VALUES
INSERT INTO setting DEFAULT VALUES
INSERT INTO setting VALUES ('[]')
INSERT INTO setting VALUES ('{"n": 1.10}') RETURNING n
INSERT INTO setting VALUES ('{"n": 1.1}') ON CONFLICT (j) DO UPDATE SET j = setting.j || '{"seen": true}' RETURNING j::text
CREATE TABLE child (j jsonb REFERENCES setting ON DELETE CASCADE)
INSERT INTO child VALUES ('null'), (NULL)
INSERT INTO child VALUES ('{"n": null}')
DELETE FROM setting WHERE j = 'null'
SELECT j::text FROM child
-- Changing a column's type.
CREATE TABLE old (id int, t text NOT NULL UNIQUE CHECK (concat(t) <> '[]'))
INSERT INTO old VALUES (4, 'x'), (1, '{"a":  1}'), (2, '[ ]'), (3, '{"a": 1.0}')
ALTER TABLE old ALTER t TYPE jsonb USING t::jsonb
DELETE FROM old WHERE id = 4
ALTER TABLE old ALTER t TYPE jsonb USING t::jsonb -- in other words
DELETE FROM old WHERE id = 3
ALTER TABLE old ALTER t TYPE jsonb USING t::jsonb
ALTER TABLE old ALTER t TYPE jsonb USING nullif(t, '[ ]')::jsonb
DELETE FROM old WHERE id = 2
ALTER TABLE old ALTER t TYPE int
ALTER TABLE old ALTER t TYPE jsonb USING t::jsonb, ALTER COLUMN id SET DATA TYPE numeric(4,1)
SELECT id, t ->> 'a' FROM old WHERE t = '{"a":1}'
ALTER TABLE setting ALTER j TYPE text -- in other words
