import { expect } from "@playwright/test";
import { MemoryPane, sizesIn, sum } from "./memory-pane.js";
import { test } from "./playground.js";

const UPDATE = "MATCH (n:V)\nSET n.k = n.k + 1";
const TOTAL = "MATCH (n:V) RETURN sum(n.k)";

test.use({ viewport: { width: 1400, height: 900 } });

/** The debugger, as a visitor works it. */
class Debugger extends MemoryPane {
  constructor(playground) {
    super(playground);
    const { page, editor } = playground;
    this.playground = playground;
    this.strip = page.getByRole("region", { name: "Paused statement" });
    this.narration = page.locator(".narration");
    this.plan = page.getByRole("table", { name: "Plan" });
    this.tree = page.getByRole("table", { name: "Contexts" });
    this.playhead = this.root.getByRole("slider", { name: "Recorded moment" });
    this.atWork = editor.locator(".cm-at-work");
    this.chosenText = editor.locator(".cm-chosen");
  }

  async step(told) {
    await this.playground.press("Step");
    await expect(this.narration).toContainText(told);
  }

  /** Sends the page's own worker the request of `db.inspect()`. The page must be idle, or paused. */
  inspect() {
    return this.page.evaluate(async () => {
      const [worker] = window.workers;
      const { onmessage } = worker;
      const { data } = await new Promise((resolve) => {
        worker.onmessage = resolve;
        worker.postMessage({ kind: "run", request: { op: "inspect" } });
      });
      worker.onmessage = onmessage;
      return data.result.reply.inspection;
    });
  }

  /** Every size that the tree, the chart's legend and the map's key show. */
  async shown() {
    const rows = await this.tree
      .locator("[data-context]")
      .evaluateAll((rows) =>
        rows.map((row) => [
          row.dataset.context,
          [...row.querySelectorAll("data")].map(({ value }) => +value),
        ]),
      );
    const families = {};
    for (const family of ["graph", "undo", "statement", "scratch"]) {
      const mapped = sum(await sizesIn(this.root.locator(`[data-kind="${family}"]`)));
      families[family] = [await this.figure(family), mapped];
    }
    return { tree: Object.fromEntries(rows), families };
  }
}

/** What `shown` should give for an inspection. */
function expected({ contexts }) {
  const below = (index) =>
    contexts.flatMap(({ parent }, child) => (parent === index ? below(child) : [])).concat(contexts[index]);
  const tree = {};
  const families = { graph: [0, 0], undo: [0, 0], statement: [0, 0], scratch: [0, 0] };
  for (const [index, { id, parent, family, total_bytes }] of contexts.entries()) {
    const [total, used] = ["total_bytes", "used_bytes"].map((key) =>
      sum(below(index).map((context) => context[key])),
    );
    if (parent === 0 || (parent > 0 && total > 0)) tree[id] = [used, total - used];
    if (families[family]) families[family] = families[family].map((bytes) => bytes + total_bytes);
  }
  return { tree, families };
}

test("stepping and scrubbing show the bytes of db.inspect()", async ({ playground, page }) => {
  const pane = new Debugger(playground);
  await page.addInitScript(() => {
    window.workers = [];
    window.Worker = class extends Worker {
      constructor(...args) {
        super(...args);
        window.workers.push(this);
      }
    };
  });
  await page.reload();
  await playground.run("UNWIND range(1, 30) AS i CREATE (:V {k: 0})");
  await playground.write(UPDATE);

  const steps = [
    [/Scan handed on 4 rows.*MATCH scratch grew/, "MATCH (n:V)"],
    [/Set handed on 4 rows.*SET scratch.*was reset.*undo grew/, "SET n.k = n.k + 1"],
    [/Scan handed on 16 rows.*MATCH scratch was reset/, "MATCH (n:V)"],
    [/Set handed on 16 rows/, "SET n.k = n.k + 1"],
    [/Scan handed on 10 rows/, "MATCH (n:V)"],
    [/Set handed on 10 rows/, "SET n.k = n.k + 1"],
  ];
  const inspections = [];
  for (const [told, clause] of steps) {
    await pane.step(told);
    await expect(pane.atWork).toHaveText(clause);
    inspections.push(await pane.inspect());
    await expect.poll(() => pane.shown()).toEqual(expected(inspections.at(-1)));
  }
  await expect(pane.tree.getByRole("row").filter({ hasText: "reset" })).toHaveText([/^SET/]);
  const changed = inspections.at(-1).contexts.filter(({ name }) => name === "SET");
  expect(await pane.figure("lit")).toBeGreaterThanOrEqual(changed[0].total_bytes);
  expect(await pane.figure("lit")).toBeLessThan(await pane.figure("working"));
  await playground.checkAccess();

  await pane.step("commits next");
  await playground.press("Step");
  await playground.finished();
  await expect(pane.strip).toHaveCount(0);

  for (const index of [4, 0, 3, 1, 5, 2]) {
    await pane.playhead.fill(String(index));
    await expect(pane.narration).toContainText(steps[index][0]);
    await expect(pane.atWork).toHaveText(steps[index][1]);
    await expect.poll(() => pane.shown()).toEqual(expected(inspections[index]));
  }
  await pane.playhead.press("End");
  await expect.poll(() => pane.shown()).toEqual(expected(await pane.inspect()));

  await test.step("at batch_rows = 1 a step is one row", async () => {
    await playground.write(`SET batch_rows = 1; ${UPDATE}`);
    for (const row of [1, 2]) {
      await pane.step("Scan handed on 1 row.");
      await pane.step("Set handed on 1 row.");
      await expect(playground.query).toContainText(new RegExp(`Paused in 2 of 2 at .* ${row} change`));
    }
    await playground.press("Continue");
    await playground.finished();
    await playground.run(TOTAL);
    await expect(playground.cells).toHaveText(["60"]);
  });
});

