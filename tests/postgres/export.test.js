// Runs the script of `ebb export --format age` on PostgreSQL with AGE, and compares the two graphs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { PGlite } from "@electric-sql/pglite";
import { age } from "@electric-sql/pglite-age";

const inRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "ebb-export-"));
const postgres = await PGlite.create({ extensions: { age } });
after(async () => {
  await postgres.close();
  rmSync(folder, { recursive: true });
});

const ebb = (file, ...args) =>
  execFileSync(inRoot("bin/ebb"), [...args, "--db", join(folder, file)], {
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 1 << 28,
  });

const askEbb = (file, query) => ebb(file, "run", "--format", "agtype", "-c", query).split("\n").slice(0, -1);

async function askAge(graph, query, width) {
  const columns = Array.from({ length: width }, (_, i) => `c${i} ag_catalog.agtype`);
  const [, { rows }] = await postgres.exec(
    `SET search_path = ag_catalog; SELECT * FROM cypher('${graph}', $q$ ${query} $q$) AS (${columns})`,
  );
  return rows.map((row) => Object.values(row).join("\t"));
}

/** Compares every vertex and edge, by AGE's own text for their properties. */
async function assertSameGraph(file, graph, asInAge = (line) => line) {
  for (const [query, width] of [
    ["MATCH (n) RETURN label(n), properties(n)", 2],
    ["MATCH (a)-[r]->(b) RETURN label(a), a.id, type(r), properties(r), label(b), b.id", 6],
  ]) {
    const expected = askEbb(file, query).map(asInAge).sort();
    assert.ok(expected.length > 0);
    assert.deepEqual((await askAge(graph, query, width)).sort(), expected);
  }
}

