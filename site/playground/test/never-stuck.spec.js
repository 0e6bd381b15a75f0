import { expect } from "@playwright/test";
import { test } from "./playground.js";
import { mainThreadTasks } from "./tracing.js";

const ENDLESS_WRITE = "UNWIND range(1, 1000000000000) AS i WITH i WHERE i % 100000 = 1 CREATE (:Doomed)";

test("Cancel keeps the data, and so does the worker's death", async ({ playground, page }) => {
  const { notices, cells, query } = playground;
  const count = "MATCH (n) RETURN count(n)";

  await page.route("**/*.wasm", (route) => route.fulfill({ body: "not a module" }));
  await page.reload();
  await expect(notices.getByRole("alert")).toContainText("The engine could not be loaded");
  await page.unrouteAll();

  await playground.start(`CREATE (:Kept); SET batch_rows = 7; ${ENDLESS_WRITE}`);
  await expect(query).toContainText(/Running 3 of 3… .* [\d,]+ changes/);
  await playground.press("Cancel");
  await expect(playground.results).toContainText("Cancelled");
  await playground.run(count);
  await expect(cells).toHaveText(["1"]);

  await playground.addFile("a.csv", "5");
  await playground.start(`BEGIN; CREATE (:Uncommitted); ${ENDLESS_WRITE}`);
  await expect(query).toContainText(/Running 3 of 3/);
  await page.workers()[0].evaluate(() => self.close());
  await expect(notices.getByRole("alert")).toContainText(
    "The engine stopped. The page has reopened your stored database",
  );
  await expect(playground.transaction).toHaveCount(0);
  await playground.run("LOAD CSV FROM 'file:///a.csv' AS row MATCH (n) RETURN count(n), toInteger(row[0])");
  await expect(cells).toHaveText(["1", "5"]);

  await playground.press("Dismiss");
  await page.workers()[0].evaluate(() => self.close());
  await expect(notices.getByRole("alert")).toContainText("The engine stopped");
  await playground.run("SHOW batch_rows");
  await expect(cells).toHaveText([/^"?7"?$/]);
});

test("sorting, searching and copying a million rows leave the page free @full", async ({
  playground,
  page,
  browser,
}) => {
  test.slow();
  const { results, cells } = playground;
  await playground.run("UNWIND range(1, 1000000) AS i RETURN 'n' + (i * 7919 % 1000003) AS s, i");
  const tasks = await mainThreadTasks(browser, page, async () => {
    await results.getByRole("columnheader").first().click();
    await expect(cells.first()).toHaveText("n1", { timeout: 120_000 });
    await results.getByRole("searchbox").fill("n99999");
    await expect(results).toContainText("11 matching rows");
    await results.getByRole("grid").press("ControlOrMeta+a");
    await playground.press("Copy");
    await expect(results).toContainText("Copied 2,000,002 cells");
  });
  const longest = Math.max(...tasks.map(({ cpuMs }) => cpuMs));
  console.log(`The longest of ${tasks.length} tasks took ${longest} ms of CPU.`);
  expect(longest).toBeLessThan(250);
});

test("a million-row SET never blocks the main thread for 100 ms @full", async ({
  playground,
  page,
  browser,
}) => {
  await playground.run("UNWIND range(1, 1000000) AS i CREATE (:V {k: i})");
  await playground.write("MATCH (n:V) SET n.k = n.k + 1");
  const tasks = await mainThreadTasks(browser, page, () => playground.run());
  await expect(playground.results).toContainText("1,000,000 properties set");

  const longest = (measure) => Math.max(...tasks.map((task) => task[measure]));
  console.log(
    `The longest of ${tasks.length} tasks took ${longest("cpuMs")} ms of CPU, and ${longest("wallMs")} ms.`,
  );
  // The thread's own time does not depend on what else the machine is doing.
  expect(longest("cpuMs")).toBeGreaterThan(0);
  expect(longest("cpuMs")).toBeLessThan(100);
});
