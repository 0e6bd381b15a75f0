// Photographs the built page after a script that both works its memory and returns a graph, with one clause
// selected: node screenshot.js FILE
import { chromium } from "@playwright/test";
import { launchOptions, servePage } from "../test/browser.js";
import { Playground } from "../test/playground.js";

const SETUP = "UNWIND range(1, 250000) AS i CREATE (:Reader {page: i % 1462})";
const SCRIPT = `MATCH (r:Reader) SET r.page = r.page + 1;
MATCH path = (:Character {name: 'Valjean'})-[links*1..2]-(other)
WHERE all(link IN links WHERE link.chapters >= 4)
RETURN path`;

/** The graph's layout and the chart's last drawing. */
const SETTLE_MS = 2000;

const site = await servePage();
const options = launchOptions();
// Text without coloured fringes compresses better, and survives scaling.
const browser = await chromium.launch({ ...options, args: [...options.args, "--disable-lcd-text"] });
try {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  page.on("pageerror", (error) => console.error(error));
  await page.goto(site.url);
  const playground = new Playground(page);
  await playground.run(SETUP);
  await playground.run(SCRIPT);
  await playground.results.getByText("Valjean", { exact: true }).waitFor();
  // Against rows, the chart is the same on any machine.
  await playground.memory.getByRole("tab", { name: "Rows" }).click();
  await playground.press("Operators");
  await page.getByRole("table", { name: "Plan" }).getByRole("button", { name: /^Set/ }).click();
  await playground.press("Show results");
  await page.mouse.move(0, 0);
  await page.waitForTimeout(SETTLE_MS);
  await page.screenshot({ path: process.argv[2] });
} finally {
  await browser.close();
  await site.close();
}
