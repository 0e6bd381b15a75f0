import { expect } from "@playwright/test";
import { MemoryPane, sizesIn, sum } from "./memory-pane.js";
import { test } from "./playground.js";

const UPDATE = "MATCH (n:V) SET n.k = n.k + 1";

test("the charts draw live, mark spills and limits, and compare a pinned run", async ({ playground }) => {
  const pane = new MemoryPane(playground);
  const { root, working, whole } = pane;

  await test.step("they grow while a statement runs, and so does the map", async () => {
    await playground.start("UNWIND range(1, 1000000000000) AS i WITH i WHERE i % 500 = 0 CREATE ({k: i})");
    await expect.poll(() => pane.figure("graph")).toBeGreaterThan(0);
    const mapped = async () => sum(await sizesIn(root.locator('[data-kind="graph"]')));
    const [charted, mappedBefore] = [await pane.figure("graph"), await mapped()];
    await expect.poll(() => pane.figure("graph")).toBeGreaterThan(charted);
    await expect.poll(mapped).toBeGreaterThan(mappedBefore);
    await expect(root.locator('[data-kind="scratch"]')).toBeVisible();
    await expect.poll(() => pane.drawnHeight(working, "scratch", 0.8)).toBeGreaterThan(0.5);
    await playground.press("Cancel");
    await playground.finished();
  });

  await test.step("the pointer and the keyboard read any moment, by time or by rows", async () => {
    await playground.run("DROP GRAPH main; UNWIND range(1, 200000) AS i CREATE (:V {k: i})");
    const [graph, heap, linear] = await Promise.all(
      ["graph", "heap", "linear"].map((name) => pane.figure(name)),
    );
    expect(heap).toBeGreaterThan(0);
    expect(linear).toBeGreaterThan(graph + heap);
    await pane.show("Rows");
    const moment = whole.getByRole("slider");
    await moment.hover({ position: { x: 60, y: 20 } });
    await expect.poll(() => pane.figure("graph")).toBeLessThan(graph * 0.8);
    expect(await pane.figure("graph")).toBeGreaterThan(graph * 0.1);
    await moment.press("Home");
    await expect(moment).toHaveAttribute("aria-valuetext", /^At 1 row through/);
    expect(await pane.figure("graph")).toBeLessThan(graph / 10);
    await moment.press("Escape");
    const rise =
      (await pane.drawnHeight(whole, "graph", 0.95)) - (await pane.drawnHeight(whole, "graph", 0.05));
    expect(rise).toBeGreaterThan(0.1);
  });

  await test.step("a setting changes the next run, which is drawn under the pinned one", async () => {
    await pane.set("scratch_lifetime", "statement");
    await playground.run(UPDATE);
    const piledUp = await pane.figure("scratch");
    await playground.press("Pin");
    await pane.set("scratch_lifetime", "row");
    await playground.run(UPDATE);
    const [flat, pinned] = await sizesIn(root.locator('[data-figure="scratch"]'));
    expect(pinned).toBe(piledUp);
    expect(flat).toBeLessThan(piledUp / 10);
    await expect(root.getByRole("status")).toContainText(
      /scratch is [\d.]+× lower.* undo (is|are) about the same/,
    );
    await expect.poll(() => pane.drawnHeight(working, "accent", 0.9)).toBeGreaterThan(0.6);
    expect(await pane.drawnHeight(working, "undo", 0.9)).toBeLessThan(0.4);
    for (const control of await root.getByRole("combobox").all())
      await expect(control).toHaveAccessibleDescription(/^\w.{40,}\.$/);
    await playground.checkAccess();

    // Undo is the same in both, so alone it reaches as high as the pinned run's.
    const undo = root.locator('[data-figure="undo"]');
    await undo.click();
    await expect.poll(() => pane.drawnHeight(working, "undo", 0.93)).toBeGreaterThan(0.4);
    expect(await pane.drawnHeight(working, "scratch", 0.5)).toBe(0);
    expect(await pane.figure("chosen")).toBe((await sizesIn(undo))[1]);
    await undo.click();
    await playground.press("Unpin");
    await expect.poll(() => pane.drawnHeight(working, "accent", 0.9)).toBe(0);
  });

  await test.step("a spill is marked from where undo reached work_mem", async () => {
    await expect(working.locator(".spill")).toHaveCount(0);
    await pane.set("work_mem", "1MB");
    await playground.run(`${UPDATE}; RESET work_mem`);
    expect(await pane.figure("spilled")).toBeGreaterThan(2 ** 20);
    await expect(working.locator('[data-in-reach="true"]')).toContainText("work_mem 1 MiB");
    await expect(working.getByRole("listitem")).toHaveText(["undo spills", "commit"]);
    await expect(root.locator(".verdict")).toHaveText(
      /^At the peak, undo took the most, .* and spilled past work_mem, 1 MiB\.$/,
    );
    await working.scrollIntoViewIfNeeded();
    const spill = await working.locator(".spill").boundingBox();
    await playground.page.mouse.move(spill.x - 4, spill.y - 20);
    await expect(working).toContainText("rows through operators");
    expect(Math.abs((await pane.figure("undo")) / 2 ** 20 - 1)).toBeLessThan(0.2);
    await playground.page.mouse.move(0, 0);
  });

  await test.step("a refusal is marked at memory_limit", async () => {
    await pane.set("memory_limit", "16MB");
    await playground.run("UNWIND range(1, 10000000) AS i CREATE (:V {k: i})");
    await expect(whole.getByText("refused")).toBeVisible();
    await expect(whole.locator('[data-in-reach="true"]')).toHaveText("memory_limit 16 MiB");
    await expect(working.getByRole("listitem").last()).toHaveText("refused");
    await expect(root.locator(".verdict")).toContainText("the graph took the most");
    await playground.press("memory_limit");
    await expect(root.getByRole("combobox", { name: "memory_limit" })).toBeFocused();
    await playground.run("SET work_mem = '3MB'");
    await expect(root.getByRole("combobox", { name: "work_mem" })).toHaveValue("3MB");
  });
});

