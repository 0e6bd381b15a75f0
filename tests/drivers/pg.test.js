// node-postgres, alone and against PostgreSQL with Apache AGE.
import assert from "node:assert/strict";
import { test } from "node:test";
import pg from "pg";
import { servePostgres } from "../postgres/socket.js";
import { listen } from "./listen.js";

async function connect(connectionString) {
  const client = new pg.Client({ connectionString });
  await client.connect();
  return client;
}

test("a pool, with JavaScript's values", async (t) => {
  const pool = new pg.Pool({ connectionString: (await listen(t)).dsn, application_name: "shop" });
  await pool.query(
    "CREATE TABLE t (id serial, s text, at timestamptz, j jsonb, a text[], b boolean, f float8)",
  );
  const row = {
    s: "it's \\ é",
    at: new Date(1714571130123),
    j: { k: [1] },
    a: ['"', null],
    b: false,
    f: 0.1,
  };
  const insert = { name: "insert", text: "INSERT INTO t VALUES (DEFAULT, $1, $2, $3, $4, $5, $6)" };
  await Promise.all(Array.from({ length: 30 }, () => pool.query({ ...insert }, Object.values(row))));
  assert.deepEqual((await pool.query("SELECT * FROM t WHERE id = $1", [30])).rows, [{ id: 30, ...row }]);
  assert.equal((await pool.query({ text: "SELECT id FROM t", rows: 7 })).rows.length, 30);
  assert.deepEqual((await pool.query("SHOW application_name")).rows, [{ application_name: "shop" }]);
  await assert.rejects(pool.query("SELECT nothing FROM t"), { code: "42703", position: "8" });
  await pool.end();
});

const PREAMBLE = `
  CREATE EXTENSION IF NOT EXISTS age;
  LOAD 'age';
  SET search_path = ag_catalog, "$user", public;`;

test("what AGE's Node driver sends finds the type of its columns", async (t) => {
  const client = await connect((await listen(t)).dsn);
  await client.query(PREAMBLE);
  const { rows } = await client.query("select typelem from pg_type where typname = '_agtype';");
  client.setTypeParser(rows[0].typelem, JSON.parse);
  const query = "SELECT * FROM cypher('main', $$ RETURN {k: [1]} $$) AS (v agtype)";
  assert.deepEqual((await client.query(query)).rows, [{ v: { k: [1] } }]);
  await client.end();
});

const cypher = (query, columns = "v agtype", parameters = "") =>
  `SELECT * FROM cypher('people', $$ ${query} $$${parameters}) AS (${columns})`;

const SCRIPT = [
  [PREAMBLE],
  ["SELECT count(*) FROM ag_graph WHERE name = $1", "people"],
  ["SELECT true FROM create_graph($1)", "people"],
  [
    cypher(
      "CREATE (a:Person {name: 'Ada', born: 1815})-[:KNOWS {since: 1.5}]->(:Person {name: 'Charles'}) RETURN a",
    ),
  ],
  [cypher("MATCH p = (a)-[r]->(b) RETURN p, r, b.born", "p agtype, r agtype, born agtype")],
  [cypher("MATCH (a {name: $name}) RETURN a.born", "born integer", ", $1"), '{"name": "Ada"}'],
  [cypher("MATCH (a {name: 'Charles'}) SET a.born = 1791")],
  ["SELECT * FROM age_prepare_cypher($1, $2)", "people", "MATCH (a) RETURN a.name ORDER BY a.born"],
  ["SELECT * from cypher(NULL,NULL) as (v0 agtype)"],
  [
    "CREATE TABLE public.books (id serial PRIMARY KEY, author text NOT NULL, price numeric(6, 2), tags text[], sold date, code char(3))",
  ],
  [
    "INSERT INTO books (author, price, tags, sold, code) VALUES ($1, $2, $3, $4, $5), ('Charles', 7, '{}', NULL, 'b') RETURNING *",
    "Ada",
    12.5,
    ["a b", null],
    "2024-05-01",
    "a",
  ],
  ["INSERT INTO books (author) VALUES ($1)", null],
  ["INSERT INTO books (id, author) VALUES (1, 'Ada')"],
  [
    `SELECT b.author, p.born, b.price * $1 AS price FROM books b JOIN (${cypher("MATCH (a) RETURN a.name, a.born", "name text, born int")}) p ON p.name = b.author ORDER BY 2`,
    2,
  ],
  [
    "SELECT count(*), sum(id), avg(price), max(sold), array_agg(id ORDER BY id), 1.5::float8, 0.1::real, '{\"a\": 1}'::jsonb FROM books",
  ],
  [
    "SELECT timestamptz '2024-05-01 13:45+02', timestamp '2024-05-01 13:45' + interval '1 day', interval '90 minutes', time '13:45', $1::uuid",
    "A0EEBC999C0B4EF8BB6D6BB9BD380A11",
  ],
  ["SELECT id FROM books WHERE id = ANY($1) AND author <> $2 ORDER BY id LIMIT $3", [1, 2, 3], "", 1],
  ["BEGIN; UPDATE books SET price = price + 1; SAVEPOINT s; DELETE FROM books"],
  ["SELECT 1 / 0"],
  ["SELECT 1"],
  ["ROLLBACK TO s; COMMIT"],
  ["DELETE FROM books WHERE id = 2; SELECT nothing"],
  ["SELECT id, price FROM books ORDER BY id"],
  ["SELECT true FROM drop_graph('people', true)"],
];

/** Gives each statement's tag, columns, types and the text of its rows, or its SQLSTATE. */
async function transcript(url) {
  const client = await connect(url);
  const answers = [];
  const types = { getTypeParser: () => (text) => text };
  for (const [text, ...values] of SCRIPT) {
    try {
      const results = [await client.query({ text, values, types, rowMode: "array" })].flat();
      const answer = results.map(({ command, rowCount, fields, rows }) => ({
        command,
        rowCount,
        // An extension's types have other numbers in each database.
        columns: fields.map(
          ({ name, dataTypeID }) => `${name} ${dataTypeID < 16384 ? dataTypeID : "agtype"}`,
        ),
        rows,
      }));
      answers.push({ text, answer });
    } catch ({ code }) {
      answers.push({ text, code });
    }
  }
  await client.end();
  return answers;
}

test("one script gives the same on Ebb and on PostgreSQL with AGE", async (t) => {
  const theirs = await transcript(await servePostgres(t));
  assert.deepEqual(
    theirs.flatMap(({ code }) => code ?? []),
    ["23502", "23505", "22012", "25P02", "42703"],
  );
  assert.deepEqual(await transcript((await listen(t)).dsn), theirs);
});
