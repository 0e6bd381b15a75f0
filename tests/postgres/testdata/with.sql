-- A volatile WITH query gives the same rows wherever it is named.
WITH r AS (SELECT random() x) SELECT a.x = b.x FROM r a, r b
WITH r AS (SELECT gen_random_uuid() id, n FROM generate_series(1, 3000) n) SELECT count(*) FROM r a JOIN r b USING (id, n)
WITH r AS (SELECT gen_random_uuid() id FROM generate_series(1, 5)) SELECT count(*) FROM (TABLE r UNION TABLE r) u
WITH r AS (SELECT random() x FROM generate_series(1, 9)) SELECT count(*) FROM r WHERE x IN (SELECT x FROM r) AND x <= (SELECT max(x) FROM r) AND EXISTS (SELECT FROM r s WHERE s.x = r.x)
WITH r AS (SELECT random() x), s AS (SELECT x, x AS again FROM r), v AS (SELECT x, random() y FROM s) SELECT r.x = s.again, v.x = r.x, v.y = w.y FROM r, s, v, v w
WITH r AS (SELECT random() x) SELECT count(DISTINCT (SELECT x FROM r WHERE n > 0)) FROM generate_series(1, 5) n
WITH r AS (SELECT n FROM generate_series(1, 200) n ORDER BY random() LIMIT 5) SELECT count(*) FROM r a LEFT JOIN r b USING (n) WHERE b.n IS NULL
WITH r AS (SELECT FROM generate_series(1, 3) WHERE random() < 2) SELECT count(*) FROM r a, r b
WITH r AS (SELECT random() x WHERE false) SELECT count(*) FROM r a FULL JOIN r b USING (x)
SELECT count(*), count(a.n), count(b.n) FROM (SELECT n FROM generate_series(1, 200) n ORDER BY random() LIMIT 100) a FULL JOIN generate_series(1, 200) b(n) ON a.n = b.n
-- One that reads the outer row runs again for each.
SELECT n, (WITH r AS (SELECT n + floor(random()) m, random() x) SELECT sum(b.m) FROM r a JOIN r b USING (x) WHERE a.m IN (SELECT m FROM r) AND b.m = (SELECT max(m) FROM r)) FROM generate_series(1, 4) n
SELECT n, s.* FROM generate_series(1, 3) n, LATERAL (WITH r AS (SELECT k, random() x FROM generate_series(1, n) k) SELECT count(*), n AS again FROM r a, r b WHERE a.x = b.x) s
SELECT count(DISTINCT (WITH r AS (SELECT random() x) SELECT x FROM r WHERE n > 0)) FROM generate_series(1, 5) n
-- In statements that write.
CREATE TABLE ticket (id serial, code uuid, twin uuid)
WITH r AS (SELECT nextval('ticket_id_seq') n) SELECT a.n, b.n FROM r a, r b
WITH unread AS (SELECT nextval('ticket_id_seq')) SELECT currval('ticket_id_seq')
WITH r AS (SELECT gen_random_uuid() code, n FROM generate_series(1, 3) n) INSERT INTO ticket (code, twin) SELECT a.code, b.code FROM r a JOIN r b USING (n) RETURNING code = twin
WITH r AS (SELECT id, gen_random_uuid() fresh FROM ticket) UPDATE ticket t SET code = r.fresh, twin = (SELECT fresh FROM r WHERE r.id = t.id) FROM r WHERE r.id = t.id RETURNING code = twin
WITH r AS (SELECT id FROM ticket ORDER BY random() LIMIT 1) DELETE FROM ticket WHERE id IN (TABLE r) OR id IN (TABLE r) RETURNING 1
-- Which queries are kept.
WITH r AS MATERIALIZED (SELECT n FROM generate_series(1, 4) n) SELECT * FROM r WHERE n > 2
WITH r AS NOT MATERIALIZED (SELECT random() x) SELECT a.x = b.x FROM r a, r b
WITH r AS NOT MATERIALIZED (SELECT n FROM generate_series(1, 4) n) SELECT * FROM r a JOIN r b USING (n)
WITH r AS (SELECT 1 / n AS x FROM generate_series(0, 1) n) SELECT CASE WHEN k > 9 THEN (SELECT max(x) FROM r) + (SELECT min(x) FROM r) END FROM generate_series(1, 2) k
WITH r AS (SELECT 2 AS n) SELECT k FROM generate_series(1, 9) k ORDER BY k LIMIT (TABLE r) OFFSET (TABLE r)
WITH old AS MATERIALIZED (SELECT count(*) FROM ticket) DELETE FROM ticket RETURNING (TABLE old) AS before
WITH ticket AS (SELECT count(*) AS n FROM ticket), a AS (WITH ticket AS (SELECT n + 1 AS n FROM ticket) TABLE ticket) SELECT * FROM a, ticket, (SELECT count(*) FROM public.ticket) p
WITH r (a, b) AS (SELECT 1) TABLE r
WITH a AS (TABLE b), b AS (SELECT 1) TABLE a
