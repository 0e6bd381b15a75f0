-- Arrays.
SELECT ARRAY[1,NULL] = ARRAY[1,NULL], ARRAY[1,NULL] <> ARRAY[1,NULL], ARRAY[1,NULL] > ARRAY[1,2], ARRAY[1] < ARRAY[1,NULL], ARRAY[1] = NULL, ARRAY[1,NULL] IN (ARRAY[2], ARRAY[1,NULL])
SELECT ARRAY[1,NULL] @> ARRAY[NULL]::int[], ARRAY[1,NULL] @> ARRAY[1], ARRAY[1,NULL] <@ ARRAY[1,NULL], ARRAY[1,NULL] && ARRAY[NULL,2], ARRAY[1,2] && '{2}', ARRAY[1] @> '{}', ARRAY[[1,2],[3,4]] @> ARRAY[4,1]
SELECT (ARRAY[1] || NULL::int[])::text, (NULL::int[] || 2)::text, (ARRAY[1] || NULL::int)::text, (0 || ARRAY[1])::text, (ARRAY[1] || '{2}')::text, NULL::int[] || NULL::int[] IS NULL, (ARRAY['a'] || 'b'::text)::text
SELECT (ARRAY[[1,2]] || ARRAY[3,4])::text, (ARRAY[1,2] || ARRAY[[3,4]])::text, (ARRAY[[1]] || ARRAY[[2]])::text, (ARRAY[[1]] || '{}')::text
SELECT ARRAY[[1,2]] || ARRAY[3]
SELECT ARRAY[ARRAY[1,2], ARRAY[3]]
SELECT cardinality(ARRAY[[1,2],[3,4]]), array_length(ARRAY[[1,2,3]], 2), (ARRAY[[1,2],[3,4]])[2][1], (ARRAY[[1,2],[3,4]])[1], (ARRAY[1,2])[1][1], (ARRAY[1,2])[0], array_to_string(ARRAY[[1,2],[3,NULL]], '-'), 3 = ANY (ARRAY[[1,2],[3,4]]), 0 < ALL (ARRAY[[1],[2]])
SELECT unnest(ARRAY[[1,2],[3,4]])
SELECT (string_to_array('a,b', ','))[1], string_to_array('a,b', ',')::text, string_to_array('a,b', ',') = '{a,b}', 'b' = ANY (string_to_array('a,b', ','))
SELECT string_to_array('aé', NULL)::text, string_to_array('', NULL)::text, string_to_array('ab', '')::text, string_to_array(NULL, ',') IS NULL
SELECT array_agg(ARRAY[x, x])::text, (array_agg(ARRAY[x, -x]))[2][2], ARRAY(SELECT ARRAY[1])::text FROM generate_series(1, 2) x
CREATE TABLE tagged (id int, tags int[] UNIQUE)
INSERT INTO tagged VALUES (1, '{1,NULL}'), (2, '{1}'), (3, '{}'), (4, NULL), (5, '{NULL}'), (6, '{1,2}')
INSERT INTO tagged VALUES (7, '{1,NULL}')
INSERT INTO tagged VALUES (7, '{NULL}') ON CONFLICT (tags) DO UPDATE SET id = 8 RETURNING id
SELECT id FROM tagged WHERE tags = '{1,NULL}'
SELECT id FROM tagged WHERE tags > '{1,2}'
SELECT a.id, b.id, a.tags < b.tags FROM tagged a, tagged b
SELECT a.id, b.id FROM tagged a JOIN tagged b USING (tags)
SELECT id FROM tagged WHERE tags IN (SELECT DISTINCT tags FROM tagged)
-- NaN.
SELECT 'NaN'::float8 > 1, 'NaN'::float8 = 'NaN', 'NaN'::float8 > 'Infinity', 1 < 'NaN'::numeric, 'NaN'::numeric = 'NaN'::float8, 'NaN'::real <= 'NaN'::real, 'NaN'::float8 < 1, 'NaN'::float8 <> 'NaN'
SELECT 'NaN'::float8 IN (1, 'NaN'), 'NaN'::float8 BETWEEN 0 AND 'NaN', nullif('NaN'::float8, 'NaN'), CASE 'NaN'::numeric WHEN 'NaN' THEN 1 END, (1, 'NaN'::float8) > (1, 2), ARRAY['NaN'::float8] = ARRAY['NaN'::float8], 'NaN'::float8 = ANY ('{NaN}')
CREATE TABLE reading (id int, f float8, n numeric UNIQUE)
INSERT INTO reading VALUES (1, 'NaN', 'NaN'), (2, 1, 1), (3, 'Infinity', 'Infinity'), (4, NULL, NULL), (5, 'NaN', 2), (6, '-0', 0), (7, 0, -1)
SELECT id FROM reading WHERE f > 1
SELECT id FROM reading WHERE f = 'NaN'
SELECT id FROM reading WHERE n = 'NaN'
SELECT id FROM reading WHERE n >= 2
SELECT id FROM reading WHERE n < 'NaN'
SELECT id FROM reading WHERE n IN ('NaN', 1, 3, 4, 5, 6, 7, 8, 9, 10)
SELECT id FROM reading WHERE f IN ('NaN', 3, 4, 5, 6, 7, 8, 9, 10, 11)
SELECT a.id, b.id FROM reading a JOIN reading b USING (f)
SELECT a.id, b.id FROM reading a JOIN reading b ON a.f + 1 = b.f + 1
SELECT a.id, b.f FROM reading a JOIN (SELECT DISTINCT f FROM reading) b ON a.f = b.f
SELECT max(f), min(n), max(n), count(DISTINCT f) FROM reading
CREATE TABLE cited (n numeric REFERENCES reading (n) CHECK (n > 0))
INSERT INTO cited VALUES ('NaN')
DELETE FROM reading WHERE id = 1
SELECT 1e308::float8 * 10
SELECT 1e308::float8 + 1e308::float8
SELECT -1e308::float8 - 1e308::float8
SELECT 1e308::float8 / 0.1
SELECT 1e-300::float8 * 1e-300::float8
SELECT exp(1000::float8)
SELECT 10::float8 ^ 400
SELECT 10::float8 ^ -400
SELECT exp(-1000::float8)
SELECT 1e-50::float8::real
SELECT 3e38::real * 10::real
SELECT sum(x) FROM (VALUES (1e308::float8), (1e308)) v(x)
SELECT 'Infinity'::float8 * 2, 1 / 'Infinity'::float8, 'NaN'::float8 / 0, exp('Infinity'::float8), 0 * 1::float8, sign('NaN'::numeric), 'NaN'::float8::numeric
SELECT 'NaN'::float8::int -- in other words
-- Intervals.
CREATE TABLE span (id int, i interval)
INSERT INTO span VALUES (1, '1 day'), (2, '24 hours'), (3, '1 mon'), (4, '30 days'), (5, '30 days 1 hour'), (6, NULL), (7, '1 year'), (8, '361 days'), (9, '-1 day 24 hours'), (10, '0')
SELECT i::text, count(*) FROM span GROUP BY i
SELECT count(*) FROM span GROUP BY i HAVING i = '1 day'
SELECT count(*) FROM (SELECT DISTINCT i FROM span) s
SELECT DISTINCT ON (i) id FROM span ORDER BY i, id DESC
SELECT id FROM span ORDER BY i, id DESC
SELECT id FROM span ORDER BY i DESC NULLS LAST, id LIMIT 3
SELECT count(DISTINCT i), count(DISTINCT (i, 1)), count(DISTINCT ARRAY[i]), sum(DISTINCT i) = '783 days 1 hour', cardinality(array_agg(DISTINCT i)), max(i)::text, min(i) FILTER (WHERE id IN (3, 5))::text FROM span
SELECT array_agg(id ORDER BY i, id)::text, avg(i) FILTER (WHERE id IN (2, 5, 10))::text FROM span
SELECT greatest(interval '1 year', '361 days')::text, least(interval '1 mon', '30 days 1 hour')::text, ARRAY[interval '1 day'] = ARRAY[interval '24 hours'], ARRAY[interval '1 day'] @> ARRAY[interval '24 hours'], interval '1 day' = ANY (ARRAY[interval '24 hours'])
SELECT count(*) FROM (SELECT interval '1 day' UNION SELECT interval '24 hours') s
SELECT i::text FROM (SELECT interval '1 day' i INTERSECT SELECT interval '24 hours') s
SELECT count(*) FROM (SELECT i FROM span EXCEPT ALL SELECT interval '720 hours') s
SELECT a.id, b.id FROM span a JOIN span b USING (i)
SELECT id FROM span WHERE i IN ('1440 minutes', '360 days')
CREATE UNIQUE INDEX ON span (i)
CREATE TABLE term (id int, i interval, UNIQUE (i), UNIQUE (id, i))
INSERT INTO term VALUES (1, '1 mon'), (1, '30 days 1 hour'), (2, '1 day')
INSERT INTO term VALUES (3, '30 days')
INSERT INTO term VALUES (4, '24 hours') ON CONFLICT (i) DO UPDATE SET id = excluded.id RETURNING i::text
INSERT INTO term VALUES (5, '2 days'), (6, '48 hours') ON CONFLICT (i) DO UPDATE SET id = excluded.id
SELECT i::text FROM term WHERE id = 1
SELECT (interval '1 mon' / 2)::text, (0.5 * interval '1 mon')::text, (interval '1 mon' / 7)::text, (interval '1 year' * 0.3)::text, (interval '1 day -1 hour' / 2)::text, (interval '-1 mon 29 days 00:00:00.5' * 1.99)::text
SELECT m, d, f, ((m * interval '1 mon' + d * interval '1 day 00:00:01.25') * f)::text, ((m * interval '1 mon' + d * interval '1 day') / f)::text FROM generate_series(-2, 13, 5) m, generate_series(-3, 40, 11) d, unnest(ARRAY[0.1, -0.7, 3, 9.99]::float8[]) f
SELECT interval '1.5 months'::text, interval '-1.55 years'::text, interval '0.1 year'::text, interval '1.5 weeks'::text, interval 'P0.5M'::text, interval 'P1Y1.5M'::text, interval 'P1.5D'::text, interval '1 2:00'::text, interval '90'::text, interval '1.01 mon 0.5 day'::text
SELECT avg(i)::text FROM span WHERE id IN (3, 10)
SELECT interval '1 day' / 0
SELECT * FROM generate_series(timestamp '2024-01-01', '2024-03-01', interval '1 mon -30 days')
-- Time zones.
SELECT timestamp '2024-10-27 02:30' AT TIME ZONE 'Europe/Paris', timestamp '2024-03-31 02:30' AT TIME ZONE 'Europe/Paris', timestamptz '2024-11-03 01:30 America/New_York', timestamptz '2024-03-10 02:30 America/New_York'
SELECT t, t AT TIME ZONE z FROM generate_series(timestamp '2024-10-26 23:00', '2024-10-27 04:00', '30 minutes') t, unnest(ARRAY['Europe/Paris', 'Europe/Dublin', 'Atlantic/Azores']) z
SELECT t, t AT TIME ZONE z FROM generate_series(timestamp '2024-04-06 23:00', '2024-04-07 04:00', '15 minutes') t, unnest(ARRAY['Australia/Lord_Howe', 'Pacific/Auckland', 'America/Santiago']) z
SELECT timestamp '2011-12-30 12:00' AT TIME ZONE 'Pacific/Apia', timestamp '2024-07-01' AT TIME ZONE interval '2 hours', timestamptz '2024-07-01 00:00Z' AT TIME ZONE interval '-08:00'
SELECT z, timestamp '2024-07-01' AT TIME ZONE z, timestamptz '2024-01-01 00:00Z' AT TIME ZONE z FROM unnest(string_to_array('UTC UT GMT Z ZULU WET CET MET BST WAT CEST MEST EET SAST EEST EAT HKT AWST JST KST ACST AEST ACDT AEDT NZST NZDT NDT ADT NST AST EDT EST CDT CST MDT MST PDT PST AKDT AKST HST cet utc +02:00 -3 UTC+3 GMT-5:30 5 Etc/GMT+5 EST5EDT', ' ')) z
SELECT timestamptz '2024-07-01 10:00 CET', timestamptz '2024-07-01 10:00 pst', timestamptz '2024-07-01 10:00+02', timestamptz '2024-07-01 10:00 UTC+3', timestamptz '2024-07-01T10:00Z', timestamp '2024-07-01 10:00+02', date '2024-05-01 00:00+02'
SELECT timestamp '2024-07-01' AT TIME ZONE 'Nowhere/Land' -- in other words

