CREATE TABLE item (id serial PRIMARY KEY, code varchar(4) NOT NULL UNIQUE, price numeric(6,2) DEFAULT 1 CHECK (price > 0), stock int NOT NULL DEFAULT 2 + 3, worth numeric GENERATED ALWAYS AS (price * stock) STORED, CONSTRAINT few CHECK (stock < 100 OR price < 1))
INSERT INTO item (code) VALUES ('a'), ('b') RETURNING *
INSERT INTO item VALUES (DEFAULT, 'c', 2.345, '7') RETURNING id, price, worth AS w
INSERT INTO item (code, stock) VALUES (12, 1.6), ('d    ', DEFAULT) RETURNING code, stock
INSERT INTO item (code) VALUES ('a')
INSERT INTO item (code) VALUES (null)
INSERT INTO item (code, price) VALUES ('e', 0)
INSERT INTO item (code, stock) VALUES ('e', 100)
INSERT INTO item (code, price) VALUES ('e', null) RETURNING id, worth
INSERT INTO item (code) VALUES ('toolong')
INSERT INTO item (code, stock) VALUES ('f', 'x')
INSERT INTO item (code, stock) VALUES ('f', true)
INSERT INTO item (code, worth) VALUES ('f', 1)
INSERT INTO item (code, code) VALUES ('f', 'g')
INSERT INTO item (nope) VALUES (1)
INSERT INTO item (code) VALUES ('f', 1)
INSERT INTO item (code, stock) VALUES ('f')
INSERT INTO item DEFAULT VALUES
SELECT setval(pg_get_serial_sequence('item', 'id'), 100), nextval('item_id_seq'), currval('item_id_seq')
INSERT INTO item (code, stock) SELECT code || '2', stock FROM item WHERE length(code) = 1 ORDER BY code
SELECT * FROM item
-- UPDATE and DELETE
UPDATE item SET price = stock, stock = price WHERE code = 'c' RETURNING *
UPDATE item i SET (price, stock) = (DEFAULT, i.stock + 1) WHERE i.id > 100 RETURNING i.code, worth
UPDATE item SET stock = (SELECT sum(stock) FROM item r WHERE r.id <= item.id) WHERE id < 100
UPDATE item SET stock = null
UPDATE item SET code = 'a'
UPDATE item SET price = -price
UPDATE item SET stock = 1, stock = 2
UPDATE item SET worth = 1
UPDATE item SET stock = count(*)
UPDATE item SET stock = v.n FROM (VALUES ('a', 50), ('a', 50), ('zz', 1)) v(code, n) WHERE v.code = item.code RETURNING item.id, n, stock
DELETE FROM item WHERE stock > (SELECT avg(stock) FROM item) RETURNING code, stock
DELETE FROM item a USING item b WHERE a.code = b.code || '2' RETURNING a.code, b.id
WITH gone AS (SELECT min(id) FROM item) DELETE FROM item WHERE id IN (TABLE gone)
SELECT * FROM item
-- ON CONFLICT
CREATE TABLE tally (k text PRIMARY KEY, n int NOT NULL, u int UNIQUE)
INSERT INTO tally VALUES ('a', 1, 1), ('a', 2, 2), ('b', 3, 1), ('c', 4, null) ON CONFLICT DO NOTHING RETURNING *
INSERT INTO tally VALUES ('a', 10), ('d', 10) ON CONFLICT (k) DO UPDATE SET n = tally.n + excluded.n RETURNING *
INSERT INTO tally AS t VALUES ('a', 5), ('c', 5) ON CONFLICT ON CONSTRAINT tally_pkey DO UPDATE SET n = excluded.n WHERE t.n < excluded.n RETURNING t.k
INSERT INTO tally VALUES ('e', 1, null), ('f', 1, null), ('g', 7, 1) ON CONFLICT (u) DO UPDATE SET n = excluded.n
INSERT INTO tally VALUES ('z', 1), ('z', 2) ON CONFLICT (k) DO UPDATE SET n = 0
INSERT INTO tally VALUES ('y', 1, 1) ON CONFLICT (k) DO NOTHING
INSERT INTO tally VALUES ('a', 1) ON CONFLICT (n) DO NOTHING
INSERT INTO tally VALUES ('a', 1) ON CONFLICT DO UPDATE SET n = 1
INSERT INTO tally VALUES ('a', 1) ON CONFLICT (k) DO UPDATE SET n = n + 1
INSERT INTO tally SELECT k || 'x', n FROM tally ON CONFLICT DO NOTHING
SELECT * FROM tally
-- Identity
CREATE TABLE ticket (id bigint GENERATED ALWAYS AS IDENTITY (START WITH 10 INCREMENT BY 5), at timestamp DEFAULT '2024-01-02 03:04', ok boolean DEFAULT false NOT NULL, c char(3) DEFAULT 'x')
INSERT INTO ticket DEFAULT VALUES RETURNING *
INSERT INTO ticket (id) VALUES (1)
INSERT INTO ticket (id) OVERRIDING SYSTEM VALUE VALUES (1)
BEGIN
INSERT INTO ticket (ok) VALUES (true)
ROLLBACK
INSERT INTO ticket (ok) VALUES ('yes') RETURNING id
TRUNCATE ticket RESTART IDENTITY
INSERT INTO ticket (ok) VALUES (true) RETURNING id
SELECT * FROM ticket
-- Foreign keys
CREATE TABLE a (id int PRIMARY KEY, x int, y text, UNIQUE (x, y))
CREATE TABLE b (id int PRIMARY KEY, a int REFERENCES a ON DELETE CASCADE ON UPDATE CASCADE)
CREATE TABLE c (b int DEFAULT 0 REFERENCES b (id) ON DELETE SET NULL ON UPDATE SET DEFAULT, y text, x int, FOREIGN KEY (y, x) REFERENCES a (y, x))
INSERT INTO a VALUES (1, 1, 'p'), (2, 2, 'q'), (3, null, null)
INSERT INTO b VALUES (10, 1), (11, 1), (20, 2), (30, 3), (40, null)
INSERT INTO b VALUES (50, 5)
INSERT INTO c VALUES (10, 'q', 2), (30, null, 77), (20, null, null)
INSERT INTO c VALUES (10, 'q', 1)
UPDATE b SET a = 9
DELETE FROM a WHERE id = 2
UPDATE a SET x = 5 WHERE id = 2
UPDATE a SET x = 2, id = 22 WHERE id = 2
UPDATE b SET id = 31 WHERE id = 30
DELETE FROM a WHERE id = 1
SELECT * FROM b
SELECT * FROM c
TRUNCATE a
DROP TABLE a
ALTER TABLE a DROP COLUMN x
ALTER TABLE a DROP CONSTRAINT a_pkey
BEGIN
TRUNCATE a CASCADE
SELECT count(*) FROM c
DROP TABLE a CASCADE
INSERT INTO b VALUES (1, 999)
ROLLBACK
SELECT * FROM a JOIN b ON b.a = a.id WHERE a.id = 22
INSERT INTO b VALUES (1, 999)
CREATE TABLE tree (id int PRIMARY KEY, parent int REFERENCES tree ON DELETE CASCADE)
INSERT INTO tree SELECT n, nullif(n + 1, 201) FROM generate_series(1, 200) n
DELETE FROM tree WHERE id = 150
SELECT count(*), min(id) FROM tree
CREATE TABLE ring (id int PRIMARY KEY, next int REFERENCES ring, held int REFERENCES tree ON DELETE RESTRICT)
INSERT INTO ring VALUES (1, 2, 160), (2, 1, null)
DELETE FROM ring WHERE id = 1
DELETE FROM tree
DELETE FROM ring
CREATE TABLE late (a int REFERENCES a DEFERRABLE INITIALLY DEFERRED)
BEGIN
INSERT INTO late VALUES (7)
INSERT INTO a VALUES (7)
COMMIT
BEGIN
INSERT INTO late VALUES (8)
COMMIT
SELECT * FROM late
-- Definitions
CREATE TABLE a (id int)
CREATE TABLE IF NOT EXISTS a (id int)
CREATE TABLE bad (x int, x int)
CREATE TABLE bad (x int PRIMARY KEY, y int PRIMARY KEY)
CREATE TABLE bad (x int, PRIMARY KEY (y)) -- in other words
CREATE TABLE bad (x int REFERENCES nope)
CREATE TABLE bad (x int REFERENCES c)
CREATE TABLE bad (x int REFERENCES a (x))
CREATE TABLE bad (x text REFERENCES a)
CREATE TABLE bad (x int DEFAULT 'x')
CREATE TABLE bad (x int CHECK (x))
CREATE TABLE bad (x int CHECK (x > (SELECT 1)))
CREATE TABLE bad (x float GENERATED ALWAYS AS (random()) STORED)
CREATE TABLE bad (order int)
DROP TABLE bad
DROP TABLE IF EXISTS bad, worse
CREATE TABLE copied (n, s) AS SELECT id, y, 1.5 AS z FROM a
SELECT * FROM copied
CREATE INDEX ON copied (s)
CREATE INDEX copied_s_idx ON copied (n)
CREATE INDEX IF NOT EXISTS copied_s_idx ON copied (n)
CREATE UNIQUE INDEX z ON copied (z)
CREATE UNIQUE INDEX By_N ON copied USING btree (n DESC)
INSERT INTO copied VALUES (7)
DROP INDEX by_N
DROP INDEX IF EXISTS by_n
DROP INDEX a_pkey
INSERT INTO copied VALUES (7)
ALTER TABLE copied ADD PRIMARY KEY (n)
ALTER TABLE copied ALTER s SET NOT NULL
ALTER TABLE copied ADD CHECK (n > 5)
ALTER TABLE copied ADD COLUMN w int NOT NULL
ALTER TABLE copied ADD COLUMN w int NOT NULL DEFAULT 4, DROP COLUMN s, ADD s text, ADD CONSTRAINT fk FOREIGN KEY (n) REFERENCES a
ALTER TABLE copied ADD FOREIGN KEY (w) REFERENCES a
ALTER TABLE copied ALTER COLUMN w DROP NOT NULL, ALTER w DROP DEFAULT, DROP CONSTRAINT fk
INSERT INTO copied VALUES (99)
SELECT * FROM copied
DROP TABLE copied
CREATE TABLE copied (n text, w text)
SELECT * FROM copied
-- A key that ALTER TABLE adds is checked against the values that the same statement gives.
CREATE TABLE rekeyed (id int, a int, code char(3))
INSERT INTO rekeyed VALUES (1, 5, 'a'), (2, 5, 'b')
ALTER TABLE rekeyed ALTER a TYPE bigint USING id * 2, ADD UNIQUE (a)
SELECT id, a FROM rekeyed
ALTER TABLE rekeyed DROP a, ADD a int DEFAULT 7
ALTER TABLE rekeyed ADD UNIQUE (a)
ALTER TABLE rekeyed ADD b int, ADD UNIQUE (a)
ALTER TABLE rekeyed DROP a, ADD a int UNIQUE
SELECT id, a FROM rekeyed
UPDATE rekeyed SET a = id RETURNING a, (SELECT count(a) FROM rekeyed)
INSERT INTO rekeyed VALUES (3, 'c') RETURNING (SELECT count(*) FROM rekeyed)
EXPLAIN (ANALYZE never) DELETE FROM rekeyed -- in other words
SELECT id FROM rekeyed ORDER BY id FOR UPDATE LIMIT 1
SELECT sum(random()) = sum(random()) FROM rekeyed
SELECT count(DISTINCT r) FROM rekeyed, random() r
SELECT jsonb_agg(code)::text, jsonb_agg(code::text)::text FROM rekeyed WHERE id = 1
SELECT 'all' AS k, count(*) FROM rekeyed GROUP BY ROLLUP (k)
SELECT array_agg(DISTINCT a ORDER BY id) FROM rekeyed
