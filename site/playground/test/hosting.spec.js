import { expect, test } from "@playwright/test";
import { servePage } from "./browser.js";
import { Playground } from "./playground.js";

test("after one visit the whole page works with its server gone, under a strict policy", async ({ page }) => {
  const playground = new Playground(page);
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  const site = await servePage();
  try {
    await page.goto(site.url);
    await expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe("activated");
  } finally {
    await site.close();
  }
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Network.clearBrowserCache");

  await page.reload();
  await playground.show("Samples");
  await playground.press("Open US airports");
  await expect(playground.editor).toContainText("Alaskan");
  await playground.run();
  await expect(playground.results.locator(".vertex").first()).toBeVisible();
  await page.getByRole("link", { name: "Lab" }).click();
  await expect(page.getByRole("main").getByRole("heading").first()).toBeVisible();
  const [manual] = await Promise.all([
    page.context().waitForEvent("page"),
    page.getByRole("link", { name: "Manual" }).click(),
  ]);
  await manual.getByRole("link", { name: "The playground", exact: true }).click();
  await expect(manual.getByRole("heading", { level: 1 })).toHaveText("The playground");
  await expect
    .poll(() => manual.locator("main img").evaluate((image) => image.naturalWidth))
    .toBeGreaterThan(0);
  expect(errors).toEqual([]);

  const ran = await page.evaluate(() => {
    document.head.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
    return "ran" in window;
  });
  expect(ran).toBe(false);
});
