CREATE TABLE sale (id int PRIMARY KEY, shop text, item text, amount int, span interval)
INSERT INTO sale VALUES (1, 'a', 'pen', 2, '1 day'), (2, 'a', 'ink', 3, '24 hours'), (3, 'b', 'pen', 3, NULL), (4, NULL, 'pen', NULL, '2 days'), (5, 'a', 'pen', 2, NULL)
SELECT shop, item, sum(amount), count(*), grouping(shop, item) FROM sale GROUP BY ROLLUP (shop, item)
SELECT shop, upper(item), count(shop), count(DISTINCT amount), string_agg(item, ',' ORDER BY id), grouping(item) FROM sale GROUP BY CUBE (shop, item)
SELECT shop, item, amount + 1, count(*) FROM sale GROUP BY GROUPING SETS ((shop, item), (shop), (), (), ROLLUP (amount + 1))
SELECT shop, item, amount, count(*) FROM sale GROUP BY shop, ROLLUP ((item, amount)) HAVING grouping(item) = 1 OR amount > 2
SELECT shop AS s, rank() OVER (PARTITION BY grouping(shop) ORDER BY sum(amount)) FROM sale GROUP BY ROLLUP (s) ORDER BY grouping(shop), 1
SELECT extract(epoch FROM span), count(*) FROM sale GROUP BY ROLLUP (span)
SELECT id, item, shop FROM sale GROUP BY id, ROLLUP (shop)
SELECT item FROM sale GROUP BY ROLLUP (id)
SELECT shop, count(*), sum(1), array_agg(id)::text, percentile_cont(0.5) WITHIN GROUP (ORDER BY id) FROM sale WHERE id > 9 GROUP BY ROLLUP (shop), ()
SELECT k, s.* FROM generate_series(3, 6) k, LATERAL (SELECT k AS again, item, sum(amount + k) FROM sale WHERE id > k GROUP BY ROLLUP (item)) s
SELECT count(*) FROM sale WHERE false GROUP BY ()
SELECT 1 FROM sale GROUP BY ()
SELECT shop, item, grouping(shop) FROM sale GROUP BY (shop, item)
SELECT grouping(id) FROM sale GROUP BY shop
SELECT grouping(id) FROM sale
SELECT grouping(id) AS g FROM sale GROUP BY g -- in other words
SELECT id FROM sale WHERE grouping(id) = 0 GROUP BY id -- in other words
-- WITH TIES.
SELECT amount FROM sale ORDER BY amount FETCH FIRST ROW WITH TIES
SELECT amount FROM sale ORDER BY amount DESC NULLS LAST OFFSET 1 FETCH FIRST 2 ROWS WITH TIES
SELECT amount FROM sale ORDER BY amount OFFSET 1 FETCH FIRST 0 ROWS WITH TIES
SELECT * FROM (SELECT amount, rank() OVER (ORDER BY amount, span) FROM sale ORDER BY amount FETCH FIRST 1 ROWS WITH TIES) s
SELECT amount FROM sale UNION ALL SELECT 2 ORDER BY 1 FETCH NEXT 1 ROW WITH TIES
SELECT id FROM sale FETCH FIRST 1 ROWS WITH TIES
-- A subquery that computes some of its columns.
SELECT id, big, count(*) FROM (SELECT id, id AS again, upper(shop) big FROM sale) s WHERE again < 3 GROUP BY id, big
SELECT id FROM (SELECT id, upper(shop) big FROM sale) s GROUP BY big
