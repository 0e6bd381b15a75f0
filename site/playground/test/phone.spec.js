import { expect } from "@playwright/test";
import { test } from "./playground.js";

test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, firstVisit: true });

test("on a phone the welcome fits, and a finger can work the graph and the table", async ({
  playground,
  page,
}) => {
  const { results, cells } = playground;
  await expect(page.getByText(/Les Misérables is open/)).toBeVisible();
  for (const part of await page.locator(".welcome > *, .welcome button").all()) {
    const { x, width } = await part.boundingBox();
    expect(x + width).toBeLessThanOrEqual(390);
  }

  const many = Array.from({ length: 12 }, (_, i) => `k${i}: ${i}`);
  await playground.run(`CREATE (n:Far {name: 'Ada', ${many}})-[:R]->(:Far {name: 'Bo'}) RETURN n`);
  const { x, y, width, height } = await results.getByRole("option", { name: "Ada" }).boundingBox();
  await page.touchscreen.tap(x + width / 2 + 22, y + height / 2);
  const expand = results.getByRole("button", { name: "Expand" });
  await expect(expand).toBeInViewport({ ratio: 1 });
  await expand.tap();
  await expect(results.getByRole("status")).toContainText("2 vertices and 1 edge");

  await playground.run("UNWIND [2, 1, 3] AS i RETURN i");
  await results.getByRole("columnheader").tap();
  await expect(cells).toHaveText(["1", "2", "3"]);
  await results.getByRole("searchbox").fill("2");
  await cells.last().tap();
  await expect(results.getByRole("region", { name: "Row 3" })).toBeVisible();
  expect(await page.locator(".results-pane").evaluate((pane) => pane.scrollWidth)).toBe(390);
});

test("the page opens where the language is C, as in WebKitGTK under that locale @full", async ({
  playground,
  page,
}) => {
  await page.addInitScript(() => Object.defineProperty(Navigator.prototype, "language", { get: () => "C" }));
  await page.reload();
  await playground.run("RETURN 1");
  await expect(playground.cells).toHaveText(["1"]);
});
