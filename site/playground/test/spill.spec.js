import { expect } from "@playwright/test";
import { Playground, test } from "./playground.js";

const SORT = `SET work_mem = '64kB';
  UNWIND range(0, 19999) AS i WITH i * 7919 % 20000 AS k ORDER BY k
  WITH collect(k) AS sorted RETURN sorted = range(0, 19999)`;

const spilled = (playground) => playground.memory.locator('[data-figure="spilled"]');

/** The names of the files in the engine's folder of OPFS. */
function spillFiles(page) {
  return page.evaluate(async () => {
    const root = await navigator.storage.getDirectory();
    return Array.fromAsync((await root.getDirectoryHandle("ebb-spill")).keys());
  });
}

function sizeOf(page, name) {
  return page.evaluate(async (name) => {
    const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("ebb-spill");
    return (await (await folder.getFileHandle(name)).getFile()).size;
  }, name);
}

async function expectSortThrough(playground, place) {
  await playground.run(SORT);
  await expect(playground.cells).toHaveText(["true"]);
  await expect(spilled(playground)).toContainText(place);
  await expect(playground.results.locator(".summary").last()).toContainText("spilled");
  expect(Number(await spilled(playground).locator("data").getAttribute("value"))).toBeGreaterThan(160_000);
}

test("a sort spills to OPFS, whose file is emptied after success and cancel", async ({
  playground,
  page,
}) => {
  await expectSortThrough(playground, "OPFS");
  const [name, ...others] = await spillFiles(page);
  expect([await sizeOf(page, name), others]).toEqual([0, []]);

  await playground.start("UNWIND range(1, 1000000000000) AS i RETURN i ORDER BY -i");
  await expect.poll(() => sizeOf(page, name)).toBeGreaterThan(0);
  await playground.press("Cancel");
  await playground.finished();
  expect(await sizeOf(page, name)).toBe(0);
});

test("without OPFS a sort spills to buffers @full", async ({ playground, page }) => {
  await page.route("**/worker-*.js", async (route) => {
    const response = await route.fetch();
    const body = `delete StorageManager.prototype.getDirectory;\n${await response.text()}`;
    await route.fulfill({ response, body });
  });
  await page.reload();
  await expectSortThrough(playground, "buffers");
});

test("a start removes a dead tab's file, and leaves a live tab's @full", async ({
  playground,
  page,
  site,
}) => {
  const openTab = async () => {
    const tab = new Playground(await page.context().newPage());
    await tab.page.goto(site.url);
    await tab.run("RETURN 1");
    return tab;
  };
  await playground.run("RETURN 1");
  const [live] = await spillFiles(page);

  const doomed = await openTab();
  const dead = (await spillFiles(page)).find((name) => name !== live);
  await doomed.start("UNWIND range(1, 1000000000000) AS i RETURN i ORDER BY -i");
  await expect(spilled(doomed)).toBeVisible();
  await doomed.page.close();
  await page.evaluate((name) => navigator.locks.request(name, () => {}), dead);
  expect(await sizeOf(page, dead)).toBeGreaterThan(0);

  await openTab();
  const files = await spillFiles(page);
  expect(files).toHaveLength(2);
  expect(files).toContain(live);
  expect(files).not.toContain(dead);
  await expectSortThrough(playground, "OPFS");
});

test("the worker makes rows only when the page asks for them @full", async ({ playground, page }) => {
  await page.addInitScript(() => {
    const traffic = { asked: 0, answered: 0, mostWaiting: 0, mostBytes: 0, rows: 0 };
    const held = [];
    const waiting = [];
    globalThis.traffic = traffic;
    globalThis.holdQuestions = (holding) => {
      traffic.holding = holding;
      for (const send of held.splice(0)) send();
    };
    globalThis.Worker = class extends Worker {
      constructor(...args) {
        super(...args);
        this.addEventListener("message", ({ data }) => {
          traffic.answered++;
          waiting.shift();
          traffic.rows += data.result?.reply?.row_count ?? 0;
          traffic.mostBytes = Math.max(traffic.mostBytes, data.result?.reply?.rows?.buffer.byteLength ?? 0);
        });
      }

      postMessage(question) {
        traffic.asked++;
        waiting.push(question.request?.op);
        traffic.mostWaiting = Math.max(traffic.mostWaiting, waiting.filter((op) => op === "step").length);
        if (traffic.holding) held.push(() => super.postMessage(question));
        else super.postMessage(question);
      }
    };
  });
  await page.reload();
  const traffic = () => page.evaluate(() => globalThis.traffic);
  await playground.start("UNWIND range(1, 1000000000000) AS i RETURN i");
  await expect.poll(async () => (await traffic()).rows).toBeGreaterThan(100_000);

  await page.evaluate(() => globalThis.holdQuestions(true));
  await page.waitForTimeout(300); // the reader being slow
  const { asked, answered, mostWaiting, mostBytes, rows } = await traffic();
  expect(answered).toBeLessThanOrEqual(asked);
  expect(mostWaiting).toBe(1);
  expect(mostBytes).toBeLessThan(128 << 10);

  await page.evaluate(() => globalThis.holdQuestions(false));
  await expect.poll(async () => (await traffic()).rows).toBeGreaterThan(rows);
  await playground.press("Cancel");
  await playground.finished();
});
