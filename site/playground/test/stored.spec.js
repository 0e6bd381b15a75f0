// Tests the package's stored databases, on each kind of storage that a browser may have.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";
import { build, preview } from "vite";

const CLI = fileURLToPath(new URL("../../../bin/ebb", import.meta.url));
const VERSION_1 = [...readFileSync(new URL("../../../tests/durable/testdata/version1.ebb", import.meta.url))];
const NAME = "../my graph/é";
const COUNT = "MATCH (n) RETURN count(n)";
const NO_OPFS = "delete StorageManager.prototype.getDirectory;";
const OPFS_REFUSES = `StorageManager.prototype.getDirectory = () =>
  Promise.reject(new DOMException("refused", "SecurityError"));`;
const INDEXEDDB_REFUSES = `IDBFactory.prototype.open = () => { throw new DOMException("refused", "UnknownError"); };`;
const NO_LOCKS = "delete Object.getPrototypeOf(navigator).locks;";

const test = base.extend({
  packageUrl: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from the pattern
    async ({}, use, info) => {
      const config = {
        root: fileURLToPath(new URL("package", import.meta.url)),
        configFile: false,
        logLevel: "error",
        build: { outDir: `${info.project.outputDir}/stored-page`, emptyOutDir: true },
        preview: { host: "127.0.0.1", port: 0 },
      };
      await build(config);
      const server = await preview(config);
      await use(server.resolvedUrls.local[0]);
      await server.close();
    },
    { scope: "worker" },
  ],
});

/** Opens a tab whose workers start with `prelude`. Each of its calls gives a result, or an error's code and message. */
async function openTab(context, url, prelude = "") {
  const page = await context.newPage();
  await page.route("**/worker-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `${prelude}\n${await response.text()}` });
  });
  await page.goto(url);
  const call =
    (verb) =>
    (argument, name = NAME) =>
      page.evaluate(inThePage, [verb, argument, name]);
  const verbs = ["open", "cell", "save", "close", "remove", "warning"];
  return { page, ...Object.fromEntries(verbs.map((verb) => [verb, call(verb)])) };
}

async function inThePage([verb, argument, name]) {
  const { Ebb } = globalThis.ebbgraph;
  const { db } = globalThis;
  const verbs = {
    async open() {
      globalThis.db = await Ebb.open({ name: name ?? undefined, from: argument && new Uint8Array(argument) });
    },
    cell: async () => (await db.query(argument)).rows[0]?.[0],
    save: async () => [...(await db.save())],
    warning: async () => db.warning,
    close: () => db.close(),
    remove: () => Ebb.remove(name),
  };
  return verbs[verb]().catch((error) => `${error.code}: ${error.message}`);
}

