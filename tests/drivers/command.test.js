// `ebb listen` itself: what it prints, refuses and leaves behind.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import pg from "pg";
import { cli, engine, listen } from "./listen.js";

function folder(t) {
  const path = mkdtempSync(join(tmpdir(), "ebb-listen-"));
  t.after(() => rmSync(path, { recursive: true }));
  return path;
}

async function connect({ dsn }) {
  const client = new pg.Client({ connectionString: dsn });
  client.on("error", () => {}); // the server's stopping is one
  await client.connect();
  return client;
}

test("SIGTERM rolls back what is open, and closes the file", async (t) => {
  const file = join(folder(t), "kept.ebb");
  const server = await listen(t, ["--db", file, "--set", "work_mem=1MB"], { password: "given" });
  const client = await connect(server);
  assert.deepEqual((await client.query("SHOW work_mem")).rows, [{ work_mem: "1MB" }]);
  await client.query("CREATE (:Kept)");
  await client.query("BEGIN; CREATE (:Lost)");
  assert.equal(await server.stop(), 0);
  const query = ["--format", "csv", "-c", "MATCH (n) RETURN label(n) AS label"];
  const { stdout, stderr } = spawnSync(cli, ["run", ...engine, "--db", file, ...query], { encoding: "utf8" });
  assert.deepEqual([stdout.split(/\s+/), stderr], [["label", "Kept", ""], ""]);
});

test("a client reads files only with --files", async (t) => {
  const cwd = folder(t);
  writeFileSync(join(cwd, "one.csv"), "1\n");
  const load = "LOAD CSV FROM 'file:///one.csv' AS line RETURN line";
  const [closed, open] = [await listen(t, [], { cwd }), await listen(t, ["--files", cwd])];
  await assert.rejects((await connect(closed)).query(load), /no folder to read from/);
  assert.deepEqual((await (await connect(open)).query(load)).rows, [{ line: '["1"]' }]);
  assert.match(open.password, /^\w{26}$/);
  assert.notEqual(open.password, closed.password);
});

test("what would be unsafe is refused before anything is opened", (t) => {
  // Were a refusal missing, the database could not be opened, so the command would still not listen.
  const nowhere = ["--db", join(folder(t), "no", "such.ebb")];
  for (const [flags, password, complaint] of [
    ["--bolt 0.0.0.0:0", "given", /beyond loopback needs TLS/],
    ["--postgres :0 --no-auth --no-tls", undefined, /--no-auth cannot be used/],
    ["--bolt 127.0.0.1:0", "", /EBB_PASSWORD is empty/],
    ["--bolt 127.0.0.1:0 --role red", "given", /--role does not apply/],
    ["--bolt 7687", "given", /host:port/],
  ]) {
    const env = { ...process.env, EBB_PASSWORD: password };
    const { status, stderr } = spawnSync(cli, ["listen", ...nowhere, ...flags.split(" ")], { env });
    assert.match(String(stderr), complaint);
    assert.equal(status, 2);
  }
});
