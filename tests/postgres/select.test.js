// Generated queries must give the same answers on Ebb and on PostgreSQL.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { chooser, openEbb, openPostgres, size, unordered } from "./databases.js";
import { Generator } from "./generator.js";

const [ebb, postgres] = [openEbb(), await openPostgres()];
after(() => Promise.all([ebb.close(), postgres.close()]));

const firstSeed = Number(process.env.EBB_TEST_SEED ?? 1);
const queriesForEachSeed = 100;
const settings = ["RESET ALL", "SET batch_rows = 3", "SET buffer_clauses = always"];

for (let seed = firstSeed; seed < firstSeed + size(6, 60); seed++) {
  test(`generated SELECTs, seed ${seed}`, async () => {
    const generator = new Generator(chooser(seed));
    await ebb.run(settings[seed % settings.length]);
    for (const statement of generator.tables()) {
      assert.equal((await ebb.run(statement)).error, undefined, statement);
      await postgres.run(statement);
    }
    let withRows = 0;
    for (let n = 0; n < queriesForEachSeed; n++) {
      const isOrdered = generator.oneIn(2);
      const query = generator.statement(isOrdered);
      const [got, want] = await Promise.all([ebb.run(query), postgres.run(query)]);
      // PostgreSQL refuses a FULL JOIN once it has folded its condition to one that it cannot hash.
      if (want.error?.startsWith("FULL JOIN is only supported")) continue;
      assert.equal(want.error, undefined, query);
      const form = isOrdered ? (answer) => answer : unordered;
      assert.deepEqual({ query, ...form(got) }, { query, ...form(want) });
      withRows += Math.min(want.rows.length, 1);
    }
    assert.ok(withRows > queriesForEachSeed / 2, `only ${withRows} queries gave rows`);
  });
}
