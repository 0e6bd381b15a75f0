// Runs a page's examples in order, in one folder and on one database. docs/testing.md has the rules.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { format } from "node:util";
import { Ebb } from "../../site/engine/dist/node.js";
import { root } from "./pages.js";

const NOT_RUN = ["fragment", "by-hand"];

const runners = {
  cypher: runStatements,
  sql: runStatements,
  console: runCommands,
  js: runModule,
  csv: ({ mark, body }, { folder }) => writeFileSync(join(folder, mark), body),
  json: ({ mark, body }, { folder }) => writeFileSync(join(folder, mark), body),
  output: ({ body }, { result }) => assertShown(asTable(result), body),
};

export const examplesOf = (page) => page.blocks.filter(({ mark }) => !NOT_RUN.includes(mark));

export async function runPage(page) {
  const folder = mkdtempSync(join(tmpdir(), "ebb-docs-"));
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(join(root, "site/engine"), join(folder, "node_modules/ebbgraph"));
  process.chdir(folder);
  const session = { folder, db: await Ebb.open({ files: folder }), result: undefined };
  try {
    for (const block of examplesOf(page)) await runBlock(block, session);
  } finally {
    await session.db.close();
    process.chdir(root);
    rmSync(folder, { recursive: true });
  }
}

async function runBlock(block, session) {
  try {
    const run = runners[block.language];
    assert.ok(run, `this block cannot be run, so mark it as ${NOT_RUN.join(" or ")}`);
    await run(block, session);
  } catch (cause) {
    throw new Error(`${block.place}: ${cause.message}`, { cause });
  }
}

/** In what a page shows, an ellipsis stands for any text. */
function assertShown(actual, shown) {
  const parts = shown.trim().split("…");
  const pattern = parts.map((part) => part.replaceAll(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("[^]*");
  if (!new RegExp(`^${pattern}$`).test(actual.trim())) assert.equal(actual.trim(), shown.trim());
}

function asTable({ columns, rows, plan }) {
  if (plan) return rows.map(([line]) => JSON.parse(line)).join("\n");
  const widths = columns.map((name, i) => Math.max(name.length, ...rows.map((row) => row[i].length)));
  const line = (cells) => cells.map((cell, i) => cell.padEnd(widths[i])).join(" | ");
  const rule = widths.map((width) => "-".repeat(width)).join("-+-");
  return [line(columns), rule, ...rows.map(line)].map((text) => text.trimEnd()).join("\n");
}

async function runStatements({ body }, session) {
  const lines = body.split("\n");
  let unchecked = lines.filter((line) => /\S\s+(\/\/|--) /.test(line)).length;
  for (const { text, line } of await session.db.split(body)) {
    const lastLine = lines[line - 1 + text.trimEnd().split("\n").length - 1];
    const [, shown] = /;\s+(?:\/\/|--) (.+)$/.exec(lastLine) ?? [];
    if (shown) unchecked--;
    const running = session.db.query(text, {}, { cells: "agtype" });
    if (shown?.startsWith("fails: ")) {
      await assert.rejects(running, { code: shown.slice("fails: ".length) });
      continue;
    }
    session.result = await running;
    if (shown) assertShown(session.result.rows.map((row) => row.join(", ")).join("; "), shown);
  }
  assert.equal(unchecked, 0, "a comment that ends a line must follow a semicolon, and show the result");
}

export function shell(command, cwd) {
  const env = { ...process.env, PATH: join(root, "bin") + delimiter + process.env.PATH };
  return spawnSync("sh", ["-c", `exec 2>&1\n${command}`], { cwd, env, encoding: "utf8" });
}

function runCommands({ body }, { folder }) {
  const [before, ...exchanges] = body.split(/^\$ /m);
  assert.equal(before, "", "a console block starts with a command");
  for (const exchange of exchanges) {
    const [, command, shown] = /^((?:.*\\\n)*.*)\n([\s\S]*)$/.exec(exchange);
    const { stdout, status } = shell(command, folder);
    assertShown(stdout, shown);
    assert.equal(status, /\wError: /.test(shown) ? 1 : 0, `the exit status of ${command}`);
  }
}

async function runModule({ body, place }, { folder, db }) {
  const path = join(folder, `${place.replaceAll(/\W/g, "-")}.mjs`);
  writeFileSync(path, body);
  const printed = [];
  const { log } = console;
  console.log = (...values) => printed.push(format(...values));
  globalThis.db = db;
  try {
    await import(pathToFileURL(path));
  } finally {
    console.log = log;
  }
  const shown = [...body.matchAll(/console\.log\(.*; \/\/ (.+)$/gm)].map(([, text]) => text);
  assertShown(printed.join("\n"), shown.join("\n"));
}