test("the tree and the map account for every byte, in the dark and on a phone", async ({
  playground,
  page,
}) => {
  const pane = new MemoryPane(playground);
  const { root } = pane;
  const row = (name) => root.getByRole("row").filter({ has: page.getByText(name, { exact: true }) });
  await page.emulateMedia({ colorScheme: "dark" });
  await playground.run(`CREATE INDEX \`<b>x\` FOR (n:V) ON (n.k);
    UNWIND range(1, 50000) AS i WITH i ORDER BY -i CREATE (:V {k: i})`);

  await pane.show("Contexts");
  expect(sum(await sizesIn(row("row scratch")))).toBeGreaterThan(0);
  const atPeak = sum(await sizesIn(row("transaction")));
  expect(atPeak * (9 / 8)).toBeGreaterThanOrEqual(await pane.figure("working"));
  await playground.checkAccess();
  await root.getByRole("button", { name: "Contexts below transaction" }).press("Enter");
  await expect(row("row scratch")).toHaveCount(0);

  await pane.show("Now");
  await expect.poll(() => sizesIn(row("transaction"))).toEqual([0, 0]);
  await expect(row("index <b>x")).toBeVisible();
  const [used, free] = await sizesIn(row("graphs"));
  expect([used + free, free > 0]).toEqual([await pane.figure("graph"), true]);

  await pane.show("Map");
  await expect.poll(() => sizesIn(root.locator('[data-kind="graph"]'))).toEqual([used + free]);
  // Linear memory may have grown since the statement's last sample.
  const [linear] = await sizesIn(root.locator(".reading"));
  expect(linear).toBeGreaterThanOrEqual(await pane.figure("linear"));
  // Blocks start at multiples of 64 bytes, which leaves slivers between them.
  expect(sum(await sizesIn(root.locator(".map-key"))) / linear).toBeCloseTo(1, 2);
  const map = root.getByRole("slider", { name: "Block of linear memory" });
  await map.press("Home");
  await expect(map).toHaveAttribute("aria-valuetext", /at 0x0: Go’s/);
  const readings = await map.evaluate(async (map) => {
    const seen = [];
    while (map.ariaValueNow !== map.ariaValueMax) {
      map.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
      await new Promise((resolve) => setTimeout(resolve));
      seen.push(map.ariaValueText.replace(/.*: /, ""));
    }
    return seen;
  });
  expect(readings).toEqual(
    expect.arrayContaining(["graph main › rows", "graph main › index <b>x", "free, for any context"]),
  );

  await map.dblclick();
  await root.getByRole("button", { name: "Show all" }).click();
  await expect(root.getByText("Double-click to magnify")).toBeVisible();

  await page.setViewportSize({ width: 340, height: 700 });
  for (const detail of ["Map", "Contexts", "Settings"]) {
    await pane.show(detail);
    expect(await root.evaluate(({ scrollWidth }) => scrollWidth)).toBeLessThanOrEqual(340);
  }
});

test("the figures agree with each other, and memory is seen to come back @full", async ({ playground }) => {
  const pane = new MemoryPane(playground);
  const { root, whole } = pane;
  const fill = "UNWIND range(1, 50000) AS i CREATE ({k: i, s: toString(i * 7919)})";

  await test.step("the chart ends after the commit or the rollback", async () => {
    const refused = "SET memory_limit = '4MB'; UNWIND range(1, 10000000) AS i CREATE ({k: i})";
    for (const script of [`${fill}; DROP GRAPH main`, `${fill}; MATCH (n) DELETE n`, refused]) {
      await playground.run(script);
      await expect(whole).toContainText("at the end");
      const charted = await pane.figure("graph");
      await expect.poll(() => pane.drawnHeight(whole, "graph", 0.97)).toBeLessThan(0.05);
      await playground.run("SHOW GRAPHS");
      expect(charted).toBe(await pane.figure("graph"));
      expect(charted).toBeLessThan(2 ** 20);
    }
  });

  await test.step("with memory_limit below the data, the settings and the data are still read", async () => {
    await playground.run(`RESET ALL; CREATE GRAPH big; USE big; ${fill}; SET memory_limit = '1MB'`);
    await expect(playground.graphChoice).toHaveValue("big");
    await expect(playground.labels).toHaveText(["(no label) 50,000"]);
    await pane.show("Settings");
    await expect(root.getByRole("combobox", { name: "memory_limit" })).toHaveValue("1MB");
    await pane.set("memory_limit", "1GB");
    await playground.labels.click();
    await playground.run();
    await expect(playground.results).toContainText("100 rows");
  });

  await test.step("a plan's spill is the pane's, and a read has no undo", async () => {
    await pane.set("work_mem", "1MB");
    await playground.run("EXPLAIN ANALYZE MATCH (n) RETURN n.s, count(*) ORDER BY n.s");
    const spills = playground.results.locator(".spilled");
    await expect(spills).toHaveCount(2);
    expect(sum(await sizesIn(spills))).toBe(await pane.figure("spilled"));
    expect(await pane.figure("undo")).toBe(0);
  });

  await test.step("the parts of the peak add up to it", async () => {
    await playground.run("RESET ALL; MATCH (n) SET n.k = 0; MATCH (n) WITH n ORDER BY n.s RETURN count(n.k)");
    const parts = await Promise.all(["scratch", "statement", "undo"].map((name) => pane.figure(name)));
    expect(sum(parts)).toBe(await pane.figure("working"));
  });
});
