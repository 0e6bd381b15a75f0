// The offline copy, behind a server that redirects index.html, fails, and gets new builds.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { test as base, expect } from "@playwright/test";
import { Playground } from "./playground.js";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
};

/** Serves the built page as the build named `site.build`, whose scripts and styles have names of their own. */
async function respond(site, { url }, response) {
  const failure = site.fail?.(url);
  if (failure) return response.writeHead(failure).end("The server's own page");
  if (url === "/index.html") return response.writeHead(307, { location: "/" }).end();
  const [, stem, build = site.build, extension] = /^(.*?)(?:\.(build\d))?(\.\w+)?$/.exec(
    url === "/" ? "/index.html" : url,
  );
  const file = new URL(`../dist${stem}${extension}`, import.meta.url);
  let body = build === site.build && (await readFile(file).catch(() => undefined));
  if (!body) return response.writeHead(404).end();
  if ([".html", ".js"].includes(extension)) {
    body = String(body)
      .replace(/(-[\w-]{8})\.(js|css)\b/g, `$1.${build}.$2`)
      .replace('"version":"', `"version":"${build}`)
      .replace("<title>", `<title>${build} `);
  }
  return response
    .writeHead(200, { "content-type": TYPES[extension] ?? "text/plain", "cache-control": "no-store" })
    .end(body);
}

const test = base.extend({
  site: async ({ page }, use) => {
    const site = { build: "build1" };
    const server = createServer((request, response) =>
      site.isOffline ? request.socket.destroy() : respond(site, request, response),
    );
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    site.url = `http://127.0.0.1:${server.address().port}/`;
    await page.goto(site.url);
    await expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe("activated");
    await use(site);
    server.closeAllConnections();
    server.close();
  },
});

/** The Lab's code is fetched when it is first shown. */
async function expectWhole(page, build) {
  await expect(page).toHaveTitle(new RegExp(`^${build}`));
  await page.getByRole("link", { name: "Lab" }).click();
  await expect(page.getByRole("main").getByRole("heading").first()).toBeVisible();
  await page.getByRole("link", { name: "Playground" }).click();
}

test("the copy stands in for a server that is gone or failing, but not for another site @full", async ({
  site,
  page,
}) => {
  site.isOffline = true;
  await page.reload();
  await expectWhole(page, "build1");

  Object.assign(site, { isOffline: false, fail: () => 502 });
  await page.reload();
  const playground = new Playground(page);
  await playground.show("Samples");
  await playground.press("Open US airports");
  await expect(playground.editor).toContainText("Alaskan");

  site.fail = () => 404;
  await page.reload();
  await expect(page.getByText("The server's own page")).toBeVisible();
});

test("a new build is shown once it is copied whole, and an open tab keeps the parts of its own @full", async ({
  site,
  page,
  context,
}) => {
  Object.assign(site, { build: "build2", fail: (url) => url.includes("/lab-") && 503 });
  await page.reload();
  await expect(page).toHaveTitle(/^build1/);

  site.fail = undefined;
  const second = await context.newPage();
  await second.goto(site.url);
  site.isOffline = true;
  await expectWhole(second, "build2");
  await expectWhole(page, "build1");
  await page.reload();
  await expect(page).toHaveTitle(/^build2/);

  await Promise.all([second.close(), page.close()]);
  const third = await context.newPage();
  await third.goto(site.url);
  await expect.poll(() => third.evaluate(() => caches.keys())).toEqual([expect.stringContaining("build2")]);
});
