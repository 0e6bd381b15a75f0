import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { linkSync, readdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { Ebb } from "ebbgraph";
import { CLI, cell, newPath, open } from "./open.js";

const HOLD = `
  const { Ebb } = await import(${JSON.stringify(import.meta.resolve("ebbgraph"))});
  const db = await Ebb.open({ name: process.argv[1] });
  process.stdin.on("data", async () => console.log(await db.query("CREATE ()")));`;

/** Each commits a vertex for a line of input, answers, and holds the file until its input ends. */
const HOLDERS = {
  Node: [process.execPath, "--input-type=module", "-e", HOLD],
  Go: [CLI, "pipe", "--engine", "native", "--db"],
};
const REQUEST = '{"query": "CREATE ()"}\n';

/** Containers on one volume share the file system, and no network. */
const OWN_NETWORK = ["unshare", "--map-root-user", "--net"];
const canUnshare = spawnSync(OWN_NETWORK[0], [...OWN_NETWORK.slice(1), "true"]).status === 0;

for (const [host, holder] of Object.entries(HOLDERS)) {
  for (const [where, prefix] of [
    ["another process", []],
    ["another network namespace", OWN_NETWORK],
  ]) {
    const skip = prefix === OWN_NETWORK && !canUnshare && "this system makes no namespaces";
    test(`a file is never shared with ${host} in ${where}, and a crash frees it`, { skip }, async (t) => {
      const name = newPath(t);
      const [program, ...args] = [...prefix, ...holder, name];
      const db = await open(t, { name });
      assert.match(spawnSync(program, args, { input: REQUEST, encoding: "utf8" }).stderr, /already open/);
      await db.close();

      const other = spawn(program, args);
      t.after(() => other.kill());
      other.stdin.write(REQUEST);
      await once(other.stdout, "data");
      await assert.rejects(Ebb.open({ name }), { code: "DatabaseLocked" });
      await assert.rejects(Ebb.remove(name), { code: "DatabaseLocked" });
      other.kill("SIGKILL");
      await once(other, "exit");
      assert.equal(await cell(await open(t, { name }), "MATCH (n) RETURN count(n)"), 1);
      assert.equal(readdirSync(dirname(name)).length, 1);
    });
  }
}

test("the lock holds within a program, under any of the file's names", async (t) => {
  const name = newPath(t);
  await open(t, { name });
  symlinkSync(name, `${name}.soft`);
  linkSync(name, `${name}.hard`);
  for (const alias of [name, `${name}.soft`, `${name}.hard`]) {
    await assert.rejects(Ebb.open({ name: alias }), { class: "FileError", code: "DatabaseLocked" });
  }
});
