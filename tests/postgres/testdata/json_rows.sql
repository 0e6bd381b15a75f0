CREATE TABLE team (id int PRIMARY KEY, name char(4), since date)
CREATE TABLE member (team int, name text)
INSERT INTO team VALUES (1, 'ab', '2024-05-01'), (2, NULL, NULL)
INSERT INTO member VALUES (1, 'Ada'), (1, NULL), (NULL, NULL)
SELECT to_jsonb(team)::text, row_to_json(team.*)::jsonb::text AS whole FROM team
SELECT jsonb_agg(t ORDER BY id)::text, json_agg(t.* ORDER BY id DESC)::jsonb::text AS down FROM (SELECT id, upper(name) FROM team) t
SELECT id, jsonb_agg(m ORDER BY m.name)::text FROM team LEFT JOIN member m ON m.team = id GROUP BY id
SELECT id, to_jsonb(m)::text FROM team LEFT JOIN LATERAL (SELECT max(NULL::int) AS nothing FROM member WHERE team = id GROUP BY team) m ON true
SELECT to_jsonb(m)::text, to_jsonb(u)::text AS u FROM team t LEFT JOIN (member m LEFT JOIN (SELECT 1 AS one LIMIT 1) u ON m.name IS NULL) ON m.team = t.id
SELECT to_jsonb(t)::text FROM team t GROUP BY id
SELECT jsonb_build_object('team', t, 'members', (SELECT jsonb_agg(m ORDER BY name) FROM member m WHERE m.team = t.id))::text FROM team t
SELECT to_jsonb(team)::text FROM member, team WHERE id = 1
SELECT row_to_json(ROW(1, 'a', ROW(NULL, 2.50)))::jsonb::text, array_to_json(ARRAY[[1, 2], [3, NULL]])::jsonb::text AS grid
SELECT jsonb_object_agg(id, t)::text FROM team t
SELECT a, b, c::text, d::text, e FROM jsonb_to_recordset('[{"a": 1, "b": "x", "c": [1, 2], "d": {"k": null}, "e": "2024-05-01"}, {"a": "2", "b": [true], "d": null, "z": 0}]') AS r (a int, b text, c int[], d jsonb, e date)
SELECT r.* FROM team, json_to_record('{"a": 1.50}') r (a numeric, b bool) WHERE id = 1
SELECT * FROM jsonb_to_record('[1]') r (a int) -- in other words
SELECT * FROM jsonb_to_record('{"a": "x"}') r (a int)
SELECT * FROM jsonb_to_record('{}')
-- Editing by path
SELECT p::text, jsonb_insert(j, p, '"new"')::text, jsonb_insert(j, p, '"new"', true)::text AS after, (j #- p)::text AS less FROM (SELECT '{"a": [0, 1, {"b": 2}]}'::jsonb) d (j), (VALUES ('{a,0}'::text[]), ('{a,-1}'), ('{a,9}'), ('{a,-9}'), ('{a,2,c}'), ('{z}'), ('{z,y}'), ('{}')) v (p)
SELECT ('{"a": {"b": 1, "c": 2}}'::jsonb #- '{a,b}')::text
SELECT jsonb_insert('{"a": 1}', '{a}', '2')
SELECT '1'::jsonb #- '{a}'
SELECT '[1]'::jsonb #- '{a}'
SELECT jsonb_pretty('{"b": [1, {"c": null}, [], {}], "a": "x\ny"}'), jsonb_pretty('1') AS one, jsonb_pretty('null') AS nothing
SELECT jsonb_object('{a,1,b,NULL}')::text, jsonb_object('{a,b}', '{1,2}')::text AS apart, jsonb_object('{{a,1},{b,2}}')::text AS pairs
SELECT jsonb_object('{a,b}', '{1}')
SELECT jsonb_exists('{"a": 1}', 'a'), jsonb_exists_any('["a"]', '{b,a}'), jsonb_exists_all('["a"]', '{b,a}'), jsonb_contains('[1, 2]', '[2]')
-- Arrays and the operators that a dump spells out
SELECT '{{1,2},{3,NULL}}'::int[]::text, ('{ {"a b"} , {c} }'::text[])[2][1], '{1,2}'::int[] && '{{2},{5}}'::int[], '{1}'::int[] && '{}', ARRAY['a', NULL] && ARRAY[NULL, 'b']
SELECT '{{1,2},{3}}'::int[]
SELECT '{{1},2}'::int[]
SELECT '{1,{2}}'::int[]
SELECT '{1,}'::int[]
SELECT 'ab' !~~ 'a%', 'AB' ~~* 'a%', 'AB' !~~* 'b%', 'ab' !~~ ANY (ARRAY['a%', 'b%']), 'ab' !~~ ALL (ARRAY['a%', 'b%']), 1 OPERATOR(pg_catalog.+) 2
-- A char(n) keeps its padding where it meets another text
SELECT coalesce(name, 'no'), CASE WHEN id = 1 THEN name ELSE 'no ' END, greatest(name, 'aa'), coalesce(name, 'x'::text) AS first, coalesce(NULL::text, name) AS second FROM team
SELECT coalesce(name, 'no ') = 'ab', coalesce(name, 'no ') = 'no', coalesce(name, 'no') || '|', length(coalesce(name, 'no')), octet_length(coalesce(name, 'no')), coalesce(name, 'no') LIKE 'ab', coalesce(name, 'no') LIKE 'ab %', concat(coalesce(name, 'no'), '|'), to_jsonb(coalesce(name, 'no'))::text FROM team
SELECT name FROM team UNION ALL SELECT 'ab'::char(3) UNION ALL SELECT 'x'
SELECT count(*) FROM (SELECT name FROM team UNION SELECT 'ab'::char(3)) u
SELECT count(DISTINCT n), min(n), min(n) = 'ab' AS same, 'ab' = ANY (array_agg(n)) AS among FROM (SELECT coalesce(name, 'ab ') n FROM team WHERE id = 1) u WHERE n IN ('ab', 'z')
-- More that dumps have
SELECT id, count(m.*), count(DISTINCT m) AS kinds FROM team LEFT JOIN member m ON m.team = id GROUP BY id
SELECT like_escape('a#%\b##_#\', '#'), like_escape('a\%', '\') AS same, like_escape('a\b', '') AS none, '5%' ~~ like_escape('_!%', '!') AS matches
SELECT '-0'::float8::text
