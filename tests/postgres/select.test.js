// Generated queries must give the same answers on Ebb and on PostgreSQL.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { AnalyticGenerator } from "./analytic-queries.js";
import { chooser, openEbb, openPostgres, size, unordered } from "./databases.js";
import { Generator } from "./generator.js";

const [ebb, postgres] = [openEbb(), await openPostgres()];
after(() => Promise.all([ebb.close(), postgres.close()]));

const firstSeed = Number(process.env.EBB_TEST_SEED ?? 1);

/** Makes a generator's tables, and compares the answers to some of its queries, which `next` gives as [query, isOrdered]. */
async function compare(generator, setting, count, next) {
  await ebb.run("RESET ALL");
  await ebb.run(setting);
  for (const statement of generator.tables()) {
    assert.equal((await ebb.run(statement)).error, undefined, statement);
    assert.equal((await postgres.run(statement)).error, undefined, statement);
  }
  let withRows = 0;
  for (let n = 0; n < count; n++) {
    const [query, isOrdered] = next();
    const [got, want] = await Promise.all([ebb.run(query), postgres.run(query)]);
    // PostgreSQL refuses a FULL JOIN once it has folded its condition to one that it cannot hash.
    if (want.error?.startsWith("FULL JOIN is only supported")) continue;
    assert.equal(want.error, undefined, query);
    const form = isOrdered ? (answer) => answer : unordered;
    assert.deepEqual({ query, ...form(got) }, { query, ...form(want) });
    withRows += Math.min(want.rows.length, 1);
  }
  assert.ok(withRows > count / 2, `only ${withRows} queries gave rows`);
}

function anyStatement(generator) {
  const isOrdered = generator.oneIn(2);
  return [generator.statement(isOrdered), isOrdered];
}

const settings = ["RESET ALL", "SET batch_rows = 3", "SET buffer_clauses = always"];
for (let seed = firstSeed; seed < firstSeed + size(6, 60); seed++) {
  test(`generated SELECTs, seed ${seed}`, () => {
    const generator = new Generator(chooser(seed));
    return compare(generator, settings[seed % settings.length], 100, () => anyStatement(generator));
  });
}

const analyticSettings = ["RESET ALL", "SET work_mem = '64kB'", "SET batch_rows = 3"];
for (let seed = firstSeed; seed < firstSeed + size(3, 18); seed++) {
  const setting = analyticSettings[seed % analyticSettings.length];
  test(`generated views and common tables, seed ${seed}`, () => {
    const generator = new AnalyticGenerator(chooser(seed));
    return compare(generator, setting, 40, () => anyStatement(generator));
  });
  test(`generated windows, seed ${seed}`, () => {
    const generator = new AnalyticGenerator(chooser(seed));
    return compare(generator, setting, 40, () => [generator.windows(), false]);
  });
}