for (const [storage, prelude] of [
  ["OPFS", ""],
  ["IndexedDB", NO_OPFS],
]) {
  test(`${storage} keeps a database for one tab at a time`, async ({ context, packageUrl }) => {
    const tab = await openTab(context, packageUrl, prelude);
    expect(await tab.open()).toBeUndefined();
    await tab.cell("UNWIND range(1, 60000) AS i CREATE (:V {i: i, s: 'some text ' + toString(i)})");
    // This is enough waste to be compacted.
    for (let round = 0; round < 3; round++) await tab.cell("MATCH (v:V) SET v.i = v.i + 1, v.s = v.s");
    await tab.cell("BEGIN");
    await tab.cell("CREATE (:Uncommitted)");
    await tab.page.reload();
    expect(await tab.open()).toBeUndefined();
    expect(await tab.cell("MATCH (n) RETURN [count(n), min(n.i)]")).toEqual([60000, 4]);

    const second = await openTab(context, packageUrl, prelude);
    const refusals = await Promise.all([second.open(), second.remove()]);
    for (const refusal of refusals) expect(refusal).toMatch(/^DatabaseLocked: .* already open/);
    await tab.close();
    expect(await second.remove()).toBeUndefined();
    await second.open();
    expect(await second.cell(COUNT)).toBe(0);
  });

  test(`${storage} takes a good copy over a damaged file, and no half copy`, async ({
    context,
    packageUrl,
  }) => {
    const tab = await openTab(context, packageUrl, prelude);
    // The first release's file has a log of commits, which a saved copy does not.
    const count = await countIn(tab, VERSION_1);
    await tab.cell("UNWIND range(1, 5000) AS i CREATE (:V {i: i})");
    const good = await tab.save();
    const halfOf = (bytes) => bytes.slice(0, bytes.length >> 1);
    await tab.page.evaluate(storeAsFirstRelease, [storage, NAME, VERSION_1]);
    for (const cut of [halfOf(good), VERSION_1.slice(0, -1)])
      expect(await tab.open(cut)).toMatch(/^DamagedDatabase/);
    await tab.open();
    expect(await tab.cell(COUNT)).toBe(count);
    await tab.close();

    await tab.page.evaluate(storeAsFirstRelease, [storage, NAME, halfOf(VERSION_1)]);
    expect(await tab.open()).toMatch(/^DamagedDatabase/);
    expect(await tab.open(good)).toBeUndefined();
    await tab.page.reload();
    await tab.open();
    expect(await tab.cell(COUNT)).toBe(count + 5000);
  });

  test(`${storage} that is full fails the commit alone`, async ({ context, packageUrl }) => {
    const tab = await openTab(context, packageUrl, prelude);
    const devtools = await context.newCDPSession(tab.page);
    const { origin } = new URL(packageUrl);
    await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 << 20 });
    await tab.open();
    await tab.cell("CREATE (:Before)");
    expect(await tab.cell("UNWIND range(1, 60000) AS i CREATE (:V {s: randomUUID()})")).toMatch(
      /^WriteFailed: .* storage for this site is full/,
    );
    expect(await tab.cell(COUNT)).toBe(1);
    // Chromium goes on counting an aborted IndexedDB transaction against the quota.
    if (storage === "IndexedDB") await devtools.send("Storage.overrideQuotaForOrigin", { origin });
    expect(await tab.cell("CREATE (:After) RETURN 1")).toBe(1);
    await tab.page.reload();
    await tab.open();
    expect(await tab.cell(COUNT)).toBe(2);
  });
}

test("a file goes from the browser to the CLI and back", async ({ context, packageUrl }, info) => {
  const tab = await openTab(context, packageUrl);
  await tab.open();
  await tab.cell("CREATE (:City {name: 'Mazatlán', since: date('1531-05-14')})");
  const path = info.outputPath("saved.ebb");
  writeFileSync(path, new Uint8Array(await tab.save()));
  await tab.close();
  execFileSync(
    CLI,
    ["run", "--engine", "native", "--db", path, "-c", "MATCH (c) SET c.year = c.since.year"],
    {
      stdio: "pipe",
    },
  );

  expect(await tab.open([1, 2, 3])).toMatch(/^NotADatabase/);
  await tab.open([...readFileSync(path)]);
  await tab.page.reload();
  await tab.open();
  expect(await tab.cell("MATCH (c) RETURN [c.name, c.year]")).toEqual(["Mazatlán", 1531]);
});

test("without locks the first tab to write wins, and a later browser finds its data", async ({
  context,
  packageUrl,
}) => {
  const first = await openTab(context, packageUrl, NO_OPFS + NO_LOCKS);
  const second = await openTab(context, packageUrl, NO_OPFS + NO_LOCKS);
  await first.open();
  await second.open();
  await first.cell("CREATE (:First)");
  expect(await second.cell("CREATE (:Second)")).toMatch(/^WriteFailed: .* another tab/);
  await first.cell("CREATE (:First)");
  const later = await openTab(context, packageUrl);
  await later.open();
  expect(await later.cell("MATCH (n) RETURN collect(labels(n)[0])")).toEqual(["First", "First"]);
});

