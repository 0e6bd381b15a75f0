// These tests have a browser of their own, with a profile on disk, as a visitor has.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium, expect, test } from "@playwright/test";
import { launchOptions, servePage } from "./browser.js";
import { Playground } from "./playground.js";

const REPOSITORY = fileURLToPath(new URL("../../..", import.meta.url));
/** The commit of the latest release. */
const RELEASE = "bde5382";

/** Starts the browser, lets `use` work the page, and quits. */
async function visit(profile, url, use) {
  const context = await chromium.launchPersistentContext(profile, launchOptions());
  try {
    const [page] = context.pages();
    await page.goto(url);
    await use(new Playground(page));
    // Quitting would cut short a write that is under way, where closing a tab waits for it.
    await page.goto("about:blank");
  } finally {
    await context.close();
  }
}

async function leaveWork(playground) {
  await playground.run(`CREATE TABLE tolls (gate text, fee numeric); INSERT INTO tolls VALUES ('é', 19.90);
    CREATE GRAPH mine; USE mine; CREATE INDEX by_i FOR (c:City) ON (c.i);
    UNWIND range(1, 20000) AS i CREATE (:City {i: i})-[:ROAD {km: 2 * i}]->(:Port)`);
  await playground.save("Tolls", "SELECT gate, fee::text FROM tolls");
  await playground.write("MATCH (c:City {i: $i})-[r]->() RETURN r.km");
  await playground.page.getByRole("textbox", { name: "$i" }).fill("20000");
  await expect
    .poll(() => playground.page.evaluate(() => navigator.serviceWorker.controller?.state))
    .toBe("activated");
}

async function findWork(playground) {
  const { page, cells } = playground;
  await expect(playground.graphChoice).toHaveValue("mine");
  await expect(playground.graphChoice.getByRole("option")).toHaveText(["main", "mine", "miserables"]);
  await expect(playground.labels).toHaveText(["City 20,000", "Port 20,000"]);
  await expect(playground.schema).toContainText("by_i");
  await expect(playground.notices).toBeEmpty();
  await playground.run();
  await expect(cells).toHaveText(["40000"]);
  await playground.show("Queries");
  await expect(page.getByRole("region", { name: "History" })).toContainText("CREATE TABLE tolls");
  await playground.press("Tolls");
  await playground.run();
  await expect(cells).toHaveText(["é", "19.90"]);

  await playground.show("Samples");
  await playground.press("Open Les Misérables");
  await playground.show("Data");
  await expect(playground.graphChoice).toHaveValue("miserables");
}

// biome-ignore lint/correctness/noEmptyPattern: Playwright reads a test's needs from this pattern
test("data, the draft and saved queries outlast the browser @full", async ({}, info) => {
  const site = await servePage();
  try {
    await visit(info.outputPath("profile"), site.url, leaveWork);
    await visit(info.outputPath("profile"), site.url, findWork);
  } finally {
    await site.close();
  }
});

/** Gives the folder of the release's playground, which it builds from the repository's history. */
function buildRelease() {
  const root = process.env.EBB_RELEASE ?? join(REPOSITORY, "bin", `release-${RELEASE}`);
  const playground = join(root, "site", "playground");
  if (existsSync(join(playground, "dist", "index.html"))) return playground;
  mkdirSync(root, { recursive: true });
  const input = execFileSync("git", ["archive", RELEASE], { cwd: REPOSITORY, maxBuffer: 1 << 30 });
  execFileSync("tar", ["-x"], { cwd: root, input });
  execFileSync("make", ["page"], { cwd: root, stdio: "inherit" });
  return playground;
}

// biome-ignore lint/correctness/noEmptyPattern: Playwright reads a test's needs from this pattern
test("they also outlast the replacing of the released site with this one @full", async ({}, info) => {
  test.setTimeout(20 * 60_000);
  const profile = info.outputPath("profile");
  const released = await servePage(buildRelease());
  await visit(profile, released.url, leaveWork).finally(released.close);

  // The browser stores by host and port, and still has the release's offline copy.
  const site = await servePage(undefined, Number(new URL(released.url).port));
  await visit(profile, site.url, async (playground) => {
    const served = await (await fetch(site.url)).text();
    const script = await playground.page.locator("script[type=module]").getAttribute("src");
    expect(served, "the new page is the one that runs").toContain(script);
    await findWork(playground);
  }).finally(site.close);
});