-- Arrays are ordered by their items, and only then by their shapes.
SELECT ARRAY[[1, 2]] < ARRAY[3], ARRAY[3] < ARRAY[[1, 2]], ARRAY[1, 2] < ARRAY[[1, 2]], ARRAY[[1, 2]] <= ARRAY[1, 2], ARRAY[[1, 2]] = ARRAY[1, 2]
SELECT ARRAY[[1, 2], [9, 9]] > ARRAY[[1, 2, 3]], ARRAY[[1], [2]] > ARRAY[[1, 2]], ARRAY[[1, NULL]] > ARRAY[1, 5, 6], '{}'::int[] < ARRAY[[0]]
SELECT ARRAY[[interval '1 day']] > ARRAY[interval '24 hours'], ARRAY[[interval '1 day']] < ARRAY[interval '25 hours'], (1, ARRAY[[1]]) < (1, ARRAY[2])
CREATE TABLE shaped (id integer, a integer[])
CREATE INDEX ON shaped (a)
INSERT INTO shaped VALUES (1, ARRAY[[1, 2], [3, 4]]), (2, ARRAY[1, 2, 3, 4]), (3, ARRAY[[1, 2, 3, 4]]), (4, ARRAY[[[1, 2]]]), (5, ARRAY[2]), (6, '{}'), (7, NULL), (8, ARRAY[[1], [2], [3], [4]]), (9, ARRAY[[7]])
SELECT id FROM shaped ORDER BY a
SELECT id FROM shaped WHERE a > ARRAY[1, 2, 3, 4]
SELECT min(a)::text, max(a)::text, string_agg(id::text, '' ORDER BY a DESC), greatest(ARRAY[[7]], ARRAY[2])::text, least(ARRAY[[1]], ARRAY[2])::text FROM shaped