test("a pause refuses other work in words, and loses nothing however it ends @full", async ({
  playground,
  page,
}) => {
  const pane = new Debugger(playground);
  const { notices, cells } = playground;
  const endless = "MATCH (n:V) UNWIND range(1, 1000000000000) AS i SET n.k = i";
  const pauseEndless = async () => {
    await playground.start(`CREATE (:V {k: 1}); ${endless}`);
    await expect(playground.query).toContainText(/Running 2 of 2/);
    await playground.press("Pause");
    await expect(pane.strip).toBeVisible();
  };

  await pauseEndless();
  await playground.press("Download");
  await expect(notices.getByRole("alert")).toContainText(
    "A paused statement has the database; continue or cancel it first",
  );
  await pane.set("work_mem", "1MB");
  await expect(pane.root.getByRole("alert")).toContainText("A paused statement");
  await playground.press("Continue");
  await expect(playground.query).toContainText(/Running 2 of 2/);
  await playground.press("Pause");
  await expect(pane.strip).toBeVisible();
  await playground.press("Cancel");
  await expect(playground.results).toContainText("Cancelled");
  await expect(pane.working.getByRole("listitem").last()).toContainText("rollback");

  await pauseEndless();
  await page.workers()[0].evaluate(() => self.close());
  await expect(notices.getByRole("alert")).toContainText("The page has reopened your stored database");

  await playground.write(UPDATE);
  for (const told of ["Scan handed on", "Set handed on", "commits next"]) await pane.step(told);
  await playground.write(TOTAL);
  await expect(pane.atWork).toHaveCount(0);
  expect(await playground.warnsOfLeaving()).toBe(true);
  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await expect(playground.editor).toHaveText(TOTAL);
  await playground.run();
  await expect(cells).toHaveText(["2"]);
  await expect(notices).toBeEmpty();
});

