// Installs the tarball of `make package` in an empty folder, and uses it as an application would.
import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "@playwright/test";
import { build, createServer, preview } from "vite";

const EXPECTED = {
  typed: [[["name", "founded"], 1048]],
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
const TOOLS = near("../../../tests/package/");
const load = createRequire(TOOLS);
const tool = (name) => join(TOOLS, "node_modules/.bin", name);
const TSC = near("../../node_modules/.bin/tsc");
const { version } = JSON.parse(readFileSync(near("../../engine/package.json")));
const tarball = near(`../../../dist/ebbgraph-${version}.tgz`);

let root;

function run(program, ...args) {
  try {
    return execFileSync(program, args, { cwd: root, encoding: "utf8", stdio: "pipe" });
  } catch (error) {
    throw new Error(`${error.message}${error.stdout}`);
  }
}

function write(name, content) {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  writeFileSync(join(root, name), content);
}

/** Serves a folder that has app.js, and calls a function in a page that has loaded it. */
async function inPage(page, outDir, action) {
  write(`${outDir}/index.html`, '<!doctype html><script type="module" src="app.js"></script>');
  const config = { root, configFile: false, logLevel: "error", appType: "mpa" };
  const server = await preview({ ...config, build: { outDir }, preview: LOOPBACK });
  try {
    await page.goto(server.resolvedUrls.local[0]);
    return await page.evaluate(action);
  } finally {
    await server.close();
  }
}

test.beforeAll(() => {
  if (!existsSync(tarball)) throw new Error("Run `make package` first.");
  root = realpathSync(mkdtempSync(join(tmpdir(), "ebb-app-")));
  writeFileSync(join(root, "package.json"), '{"type": "module"}');
  run("npm", "install", "--prefix", root, "--prefer-offline", "--no-audit", "--no-fund", tarball);
  cpSync(near("package"), root, { recursive: true });
  const options = ["--strict", "--module", "nodenext", "--target", "es2022", "--pretty", "false"];
  run(TSC, ...options, "tour.ts", "use.ts");
  write(
    "app.js",
    'import { Ebb } from "ebbgraph"; import { tour } from "./tour.js"; Object.assign(globalThis, { Ebb, tour });',
  );
  write("main.js", 'import { use } from "./use.js"; use({ a: 1 }).then((seen) => console.log(seen.join()));');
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

async function webpack(target, entry, folder, filename) {
  const stats = await promisify(load("webpack"))({
    context: root,
    mode: "production",
    target,
    entry,
    output: { path: join(root, folder), filename },
    optimization: { minimize: process.env.EBB_TEST_FULL === "1" }, // which is most of a build's time
    performance: false,
  });
  expect(stats.toString("errors-warnings")).toBe("webpack compiled successfully");
}

test("it works in Node when webpack has bundled it", async () => {
  await webpack("node", "./main.js", "webpack-node", "main.js");
  write("webpack-node/package.json", "{}");
  expect(run(process.execPath, "webpack-node/main.js")).toBe("2,1\n");
});

test("it works in a page that webpack has built, with no configuration @full", async ({ page }) => {
  await webpack("web", "./app.js", "webpack", "app.js");
  expect(await inPage(page, "webpack", () => globalThis.tour())).toEqual(EXPECTED);
});

test("it works in a page that esbuild has built, as the manual says to", async ({ page }) => {
  const manual = readFileSync(near("../../../docs/javascript.md"), "utf8");
  run(tool("esbuild"), .../^npx esbuild (.+)$/m.exec(manual)[1].split(" "));
  expect(await inPage(page, "dist", () => globalThis.tour())).toEqual(EXPECTED);
});

test("the module and the worker can be anywhere, and an error says which is missing", async ({ page }) => {
  const entries = ["app.js", "elsewhere/w=ebbgraph/worker", "elsewhere/m=ebbgraph/ebb.wasm"];
  run(tool("esbuild"), ...entries, "--bundle", "--format=esm", "--loader:.wasm=copy", "--outdir=apart");
  const outcomes = await inPage(page, "apart", async () => {
    const [wasm, worker] = ["elsewhere/m.wasm", "elsewhere/w.js"];
    const outcomes = [];
    for (const options of [{ worker }, { wasm }, { wasm, worker }]) {
      const answer = globalThis.Ebb.open(options).then(async (db) => (await db.query("RETURN 1")).rows);
      outcomes.push(await answer.catch(({ code, message }) => `${code}: ${message}`));
    }
    return outcomes;
  });
  expect(outcomes).toEqual([
    expect.stringMatching(/^LoadFailed: .*option `wasm`/),
    expect.stringMatching(/^LoadFailed: .*option `worker`/),
    [[1]],
  ]);
});

for (const [format, outfile] of [
  ["esm", "server/main.mjs"],
  ["cjs", "server/main.cjs"],
]) {
  test(`it works in Node when esbuild has bundled it as ${format}`, () => {
    run(
      tool("esbuild"),
      "main.js",
      "--bundle",
      "--platform=node",
      `--format=${format}`,
      `--outfile=${outfile}`,
    );
    expect(run(process.execPath, outfile)).toBe("2,1\n");
  });
}

test("its types need no DOM, and a CommonJS project can use it", () => {
  const strict = ["--strict", "--target", "es2022", "--lib", "es2022", "--pretty", "false", "use.ts"];
  const withNode = ["--typeRoots", near("../../node_modules/@types"), "--types", "node"];
  run(TSC, ...strict, "--noEmit", "--module", "nodenext");
  run(TSC, ...strict, "--noEmit", "--module", "nodenext", ...withNode);
  // Under TypeScript 5, this resolves modules without reading `exports`.
  run(tool("tsc"), ...strict, "--module", "commonjs", "--outDir", "common");
  write("common/package.json", "{}");
  const script = 'require("./common/use.js").use({ a: 1 }).then((seen) => console.log(seen.join()))';
  expect(run(process.execPath, "-e", script)).toBe("2,1\n");
});

test("publint and attw find nothing wrong with it", () => {
  run(tool("publint"), "run", tarball, "--strict");
  // It is an ES module alone, which Node can require. The two other entry points are files for bundlers.
  run(
    tool("attw"),
    tarball,
    "--entrypoints",
    ".",
    "./lab",
    "--ignore-rules",
    "cjs-resolves-to-esm",
    "--no-definitely-typed",
  );
});
