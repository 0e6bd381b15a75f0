// The clients that npm does not have. `make test-full` installs them with .ci/clients.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { listen } from "./listen.js";

const programs = process.env.EBB_CLIENTS;
const skip = !programs && "EBB_CLIENTS does not name a folder with python and psql";

function run(program, args, options) {
  const { status, stdout, stderr } = spawnSync(join(programs, program), args, {
    encoding: "utf8",
    ...options,
  });
  assert.equal(status, 0, stderr);
  return stdout;
}

for (const script of ["neo4j_driver.py", "psycopg_driver.py"]) {
  test(script, { skip }, async (t) => {
    const { bolt, dsn, password } = await listen(t);
    const env = { ...process.env, BOLT_URL: bolt, POSTGRES_URL: dsn, PASSWORD: password };
    run("python", [fileURLToPath(new URL(script, import.meta.url))], { env });
  });
}

test("psql", { skip }, async (t) => {
  const { dsn } = await listen(t);
  const env = { ...process.env, PGMAXPROTOCOLVERSION: "3.2" };
  const psql = (input) => run("psql", ["-X", "-v", "ON_ERROR_STOP=1", "-At", dsn], { input, env });
  const script = String.raw`
CREATE TABLE books (id integer PRIMARY KEY, title text NOT NULL DEFAULT '');
COPY books FROM stdin;
1	Emma
\.
\copy books TO stdout WITH (FORMAT csv, HEADER)
SELECT title FROM books \gset
CREATE (b:Book {title: :'title'}) RETURN b.title;
`;
  assert.equal(psql(script), 'CREATE TABLE\nCOPY 1\nid,title\n1,Emma\n"Emma"\n');
  assert.match(psql("\\dt"), /^public\|books\|table\|\w+\n$/);
  const described = psql("\\pset tuples_only off\n\\d books");
  assert.match(described, /^id\|integer\|\|not null\|\ntitle\|text\|\|not null\|''(::text)?$/m);
  assert.match(described, /"books_pkey" PRIMARY KEY, btree \(id\)/);
});

test("psql loads a dump, and describes it", { skip }, async (t) => {
  const { dsn } = await listen(t);
  const psql = (...args) => run("psql", ["-X", "-q", "-v", "ON_ERROR_STOP=1", "-A", ...args, dsn]);
  psql("-f", fileURLToPath(new URL("../sql/testdata/shop.dump.sql", import.meta.url)));
  for (const [command, line] of [
    ["\\d", "public|countdown|sequence|owner"],
    ["\\d+ customer", "name|text||not null||extended|||It's unique"],
    [
      "\\d customer",
      'CONSTRAINT "Order_customer_fkey" FOREIGN KEY (customer) REFERENCES customer(id) ON DELETE CASCADE',
    ],
    ["\\d customer_id_seq", "Owned by: public.customer.id"],
    ["\\di", "public|by_invoice|index|owner|Order"],
    ["\\dv", "public|spending|view|owner"],
    ["\\dn", "public|owner"],
    ["\\l", "ebb|owner|UTF8|"],
    ["\\du", "owner|Superuser"],
  ]) {
    const shown = psql("-c", command);
    assert.ok(shown.includes(line), shown);
  }
});