-- A char(n) shows its padding wherever it is printed or matched.
CREATE TABLE padded (c char(4), a char(3)[])
INSERT INTO padded VALUES ('é', ARRAY['x', NULL]), ('abcd', ARRAY[['y'], ['z']]), ('', '{}'), (NULL, NULL)
INSERT INTO padded (a) VALUES (ARRAY['long'])
SELECT to_jsonb(c)::text, to_jsonb(a)::text, to_jsonb(ARRAY[c])::text, to_jsonb(c::text)::text, to_jsonb(a[1])::text FROM padded
SELECT jsonb_build_array(c)::text, jsonb_build_object(c, c)::text FROM padded WHERE c IS NOT NULL
SELECT jsonb_agg(c ORDER BY c)::text, jsonb_object_agg(c, a)::text, array_agg(c ORDER BY c)::text, to_jsonb(max(c))::text, min(c), string_agg(c, ',' ORDER BY c) FROM padded WHERE c < 'b'
SELECT concat(c, '|'), concat_ws('|', c, a), c || '|', length(c), octet_length(c), a::text, array_to_string(a, '|'), upper(c) FROM padded
SELECT c LIKE 'é', c LIKE 'é%', c LIKE 'é %', c ILIKE 'É___', c NOT LIKE '% ', c ~ ' $', c !~ ' $', c ~* 'É ', c !~* 'É ', c SIMILAR TO 'é +', regexp_like(c, ' ') FROM padded
SELECT c = ANY (ARRAY[c]), 'x' = ANY (a), a @> ARRAY['x']::char(3)[], c IN ('é', 'abcd '), ARRAY[c] < a FROM padded
SELECT unnest(a) FROM padded

-- These two are bound so that they can be hashed.
SELECT 1 <> ALL (ARRAY[2, 3]), 1 <> ALL (ARRAY[1, NULL]), 1 <> ALL (ARRAY[2, NULL]), NULL::int <> ALL ('{}'::int[]), 1 <> ALL (NULL::int[]), 1.0 <> ALL (ARRAY[[2], [1]]), interval '1 day' <> ALL (ARRAY[interval '24 hours'])
SELECT x.id, y.id FROM shaped x JOIN shaped y ON x.a[1] IS NOT DISTINCT FROM y.a[2] - 1.0
SELECT x.id, y.id FROM shaped x LEFT JOIN shaped y ON (x.a, x.id % 2) IS NOT DISTINCT FROM (y.a, y.id % 3)
