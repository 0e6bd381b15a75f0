-- Tables with every type and kind of definition. tests/postgres exports them too.
CREATE ROLE `o'"dd`;
CREATE TABLE "it's ""odd""" (
  id integer GENERATED ALWAYS AS IDENTITY (START 10 INCREMENT 5) PRIMARY KEY,
  up integer, "na;me" text NOT NULL DEFAULT 'x;y' UNIQUE, n integer CHECK (n > 0),
  twice integer GENERATED ALWAYS AS (n * 2) STORED
);
CREATE TABLE link (id serial PRIMARY KEY, a integer REFERENCES "it's ""odd""" ON DELETE CASCADE, b integer REFERENCES "it's ""odd""");
ALTER TABLE "it's ""odd""" ADD FOREIGN KEY (up) REFERENCES link;
CREATE INDEX by_ends ON link (a, b);
INSERT INTO "it's ""odd""" ("na;me", n) VALUES (DEFAULT, 1), ('', NULL), (E'a''b\\c\n$$ -- /*', 3), ('gone', 4);
DELETE FROM "it's ""odd""" WHERE n = 4;
INSERT INTO link (a, b) VALUES (10, 15), (15, 20), (20, NULL);
UPDATE "it's ""odd""" SET up = 2, "na;me" = "na;me" || E'\r\n😀' WHERE id = 20;

CREATE TABLE kinds (
  b boolean, s smallint, big bigint, exact numeric, money numeric(8, 2), r real, f double precision, c char(4), v varchar(9), u uuid,
  d date, t time, ts timestamp, tz timestamptz, i interval, j jsonb, ints integer[], texts text[], days date[]
);
INSERT INTO kinds DEFAULT VALUES;
INSERT INTO kinds VALUES
  (true, -32768, -9223372036854775808, 12345678901234567890.1230, 19.9, 0.1, 1e300, 'a', ' b ', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11',
   '0001-01-01', '23:59:59.999999', '2024-02-29 12:00:00.5', '2024-10-27 02:30+01', '-1 year 2 mons -3 days 04:05:06.7',
   '{"a": [1, "it''s", null], "b": {}}', '{1,NULL,3}', ARRAY['', 'NULL', NULL, 'a,"b\', ' {c} '], '{2024-01-01}'),
  (false, 0, 9223372036854775807, 'NaN', -0.01, 'Infinity', '-0.0', '', '', NULL,
   '9999-12-31', '00:00', '1970-01-01', '1969-12-31 23:59:59.5+00', '-100 hours', '"text"', ARRAY[[1, 2], [3, 4]], ARRAY[E'\r'], '{}'),
  (NULL, NULL, NULL, -1e-20, NULL, 1e-30, 'NaN', NULL, 'NULL', NULL, NULL, NULL, NULL, NULL, '0', '[]', '{}', NULL, NULL);
CREATE TABLE unused (id serial, only_made integer GENERATED ALWAYS AS (1) STORED);
CREATE TABLE made (one integer GENERATED ALWAYS AS (1) STORED);
INSERT INTO made DEFAULT VALUES;

GRANT SELECT, INSERT ON link TO "o'""dd";
GRANT SELECT (id), UPDATE ("na;me") ON "it's ""odd""" TO "o'""dd";
GRANT SELECT ON kinds TO PUBLIC;
GRANT USAGE ON SEQUENCE link_id_seq TO "o'""dd";
CREATE PROPERTY GRAPH linked VERTEX TABLES ("it's ""odd""" AS thing PROPERTIES (id, n + 1 AS more))
  EDGE TABLES (link SOURCE KEY (a) REFERENCES thing (id) DESTINATION KEY (b) REFERENCES thing (id));

CREATE (:Here {id: 1})-[:TO]->(:Here {id: 2});
CREATE GRAPH other;
USE other;
CREATE (:There {id: 3})-[:TO]->(:There {id: 4});
CREATE INDEX FOR (t:There) ON (t.id);
USE main;
