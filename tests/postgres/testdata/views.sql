CREATE TABLE item (id int PRIMARY KEY, name text, price numeric(6,2), secret text)
CREATE TABLE sale (item int, amount int, note text)
INSERT INTO item VALUES (1, 'pen', 1.5, '7'), (2, 'ink', 4, 'hidden'), (3, 'pad', NULL, '9')
INSERT INTO sale VALUES (1, 2, 'a'), (1, 3, NULL), (2, 1, 'b')
CREATE VIEW cheap AS SELECT * FROM item WHERE price < 2
CREATE VIEW sold (what) AS SELECT name, sum(amount), 'x' AS mark FROM item i JOIN sale ON item = id GROUP BY i.id
CREATE VIEW best AS SELECT what FROM sold ORDER BY sum DESC LIMIT 1
TABLE cheap
SELECT what, sum, mark || 1 FROM sold
SELECT b.w, c.id FROM best b (w) FULL JOIN cheap c ON c.name = b.w
SELECT id, (SELECT sum FROM sold WHERE what = name) FROM item
WITH item AS (SELECT 0 AS id), cheap2 AS (TABLE cheap) SELECT id FROM cheap2
-- Bad definitions.
CREATE VIEW cheap AS SELECT 1
CREATE TABLE cheap (a int)
CREATE VIEW bad (a, b) AS SELECT 1
CREATE VIEW bad AS SELECT 1 AS a, 2 AS a
CREATE VIEW bad AS SELECT nothing FROM item
CREATE VIEW bad AS TABLE bad
CREATE OR REPLACE VIEW item AS SELECT 1
CREATE OR REPLACE VIEW sold AS SELECT name AS what FROM item
CREATE OR REPLACE VIEW best AS SELECT name FROM item
CREATE OR REPLACE VIEW best AS SELECT 1 AS what
CREATE INDEX ON cheap (id) -- in other words
TRUNCATE cheap
INSERT INTO sold VALUES ('a') -- in other words
DROP TABLE cheap
DROP VIEW item
DROP VIEW nothing
DROP VIEW IF EXISTS nothing
-- A view keeps its meaning when what it reads gains columns.
CREATE VIEW plain AS SELECT name, amount FROM item, public.sale s WHERE item = id
CREATE VIEW paired AS SELECT count(*) FROM item NATURAL JOIN sale
CREATE VIEW whole AS TABLE sale UNION ALL TABLE sale ORDER BY 1
CREATE VIEW inner_name AS SELECT (SELECT max(amount + id) FROM sale) FROM item
CREATE VIEW over_best AS SELECT * FROM best
ALTER TABLE item ADD amount int DEFAULT 2, ADD extra int
ALTER TABLE sale ADD id int DEFAULT 100, ADD name text
CREATE OR REPLACE VIEW best AS SELECT what, sum FROM sold ORDER BY sum LIMIT 1
TABLE cheap
TABLE sold
TABLE plain
TABLE paired
TABLE whole
TABLE inner_name
TABLE best
TABLE over_best
-- What a view reads stays.
ALTER TABLE item DROP extra
ALTER TABLE item DROP secret
ALTER TABLE item ALTER price TYPE float8
ALTER TABLE item ALTER amount TYPE bigint
ALTER TABLE item DROP CONSTRAINT item_pkey
DROP TABLE sale
DROP VIEW sold
BEGIN
DROP VIEW sold CASCADE
TABLE over_best
ROLLBACK
TABLE over_best
DROP VIEW over_best, best
ALTER TABLE sale DROP note CASCADE
TABLE whole
TABLE plain
CREATE SEQUENCE ticket
CREATE VIEW next_ticket AS SELECT nextval('ticket')
DROP SEQUENCE ticket
TABLE next_ticket
DROP SEQUENCE ticket CASCADE
TABLE next_ticket
-- A role reads a view with the owner's privileges.
CREATE ROLE viewer
CREATE VIEW mine WITH (security_invoker = true) AS SELECT id FROM item
CREATE VIEW guarded WITH (security_barrier) AS SELECT secret FROM item i WHERE NOT EXISTS (SELECT FROM sale s WHERE s.item = i.id AND s.amount = 1)
GRANT SELECT ON cheap, mine, guarded TO viewer
GRANT SELECT (what) ON sold TO viewer
SET ROLE viewer
SELECT name FROM cheap WHERE secret::int > 0
SELECT * FROM guarded WHERE secret::int > 0
SELECT what FROM sold
SELECT sum FROM sold
TABLE plain
TABLE mine
SELECT count(*) FROM cheap, item
RESET ROLE
DROP TABLE item CASCADE
TABLE cheap
