import { existsSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { Drawing } from "./drawing.js";
import { test } from "./playground.js";
import { mainThreadTasks } from "./tracing.js";

const FULL = process.env.EBB_TEST_FULL === "1";
const AIR_ROUTES = new URL("../../../../shared/data/air-routes/", import.meta.url);

/** Air-routes where it lies beside the checkout, and otherwise a graph of its form, with hubs in six regions. */
function airports() {
  if (existsSync(AIR_ROUTES)) {
    const files = Object.fromEntries(
      ["nodes.csv", "edges.csv"].map((name) => [name, readFileSync(new URL(name, AIR_ROUTES))]),
    );
    return { files, counts: "3,749 vertices and 57,645 edges", hub: "IST" };
  }
  const count = FULL ? 3750 : 750;
  const ids = Array.from({ length: count }, (_, id) => id);
  const nodes = ids.map((id) => `${id},airport,A${id},${(id * 37) % 61},${(id % 6) * 30 + id / 200}`);
  const edges = ids.flatMap((id) =>
    Array.from(
      { length: 15 },
      (_, n) => `${id},${n === 0 ? 0 : (id % 6) + 6 * ((Math.floor(id / 6) * n) % (8 * n))},route`,
    ),
  );
  const files = {
    "nodes.csv": ["~id,~label,code:string,lat:double,lon:double", ...nodes].join("\n"),
    "edges.csv": ["~from,~to,~label", ...edges].join("\n"),
  };
  return {
    files,
    counts: `${count.toLocaleString("en")} vertices and ${edges.length.toLocaleString("en")} edges`,
    hub: "A0",
  };
}

test("three actions draw all the airports by community and PageRank, and no task takes 100 ms", async ({
  playground,
  page,
  browser,
}) => {
  const { files, counts, hub } = airports();
  const drawing = new Drawing(playground);
  await playground.choose("Import data", files);
  await expect(playground.dialog).toContainText(`This will import ${counts}`);
  await playground.press("Import");
  await expect(playground.notices).toContainText(`Imported ${counts}`);
  await playground.finished();

  const tasks = await mainThreadTasks(browser, page, async () => {
    await playground.press("Draw all");
    await playground.press("Analyse");
    await playground.press("Find communities and hubs");
    await expect(drawing.legend).toContainText(/^Leiden.*PageRank/);
    await drawing.middleOf(hub);
  });
  await expect(drawing.status).toContainText(`${counts}.`);
  const discs = await drawing.discs();
  expect(discs[hub].r).toBe(Math.max(...Object.values(discs).map(({ r }) => r)));
  const communities = (await drawing.legendColours()).slice(0, 5);
  expect(new Set(communities).size).toBe(5);
  expect(await drawing.coloursIn(await drawing.stage.boundingBox())).toEqual(
    expect.arrayContaining(communities),
  );

  const longest = Math.max(...tasks.map(({ cpuMs }) => cpuMs));
  console.log(`With ${counts}, the longest of ${tasks.length} tasks took ${longest} ms of CPU.`);
  expect(longest).toBeGreaterThan(0);
  expect(longest).toBeLessThan(100);
});

test("20,000 vertices and 100,000 edges are drawn, and a larger result says that it is cut @full", async ({
  playground,
  page,
  browser,
}) => {
  test.slow();
  const drawing = new Drawing(playground);
  await playground.run(`UNWIND range(0, 19999) AS i CREATE (:V {id: i});
    CREATE INDEX FOR (v:V) ON (v.id);
    MATCH (a:V) UNWIND [1, 2, 100, 101, 200] AS step MATCH (b:V {id: (a.id + step) % 20000}) CREATE (a)-[:R]->(b)`);
  const tasks = await mainThreadTasks(browser, page, async () => {
    await playground.press("Draw all");
    await expect(drawing.status).toHaveText(/^20,000 vertices and 100,000 edges\. Double/, {
      timeout: 200_000,
    });
    await drawing.middleOf(drawing.vertices.first());
  });
  console.log(
    `With 20,000 vertices, the longest of ${tasks.length} tasks took ${Math.max(...tasks.map(({ cpuMs }) => cpuMs))} ms of CPU.`,
  );
  await drawing.find("12345");
  await expect(playground.results.getByRole("region", { name: "12345" })).toContainText("10 edges drawn");

  await playground.run("CREATE (:V {id: 20000}); MATCH (n) RETURN n");
  await expect(drawing.status).toHaveText(/^20,000 vertices and 0 edges\. The result has more/, {
    timeout: 200_000,
  });
  await expect(page.getByRole("button", { name: "Draw part" })).toBeVisible();
});