test("every type of value and awkward text arrives, mapped as the script says", async () => {
  const rules = `CREATE INDEX FOR (t:Text) ON (t.text, t.\`it's\`);
    CREATE CONSTRAINT FOR (t:Text) REQUIRE t.id IS UNIQUE; CREATE CONSTRAINT FOR (t:Text) REQUIRE t.id IS NOT NULL;
    CREATE GENERATED twice FOR (t:Text) ON (t.twice) AS (2 * t.id) VIRTUAL`;
  ebb("awkward.ebb", "run", inRoot("tests/transfer/testdata/awkward.cypher"), "-c", rules);
  const script = ebb("awkward.ebb", "export", "--format", "age");
  for (const note of [/one label.*"_labels_"/, /no dates/, /U\+0000/, /"KNOWS".*KNOWS_2/, /"twice"/]) {
    assert.match(script.slice(0, script.indexOf("BEGIN")), note);
  }
  await postgres.exec(script);

  ebb("awkward.ebb", "run", "-c", "MATCH (n) WHERE size(labels(n)) > 1 SET n._labels_ = labels(n)");
  const renamed = new Map(
    [
      ...script.matchAll(/^-- AGE cannot give the name (".*") to this (\w+) label: it is called (.*)\.$/gm),
    ].map(([, name, kind, table]) => [kind + name, `"${table}"`]),
  );
  const asInAge = (line) => {
    const cells = line.split("\t");
    return cells
      .map((cell, i) => renamed.get((i === 2 ? "edge" : "vertex") + cell) ?? cell)
      .join("\t")
      .replaceAll(/"::\w+/g, '"')
      .replaceAll("\\u0000", "\uFFFD");
  };
  await assertSameGraph("awkward.ebb", "main", asInAge);

  // AGE carries on from there, under the same constraints.
  const add = (properties) => askAge("main", `CREATE (t:Text ${properties})-[:KNOWS_2]->() RETURN 1`, 1);
  await add("{id: 999}");
  assert.deepEqual(await askAge("main", "MATCH (n) RETURN count(DISTINCT id(n)) - count(n)", 1), ["0"]);
  await assert.rejects(add("{id: 100}"), /unique constraint/);
  await assert.rejects(postgres.exec(`INSERT INTO main."Text" DEFAULT VALUES`), /check constraint/);
});

test("tables arrive with their rows, counters, constraints and grants", async () => {
  await postgres.exec("SET client_min_messages = warning; SELECT ag_catalog.drop_graph('main', true)");
  ebb("tables.ebb", "run", inRoot("tests/transfer/testdata/tables.sql"));
  await postgres.exec(ebb("tables.ebb", "export", "--format", "age"));
  await postgres.exec("SET search_path = public, ag_catalog; SET timezone = 'UTC'");
  const ask = async (query) => (await postgres.query(query, [], { rowMode: "array" })).rows;

  const odd = `"it's ""odd"""`;
  const kinds = "b s big exact money r f c v u d t ts tz i j ints texts days";
  for (const [table, columns] of [
    [odd, 'id up "na;me" n twice'],
    ["link", "id a b"],
    ["kinds", kinds],
    ["made", "one"],
  ]) {
    const query = `SELECT ${columns.split(" ").map((column) => `${column}::text`)} FROM ${table}`;
    const expected = askEbb("tables.ebb", query).map((line) =>
      line.split("\t").map((cell) => JSON.parse(cell)),
    );
    assert.deepEqual((await ask(query)).sort(), expected.sort());
  }
  assert.deepEqual(await ask(`INSERT INTO ${odd} ("na;me") VALUES ('new') RETURNING id`), [[30]]);
  await assert.rejects(ask("INSERT INTO link (a) VALUES (99)"), /foreign key/);
  const may = (privilege) => `has_table_privilege('o''"dd', 'link', '${privilege}')`;
  assert.deepEqual(await ask(`SELECT ${may("INSERT")}, ${may("DELETE")}`), [[true, false]]);

  await assertSameGraph("tables.ebb", "main");
  assert.deepEqual(await askAge("other", "MATCH (a)-->(b) RETURN a.id, b.id", 2), ["3\t4"]);
  assert.deepEqual(await askAge("linked", "MATCH (a {id: 10})-->(b) RETURN a.more, b.id", 2), ["2\t15"]);
});

test("the script runs for a user who is no superuser, and its indexes serve patterns", async () => {
  const people = "UNWIND range(1, 3000) AS i CREATE (:P {name: 'p' + toString(i)})";
  ebb(
    "plain.ebb",
    "run",
    "-c",
    `CREATE GRAPH folk; USE folk; ${people}; CREATE (); CREATE INDEX FOR (p:P) ON (p.name)`,
  );
  await postgres.exec(`CREATE ROLE plain; GRANT USAGE ON SCHEMA ag_catalog TO plain;
    GRANT CREATE ON DATABASE postgres TO plain; SET ROLE plain`);
  await postgres.exec(ebb("plain.ebb", "export", "--format", "age", "--graph", "folk"));
  await postgres.exec('ANALYZE folk."P"');
  for (const match of ["MATCH (a:P {name: 'p5'})", "MATCH (a:P) WHERE a.name = 'p5'"]) {
    assert.match((await askAge("folk", `EXPLAIN ${match} RETURN a`, 1)).join(), /Index Scan/);
    assert.deepEqual(await askAge("folk", `${match} RETURN count(a)`, 1), ["1"]);
  }
  await postgres.exec("RESET ROLE");
});

const airRoutes = inRoot("../shared/data/air-routes");

test("the air routes arrive whole", { skip: !existsSync(airRoutes) }, async () => {
  await postgres.exec("SET client_min_messages = warning; SELECT ag_catalog.drop_graph('main', true)");
  ebb("air.ebb", "import", "--nodes", join(airRoutes, "nodes.csv"), "--edges", join(airRoutes, "edges.csv"));
  await postgres.exec(ebb("air.ebb", "export", "--format", "age"));
  await assertSameGraph("air.ebb", "main");
});
