// Installs the tarball of `make package` in an empty folder, and uses it as an application would.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "@playwright/test";
import { build, createServer, preview } from "vite";

const EXPECTED = {
  state: "open",
  code: "TransactionFailed",
  found: [["1.50"], []],
  closed: "StatementClosed",
  streamed: 100_000,
  inParts: true,
  aborted: true,
  lost: [[0]],
  sorted: [
    [1, "guest"],
    [1, null],
  ],
  inLoop: [[[1]], "Deadlock"],
  inTransaction: "Deadlock",
  kept: [["Oslo", "clerk"]],
  exported: true,
};
const LOOPBACK = { host: "127.0.0.1", port: 0 };

const near = (path) => fileURLToPath(new URL(path, import.meta.url));
let root;
const run = (program, ...args) => execFileSync(program, args, { cwd: root, encoding: "utf8" });

test.beforeAll(() => {
  const { version } = JSON.parse(readFileSync(near("../../engine/package.json")));
  const tarball = near(`../../../dist/ebbgraph-${version}.tgz`);
  if (!existsSync(tarball)) throw new Error("Run `make package` first.");
  root = realpathSync(mkdtempSync(join(tmpdir(), "ebb-app-")));
  writeFileSync(join(root, "package.json"), '{"type": "module"}');
  run("npm", "install", "--prefix", root, "--prefer-offline", "--no-audit", "--no-fund", tarball);
  cpSync(near("package"), root, { recursive: true });
  const options = ["--strict", "--module", "nodenext", "--target", "es2022", "--pretty", "false"];
  execFileSync(near("../../node_modules/.bin/tsc"), [...options, "tour.ts"], { cwd: root, stdio: "inherit" });
});
test.afterAll(() => root && rmSync(root, { recursive: true }));

test("the tarball works under Node", () => {
  const script = 'import { tour } from "./tour.js"; console.log(JSON.stringify(await tour()));';
  expect(JSON.parse(run(process.execPath, "--input-type=module", "-e", script))).toEqual(EXPECTED);
  expect(existsSync(join(root, "node_modules/ebbgraph/LICENSE"))).toBe(true);
});

const servers = {
  "a page that Vite has built": async (config) => {
    await build(config);
    return preview({ ...config, preview: LOOPBACK });
  },
  "Vite's development server": async (config) =>
    (await createServer({ ...config, server: LOOPBACK })).listen(),
};
for (const [name, serve] of Object.entries(servers)) {
  test(`the tarball works in ${name}, with no configuration`, async ({ page }) => {
    const server = await serve({ root, configFile: false, logLevel: "error" });
    try {
      await page.goto(server.resolvedUrls.local[0]);
      expect(await page.evaluate(() => globalThis.tour())).toEqual(EXPECTED);
    } finally {
      await server.close();
    }
  });
}
