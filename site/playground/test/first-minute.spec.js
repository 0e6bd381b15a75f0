import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { test } from "./playground.js";

test.use({ firstVisit: true });

test("a first visit is light, has a query ready, and every sample's examples run", async ({
  playground,
  page,
  site,
}) => {
  const { results, schema } = playground;
  await expect(page.getByText("Les Misérables is open, with 77 vertices and 254 edges")).toBeVisible();
  await playground.checkAccess();

  const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  const scripts = new Set(
    [...fetched, ...page.workers().map((worker) => worker.url())].filter((url) => url.endsWith(".js")),
  );
  const sizeOf = (url) =>
    gzipSync(readFileSync(new URL(url.replace(site.url, "../dist/"), import.meta.url))).length;
  const bytes = [...scripts].reduce((sum, url) => sum + sizeOf(url), 0);
  console.log(`The first screen has ${bytes} bytes of gzipped JavaScript, in ${scripts.size} files.`);
  expect(scripts.size).toBeGreaterThan(1);
  expect(bytes).toBeLessThan(350_000);

  await playground.run();
  await expect(results).toContainText(/\d+ rows/);
  await expect(results.getByText("Valjean", { exact: true })).toBeVisible();

  await playground.show("Samples");
  const samples = [
    ["Les Misérables", "Open", ["Character 77", "APPEARS_WITH 254"], "Knuth"],
    ["US airports", "Open", ["Airport 305", "ROUTE 5,366"], "Bureau of Transportation Statistics"],
    ["A shop, in SQL", "Open", ["customer 9", "shop_order_items 14"], ""],
    ["Generated accounts", "Generate", ["Account 10,000", "PAID 10,000"], ""],
  ];
  for (const [name, button, counts, credit] of samples) {
    const card = page.getByRole("region", { name, exact: true });
    await expect(card).toContainText(credit);
    if (button === "Generate") await card.getByRole("combobox", { name: "Vertices" }).selectOption("10000");
    await card.getByRole("button", { name: button }).click();
    await expect(card.getByRole("list", { name: "Examples" })).toBeVisible();
    for (const example of await card.getByRole("listitem").all()) {
      await example.getByRole("button").click();
      await playground.run();
      await expect(playground.alert).toHaveCount(0);
      await expect(results).toContainText(/(^|[^\d,])[1-9][\d,]* (rows?|properties set)|Plan/);
    }
    await playground.show("Data");
    for (const count of counts) await expect(schema.getByRole("button", { name: count })).toBeVisible();
    await playground.show("Samples");
  }

  await playground.press("Switch to the dark theme");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(15, 21, 23)");
  await playground.checkAccess();
});
