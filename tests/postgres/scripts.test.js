// Runs each script of testdata on Ebb and on PostgreSQL, a line at a time. They must give
// the same column names and rows, or both fail, and Ebb's message must start as PostgreSQL's does.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { openEbb, openPostgres, unordered } from "./databases.js";

const folder = new URL("testdata/", import.meta.url);
const postgres = await openPostgres();
after(() => postgres.close());

function agree(statement, got, want) {
  if (got.error || want.error) {
    const anyWording = statement.endsWith("-- in other words");
    return Boolean(got.error && want.error) && (anyWording || got.error.startsWith(want.error));
  }
  return /order by[^)]*$/i.test(statement)
    ? isDeepStrictEqual(got, want)
    : isDeepStrictEqual(unordered(got), unordered(want));
}

/** These run on a second database too, which spills all that it can. */
const alsoSpilled = ["recursion.sql", "views.sql", "windows.sql", "with.sql"];

for (const name of readdirSync(folder).filter((name) => name.endsWith(".sql"))) {
  test(name, async (t) => {
    const ebbs = { Ebb: openEbb() };
    t.after(() => Object.values(ebbs).map((ebb) => ebb.close()));
    if (alsoSpilled.includes(name)) {
      ebbs["Ebb, spilling"] = openEbb();
      await ebbs["Ebb, spilling"].run("SET work_mem = '64kB'");
    }
    await postgres.run("DROP SCHEMA public CASCADE");
    await postgres.run("CREATE SCHEMA public");
    await postgres.run("GRANT USAGE ON SCHEMA public TO PUBLIC");
    const differences = [];
    for (const statement of readFileSync(new URL(name, folder), "utf8").split("\n")) {
      if (statement === "" || statement.startsWith("--")) continue;
      const want = await postgres.run(statement);
      for (const [label, ebb] of Object.entries(ebbs)) {
        const got = await ebb.run(statement);
        if (agree(statement, got, want)) continue;
        differences.push(
          `${statement}\n  ${label}: ${JSON.stringify(got)}\n  PostgreSQL: ${JSON.stringify(want)}`,
        );
      }
    }
    assert.ok(differences.length === 0, differences.join("\n"));
  });
}