/** Stores a file as the first release did, in "OPFS" or in "IndexedDB". */
async function storeAsFirstRelease([where, name, bytes]) {
  const request = indexedDB.open("ebb-databases", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("files");
  await new Promise((resolve) => request.addEventListener("success", resolve));
  if (where === "OPFS") {
    const root = await navigator.storage.getDirectory();
    const folder = await root.getDirectoryHandle("ebb-databases", { create: true });
    const file = await folder.getFileHandle(`${encodeURIComponent(name)}.ebb`, { create: true });
    await new Blob([new Uint8Array(bytes)]).stream().pipeTo(await file.createWritable());
  } else {
    const transaction = request.result.transaction("files", "readwrite");
    const store = transaction.objectStore("files");
    store.put({ length: bytes.length, revision: "1-2" }, [name]);
    const pageBytes = 16 << 10;
    for (let at = 0; at < bytes.length; at += pageBytes) {
      const page = new Uint8Array(pageBytes);
      page.set(bytes.slice(at, at + pageBytes));
      store.put(page, [name, at / pageBytes]);
    }
    await new Promise((resolve) => transaction.addEventListener("complete", resolve));
  }
  request.result.close();
}

async function countIn(tab, bytes) {
  await tab.open(bytes, null);
  return tab.cell(COUNT);
}

for (const [trouble, prelude] of [
  ["is missing", NO_OPFS],
  ["refuses", OPFS_REFUSES],
]) {
  test(`no second database is made while OPFS ${trouble}`, async ({ context, packageUrl }) => {
    const tab = await openTab(context, packageUrl);
    await tab.open();
    await tab.cell("CREATE ()");
    await tab.close();

    const troubled = await openTab(context, packageUrl, prelude);
    await troubled.page.evaluate(`${prelude} undefined`);
    expect(await troubled.open()).toMatch(/^StorageUnavailable: .* private file system/);
    expect(await troubled.remove()).toMatch(/^StorageUnavailable/);
    await tab.open();
    expect(await tab.cell(COUNT)).toBe(1);
  });
}

test("no second database is made while IndexedDB refuses", async ({ context, packageUrl }) => {
  const tab = await openTab(context, packageUrl, OPFS_REFUSES);
  await tab.open();
  await tab.cell("CREATE ()");
  await tab.close();
  expect(await (await openTab(context, packageUrl, INDEXEDDB_REFUSES)).open()).toMatch(/^StorageUnavailable/);

  const later = await openTab(context, packageUrl);
  await later.open();
  expect(await later.cell(COUNT)).toBe(1);
});

test("the first release's database in OPFS is not hidden by a refusal", async ({ context, packageUrl }) => {
  const tab = await openTab(context, packageUrl);
  await tab.page.evaluate(storeAsFirstRelease, ["OPFS", NAME, VERSION_1]);
  expect(await (await openTab(context, packageUrl, NO_OPFS)).open()).toMatch(/^StorageUnavailable/);
  const count = await countIn(tab, VERSION_1);
  expect(count).toBeGreaterThan(0);
  await tab.open();
  expect([await tab.cell(COUNT), await tab.warning()]).toEqual([count, undefined]);
});

test("both of the first release's databases under one name open", async ({ context, packageUrl }) => {
  const tab = await openTab(context, packageUrl);
  const count = await countIn(tab, VERSION_1);
  await tab.cell("CREATE ()");
  await tab.page.evaluate(storeAsFirstRelease, ["OPFS", NAME, await tab.save()]);
  await tab.page.evaluate(storeAsFirstRelease, ["IndexedDB", NAME, VERSION_1]);
  const second = `${NAME} (IndexedDB)`;

  await tab.open();
  expect(await tab.cell(COUNT)).toBe(count + 1);
  expect(await tab.warning()).toContain(second);
  await tab.close();
  await tab.open(undefined, second);
  expect(await tab.cell(COUNT)).toBe(count);
  await tab.close();
  await tab.remove(undefined, second);
  await tab.open();
  expect([await tab.cell(COUNT), await tab.warning()]).toEqual([count + 1, undefined]);
});

test("a file that is still held is waited for, by WebKit's error too", async ({ context, packageUrl }) => {
  const heldTwice = `{
    const { createSyncAccessHandle } = FileSystemFileHandle.prototype;
    let refusals = 2;
    FileSystemFileHandle.prototype.createSyncAccessHandle = function () {
      const isHeld = this.name.endsWith(".ebb") && refusals-- > 0;
      return isHeld ? Promise.reject(new DOMException("held", "InvalidStateError")) : createSyncAccessHandle.call(this);
    };
  }`;
  expect(await (await openTab(context, packageUrl, heldTwice)).open()).toBeUndefined();
});

test("a named database asks not to be evicted, and does not wait for the answer", async ({
  context,
  packageUrl,
}) => {
  const { page } = await openTab(context, packageUrl);
  const answers = await page.evaluate(async () => {
    const { Ebb } = globalThis.ebbgraph;
    const asked = [];
    navigator.storage.persist = () => new Promise((answer) => asked.push(answer));
    const databases = [await Ebb.open(), await Ebb.open({ name: "a" }), await Ebb.open({ name: "b" })];
    asked[0](true);
    asked[1](false);
    return Promise.all(databases.map((db) => db.persisted()));
  });
  expect(answers).toEqual([false, true, false]);
});