test("one selection shows in the text, the plan, the tree, the chart and the map @full", async ({
  playground,
  page,
}) => {
  const pane = new Debugger(playground);
  const { root, working, plan, tree } = pane;
  const chosenIn = (table) => table.locator('[data-chosen="true"] [aria-pressed]');
  const ordering = "WITH n ORDER BY -n.k";
  await page.emulateMedia({ colorScheme: "dark" });
  await playground.run(`UNWIND range(1, 40000) AS i CREATE (:V {k: i, s: 'é'}); ${UPDATE};
MATCH (n:V {s: 'é'}) ${ordering} RETURN count(n.k)`);
  await expect(root.locator(".verdict")).toHaveText(
    /^At the peak, the statement’s buffers took the most, .* mostly for Sort, and would spill past work_mem, 4 MiB\.$/,
  );
  await expect(working.getByRole("listitem")).toHaveText(["commit", "commit frees undo"]);
  await playground.press("Operators");

  const expectEverywhere = async ({ text, operators, contexts }) => {
    await expect(pane.chosenText).toHaveText(text);
    await expect(chosenIn(plan)).toHaveText(operators);
    await expect(chosenIn(tree)).toHaveText(contexts);
    // The figures of a sort count the tuples below it.
    const held = sum(await sizesIn(tree.locator('[data-chosen="true"]').filter({ hasNotText: "tuples" })));
    expect([await pane.figure("chosen"), await pane.figure("lit")]).toEqual([held, held]);
  };
  await plan.getByRole("button", { name: /^Sort/ }).click();
  await expectEverywhere({ text: ordering, operators: [/^Sort/], contexts: ["WITH", "sort", "tuples"] });
  await playground.checkAccess();

  await playground.editor.getByText("SET", { exact: true }).click();
  await expectEverywhere({ text: "SET n.k = n.k + 1", operators: [/^Set/], contexts: ["SET", "undo"] });

  await tree.getByRole("button", { name: "MATCH", exact: true }).click();
  await expectEverywhere({ text: "MATCH (n:V)", operators: [/^Scan/], contexts: ["MATCH"] });

  await root.locator('[data-figure="undo"]').click();
  await expectEverywhere({ text: "SET n.k = n.k + 1", operators: [/^Set/], contexts: ["undo"] });

  await playground.press("Let go of undo");
  await expect(chosenIn(tree)).toHaveCount(0);
  const map = root.getByRole("slider", { name: "Block of linear memory" });
  await map.press("Home");
  await map.evaluate(async (map) => {
    while (!map.ariaValueText.endsWith("› SET") && map.ariaValueNow !== map.ariaValueMax) {
      map.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
      await new Promise((resolve) => setTimeout(resolve));
    }
  });
  await map.press("Space");
  await map.blur();
  await expectEverywhere({ text: "SET n.k = n.k + 1", operators: [/^Set/], contexts: ["SET"] });

  await test.step("a series fills the chart, and stays chosen for the next run", async () => {
    await root.locator('[data-figure="scratch"]').click();
    await playground.run(UPDATE);
    await expect.poll(() => pane.drawnHeight(working, "scratch", 0.9)).toBeGreaterThan(0.8);
    await playground.press("Let go of scratch");
    await expect.poll(() => pane.drawnHeight(working, "scratch", 0.9)).toBeLessThan(0.3);
  });

  await test.step("a click on the chart stays at its moment, and EXPLAIN's plan selects too", async () => {
    await pane.show("Rows");
    await working.getByRole("slider").click({ position: { x: 60, y: 40 } });
    await page.mouse.move(0, 0);
    const [used, free] = await sizesIn(tree.getByRole("row").filter({ hasText: "undo" }));
    expect(used + free).toBe(await pane.figure("undo"));
    await pane.show("Peak");
    await expect.poll(() => pane.figure("undo")).toBeGreaterThan(used + free);

    await playground.run(`EXPLAIN ANALYZE MATCH (n:V) ${ordering} RETURN count(n.k)`);
    await playground.results.getByRole("button", { name: /^Sort/ }).click();
    await expect(pane.chosenText).toHaveText(ordering);
  });

  await test.step("nothing overflows a phone, and a run need not be recorded", async () => {
    await page.setViewportSize({ width: 340, height: 700 });
    await playground.press("Operators");
    await expect(tree).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
    await pane.show("Settings");
    await root.getByRole("checkbox", { name: "Record each run" }).uncheck();
    await playground.run(UPDATE);
    await pane.show("Map");
    expect(await pane.figure("undo")).toBeGreaterThan(40000 * 12);
    await expect(pane.playhead).toHaveCount(0);
    await expect(plan).toHaveCount(0);
  });
});

test("one click plays AGE's bug beside its fix, in scratch databases @full", async ({ playground, page }) => {
  const { dialog } = playground;
  const [bug, fix] = ["The bug", "The fix"].map((name) => dialog.getByRole("region", { name }));
  await playground.finished();
  await page.getByRole("button", { name: "Watch a memory bug" }).click();

  const updated = () => dialog.locator('[data-figure="updated"]').allTextContents();
  await expect.poll(async () => (await updated()).join()).toMatch(/^(\d\d?,\d{3} vertices updated),\1$/);
  await expect(dialog.getByRole("status")).toContainText("The bug took", { timeout: 60_000 });
  expect(await updated()).toEqual(Array(2).fill("100,000 vertices updated"));
  const [[kept], [reset]] = [await sizesIn(bug), await sizesIn(fix)];
  expect(kept / reset).toBeGreaterThan(20);
  await expect(dialog.getByRole("status")).toContainText(`${Math.round(kept / reset)} times the scratch`);

  const { drawnHeight } = MemoryPane.prototype;
  expect((await drawnHeight(bug, "scratch", 0.9)) - (await drawnHeight(bug, "scratch", 0.1))).toBeGreaterThan(
    0.6,
  );
  expect(await drawnHeight(fix, "scratch", 0.9)).toBeLessThan(0.1);
  await dialog.getByRole("tab", { name: "Own scales" }).click();
  await expect.poll(() => drawnHeight(fix, "scratch", 0.1)).toBeGreaterThan(0.8);
  await playground.checkAccess();

  await playground.press("Play again");
  await expect.poll(() => page.workers().length).toBe(3);
  await playground.press("Close");
  await expect.poll(() => page.workers().length, "both engines are given back").toBe(1);
  await playground.run("MATCH (n) RETURN count(n)");
  await expect(playground.cells).toHaveText(["0"]);
});
