// The page as the Cloudflare Worker serves it. Run `make worker` first.
import { expect } from "@playwright/test";
import { startWorker } from "../../../tests/worker/server.js";
import { Playground, test } from "./playground.js";

const SHORTEN = "Keep it on the server, for a short link";

const onWorker = test.extend({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const worker = await startWorker();
      await use(worker);
      await worker.close();
    },
    { scope: "worker" },
  ],
});

test("a server without the routes offers no short link", async ({ playground }) => {
  await playground.press("Share");
  await expect(playground.dialog.getByRole("textbox", { name: "Link" })).toHaveValue(/#v1\./);
  await expect(playground.dialog.getByRole("button", { name: SHORTEN })).toHaveCount(0);
});

onWorker("the Worker keeps a script on request, and its short link opens", async ({ playground, page }) => {
  const field = playground.dialog.getByRole("textbox", { name: "Link" });
  await playground.write("RETURN 'é😀' AS kept");
  await playground.press("Share");
  await expect(field).toHaveValue(/#v1\./);
  await playground.press(SHORTEN);
  await expect(field).toHaveValue(/#v2\.[\w-]{22}$/);
  await expect(playground.dialog).toContainText("server keeps it, for anyone who has the link");
  const link = await field.inputValue();
  await page.keyboard.press("Escape");
  await playground.write("// my own draft");

  await Promise.all([page.waitForEvent("load"), page.goto(`${link}).`)]);
  await expect(playground.editor).toContainText("AS kept");
  await playground.run();
  await expect(playground.cells).toHaveText([/é😀/]);
});

test("the Worker's page works offline, though the Worker redirects index.html @full", async ({ page }) => {
  const worker = await startWorker();
  try {
    await page.goto(worker.url);
    await expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe("activated");
  } finally {
    await worker.close();
  }
  await page.reload();
  const playground = new Playground(page);
  await playground.run("RETURN 1");
  await expect(playground.cells).toHaveText(["1"]);
});
