CREATE TABLE pay (id int PRIMARY KEY, team text, amount int, rate numeric, share float8, day date, at time, span interval, code char(3), doc jsonb)
INSERT INTO pay VALUES (1, 'a', 10, 1.5, 0.5, '2024-01-31', '00:30', '1 day', 'x', '1'), (2, 'a', 10, 2.25, 'NaN', '2024-02-01', '23:45', '24 hours', 'y', '"a"'), (3, 'a', 30, NULL, 'Infinity', '2024-02-29', '01:00', '1 mon', NULL, NULL), (4, 'b', NULL, 3, '-Infinity', NULL, NULL, NULL, 'z', '[1]'), (5, 'b', 5, 0.125, 2, '2024-03-01', '23:00', '31 days', 'x', 'null'), (6, NULL, 7, 1, NULL, '2024-03-01', '12:00', '2 days', 'w', '{}')
SELECT id, row_number() OVER (ORDER BY id DESC), rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w FROM pay WINDOW w AS (PARTITION BY team ORDER BY amount)
SELECT id, ntile(4) OVER w, ntile(9) OVER w, ntile(1) OVER w, ntile(NULL) OVER w FROM pay WINDOW w AS (ORDER BY id)
SELECT id, lag(amount) OVER w, lead(team, 2) OVER w, lag(amount, -1, 0.5) OVER w, lead(id, amount / 5, -id) OVER w, lag(code) OVER w FROM pay WINDOW w AS (ORDER BY id)
SELECT id, first_value(amount) OVER w, last_value(amount) OVER w, nth_value(id, 2) OVER w, nth_value(id, amount / 5) OVER w FROM pay WINDOW p AS (PARTITION BY team), w AS (p ORDER BY id)
SELECT id, count(*) OVER (), sum(amount) OVER (PARTITION BY team), avg(rate) OVER (ORDER BY id), min(day) OVER (ORDER BY amount), bool_or(amount > 9) OVER (ORDER BY id DESC) FROM pay
SELECT id, string_agg(team, '-') OVER w, (array_agg(amount) OVER w)::text, (jsonb_agg(doc) OVER w)::text, stddev(amount) OVER w, var_pop(rate) OVER w, (sum(span) OVER w)::text FROM pay WINDOW w AS (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING)
SELECT id, count(*) FILTER (WHERE amount > 7) OVER (ORDER BY id), sum(id) FILTER (WHERE team = 'a') OVER () FROM pay
SELECT id, rank() OVER (ORDER BY span), rank() OVER (ORDER BY doc), count(*) OVER (PARTITION BY span), rank() OVER (ORDER BY ARRAY[amount]) FROM pay
SELECT team, sum(amount), rank() OVER (ORDER BY sum(amount) DESC), sum(sum(amount)) OVER (ORDER BY team) FROM pay GROUP BY team HAVING count(*) < 9 ORDER BY team
SELECT DISTINCT team, count(*) OVER (PARTITION BY team) FROM pay ORDER BY count(*) OVER (PARTITION BY team)
SELECT id FROM pay ORDER BY sum(amount) OVER (PARTITION BY team), id LIMIT 4
SELECT * FROM (SELECT id, row_number() OVER (PARTITION BY team ORDER BY id DESC) n FROM pay) s WHERE n = 1 AND id < 6
SELECT k, (SELECT max(s) FROM (SELECT sum(id + k) OVER (ORDER BY id ROWS k PRECEDING) s FROM pay) x) FROM generate_series(0, 3) k
SELECT count(*) OVER (), row_number() OVER ()
SELECT sum(id) OVER () FROM pay WHERE false
-- RANGE for each type of key.
SELECT id, sum(id) OVER (ORDER BY amount RANGE BETWEEN 3 PRECEDING AND 20 FOLLOWING), sum(id) OVER (ORDER BY amount DESC NULLS LAST RANGE BETWEEN 1 FOLLOWING AND 5 FOLLOWING) FROM pay
SELECT id, sum(id) OVER (ORDER BY rate RANGE 0.75 PRECEDING), sum(id) OVER (ORDER BY share RANGE BETWEEN 1.5 PRECEDING AND 'Infinity' FOLLOWING), sum(id) OVER (ORDER BY share DESC RANGE 'Infinity' PRECEDING) FROM pay
SELECT id, sum(id) OVER (ORDER BY day RANGE BETWEEN '1 month' PRECEDING AND INTERVAL '1 day' FOLLOWING), sum(id) OVER (ORDER BY day::timestamptz DESC RANGE '36 hours' PRECEDING) FROM pay
SELECT id, sum(id) OVER (ORDER BY at RANGE BETWEEN '1 hour' PRECEDING AND '1 hour' FOLLOWING), sum(id) OVER (ORDER BY span RANGE '1 day' PRECEDING) FROM pay
SELECT id, count(*) OVER (ORDER BY id - 4::bigint RANGE BETWEEN 9223372036854775807 PRECEDING AND 9223372036854775807 FOLLOWING), count(*) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 9223372036854775800 FOLLOWING) FROM pay
-- Frames that are long enough to be merged from parts, and to spill.
CREATE TABLE many AS SELECT n, n * 7919 % 1009 AS k, n * 31 % 97 / 4.0 AS part, 'text ' || n * 7919 % 5003 AS s FROM generate_series(1, 2500) n
SELECT sum(a * n), sum(b * n), sum(c * n), sum(length(d) * n), min(d) FROM (SELECT n, sum(k) OVER w a, min(k) OVER w b, count(*) OVER w c, max(s) OVER w d FROM many WINDOW w AS (ORDER BY n ROWS BETWEEN 40 PRECEDING AND 9 FOLLOWING)) x
SELECT sum(a * n), sum(b * n), sum(c * n) FROM (SELECT n, sum(part) OVER w a, variance(k) OVER w b, avg(k) OVER w c FROM many WINDOW w AS (ORDER BY n ROWS BETWEEN 3 PRECEDING AND 1100 FOLLOWING)) x
SELECT sum(a * n), sum(b * n), sum(c * n) FROM (SELECT n, sum(n::float8) OVER w a, stddev(n::float8) OVER w b, last_value(k) OVER w c FROM many WINDOW w AS (ORDER BY k RANGE BETWEEN 20 PRECEDING AND 30 FOLLOWING EXCLUDE TIES)) x
SELECT sum(a * n), max(b), sum(c * n) FROM (SELECT n, lag(k, k) OVER w a, lead(s, 1200) OVER w b, nth_value(n, k + 1) OVER (w ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) c FROM many WINDOW w AS (ORDER BY n)) x
-- Errors.
SELECT rank() FROM pay
SELECT abs(id) OVER () FROM pay
SELECT rank(1) OVER () FROM pay -- in other words
SELECT lag(id, 1.5) OVER () FROM pay
SELECT id FROM pay WHERE rank() OVER () = 1
SELECT count(*) FROM pay HAVING rank() OVER () = 1
SELECT rank() OVER () FROM pay GROUP BY 1
SELECT sum(rank() OVER ()) FROM pay
SELECT sum(rank() OVER ()) OVER () FROM pay
SELECT rank() OVER (ORDER BY rank() OVER ()) FROM pay
SELECT team, rank() OVER (ORDER BY amount) FROM pay GROUP BY team
UPDATE pay SET amount = rank() OVER ()
SELECT count(DISTINCT id) OVER () FROM pay
SELECT array_agg(id ORDER BY id) OVER () FROM pay
SELECT rank() FILTER (WHERE true) OVER () FROM pay
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY id) OVER () FROM pay
SELECT rank() OVER w FROM pay
SELECT 1 FROM pay WINDOW w AS (), w AS ()
SELECT rank() OVER (w PARTITION BY id) FROM pay WINDOW w AS ()
SELECT rank() OVER (w ORDER BY id) FROM pay WINDOW w AS (ORDER BY id)
SELECT rank() OVER (w) FROM pay WINDOW w AS (ROWS CURRENT ROW)
SELECT ntile(0) OVER () FROM pay
SELECT nth_value(id, 0) OVER () FROM pay
SELECT sum(id) OVER (ROWS UNBOUNDED FOLLOWING) FROM pay
SELECT sum(id) OVER (ROWS 1 FOLLOWING) FROM pay
SELECT sum(id) OVER (ROWS BETWEEN CURRENT ROW AND 1 PRECEDING) FROM pay
SELECT sum(id) OVER (ROWS BETWEEN 1 FOLLOWING AND CURRENT ROW) FROM pay
SELECT sum(id) OVER (ROWS BETWEEN 1 PRECEDING AND UNBOUNDED PRECEDING) FROM pay
SELECT sum(id) OVER (ROWS -1 PRECEDING) FROM pay
SELECT sum(id) OVER (ROWS BETWEEN 1 PRECEDING AND NULL FOLLOWING) FROM pay
SELECT sum(id) OVER (ROWS id PRECEDING) FROM pay
SELECT sum(id) OVER (ROWS true PRECEDING) FROM pay
SELECT sum(id) OVER (GROUPS 1 PRECEDING) FROM pay
SELECT sum(id) OVER (RANGE 1 PRECEDING) FROM pay
SELECT sum(id) OVER (ORDER BY id RANGE -1 PRECEDING) FROM pay
SELECT sum(id) OVER (ORDER BY id RANGE 0.5 PRECEDING) FROM pay
SELECT sum(id) OVER (ORDER BY team RANGE 1 PRECEDING) FROM pay
SELECT sum(id) OVER (ORDER BY day RANGE 1 PRECEDING) FROM pay
