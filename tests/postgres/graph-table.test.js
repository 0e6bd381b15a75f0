// GRAPH_TABLE on Ebb must give what the same pattern, written as joins, gives on PostgreSQL.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { chooser, openEbb, openPostgres, size, unordered } from "./databases.js";
import { GraphQueries, graph, joinViews, tables } from "./graph-queries.js";

const [ebb, postgres] = [openEbb(), await openPostgres()];
after(() => Promise.all([ebb.close(), postgres.close()]));

const firstSeed = Number(process.env.EBB_TEST_SEED ?? 1);
const queriesForEachSeed = 60;
const settings = ["RESET ALL", "SET batch_rows = 3", "SET work_mem = '64kB'"];

async function succeed(databases, statements) {
  for (const statement of statements) {
    for (const database of databases)
      assert.equal((await database.run(statement)).error, undefined, statement);
  }
}

const both = (statements) => succeed([ebb, postgres], statements);
await both(tables);
await succeed([ebb], [graph]);
await succeed([postgres], [...joinViews, "SET join_collapse_limit = 1", "SET from_collapse_limit = 1"]);

for (let seed = firstSeed; seed < firstSeed + size(3, 25); seed++) {
  test(`generated GRAPH_TABLE queries, seed ${seed}`, async () => {
    const random = chooser(seed);
    const generator = new GraphQueries(random);
    await succeed([ebb], [settings[seed % settings.length]]);
    await both(["TRUNCATE person, firm, city, knows, works, sits, sends", ...generator.rows()]);
    let withRows = 0;
    for (let n = 0; n < queriesForEachSeed; n++) {
      // The graph must follow writes that are committed, still open, and rolled back.
      const ending = random.pick(["COMMIT", "ROLLBACK"]);
      await both(["BEGIN", ...generator.writes()]);
      const { graphTable, joins } = generator.query();
      const [got, want] = await Promise.all([ebb.run(graphTable), postgres.run(joins)]);
      await both([ending]);
      assert.equal(want.error, undefined, joins);
      assert.deepEqual({ graphTable, ...unordered(got) }, { graphTable, ...unordered(want) });
      withRows += Math.min(want.rows.length, 1);
    }
    assert.ok(withRows > queriesForEachSeed / 3, `only ${withRows} queries gave rows`);
  });
}

test("edges find their vertices by the length of an interval", async () => {
  await both([
    "CREATE TABLE span (id integer, length interval PRIMARY KEY, parts interval[])",
    "CREATE TABLE step (id integer PRIMARY KEY, a interval, b interval[])",
    `INSERT INTO span VALUES (1, '1 day', ARRAY[interval '1 mon']), (2, '1 mon', ARRAY[interval '24 hours', NULL]),
      (3, '-1.5 seconds', ARRAY[interval '720 hours'])`,
    `INSERT INTO step VALUES (1, '24 hours', ARRAY[interval '1 day', NULL]), (2, '29 days 24:00', ARRAY[interval '30 days']),
      (3, '1 day -24:00:01.5', ARRAY[interval '1 mon']), (4, '48 hours', ARRAY[interval '1 mon'])`,
  ]);
  await succeed(
    [ebb],
    [
      `CREATE PROPERTY GRAPH spans VERTEX TABLES (span) EDGE TABLES (
        step SOURCE KEY (a) REFERENCES span (length) DESTINATION KEY (b) REFERENCES span (parts))`,
    ],
  );
  for (const [write, rows] of [
    ["SELECT 1", 5],
    ["INSERT INTO span VALUES (4, '2 days', NULL)", 7],
    ["UPDATE span SET length = '30 days' WHERE id = 2", 7],
  ]) {
    await both([write]);
    const got = await ebb.run(
      "SELECT * FROM GRAPH_TABLE (spans MATCH (x)-[e]->(y) COLUMNS (x.id AS x, e.id AS e, y.id AS y))",
    );
    const want = await postgres.run(
      "SELECT x.id AS x, e.id AS e, y.id AS y FROM step e JOIN span x ON x.length = e.a JOIN span y ON y.parts = e.b",
    );
    assert.equal(want.rows.length, rows);
    assert.deepEqual(unordered(got), unordered(want));
  }
});
