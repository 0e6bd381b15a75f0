// Lists what each part of the module adds to the download.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const ROOT = fileURLToPath(new URL("../../", import.meta.url));
const SECTION = { custom: 0, imports: 2, code: 10 };
const FUNCTION_NAMES = 1;

/** A function belongs to the first part that its package matches. */
const PARTS = [
  [
    "SQL's parser, binder, types, functions and catalog",
    /^(core_internal_(sql|syscatalog|catalog|ddl|dialect)|executor_(sql|jsonpath))/,
  ],
  ["Cypher's lexer, parser and binder", /^(lexer|core_internal_(ast|parser|binder|spelling))/],
  ["The planner and EXPLAIN", /^(core_internal_(planner|explain)|executor_plan)/],
  ["Import and export", /^executor_transfer/],
  ["Graph algorithms", /^executor_algorithm/],
  ["Indexes, with vector and text search", /^executor_(index|similarity)/],
  ["Cypher's functions, APOC and regular expressions", /^executor_(function|regex|unitext)/],
  ["The store and the database file", /^(executor_store|core_internal_storage)/],
  ["Operators, expressions, paths and writes", /^executor/],
  ["Values and memory contexts", /^(agtype|ctx)/],
  ["Connections, commands, messages and the lab", /^(core|main)/],
  ["Go's runtime and libraries", /^/],
];

class Reader {
  at = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  unsigned() {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  sized() {
    const length = this.unsigned();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  list(readItem) {
    return Array.from({ length: this.unsigned() }, () => readItem(this));
  }

  /** Reads the rest as sections, by their ids. */
  sections() {
    const sections = new Map();
    while (this.at < this.bytes.length) sections.set(this.unsigned(), new Reader(this.sized()));
    return sections;
  }
}

/** Gives each part's functions in a module that has their names. */
function bodiesByPart(module) {
  const sections = new Reader(module.subarray(8)).sections();
  const custom = sections.get(SECTION.custom);
  custom.sized(); // the section's own name
  const named = custom.sections().get(FUNCTION_NAMES);
  const names = new Map(named.list((entry) => [entry.unsigned(), entry.sized().toString()]));
  const imports = sections.get(SECTION.imports).unsigned();
  const bodies = sections.get(SECTION.code).list((entry) => entry.sized());
  const parts = new Map(PARTS.map(([part]) => [part, []]));
  for (const [n, body] of bodies.entries()) {
    const name = names.get(imports + n).replace("github.com_ebbgraph_ebb_", "");
    parts.get(PARTS.find(([, packages]) => packages.test(name))[0]).push(body);
  }
  return parts;
}

const gzipped = (bytes) => gzipSync(bytes, { level: 9 }).length;
const print = (part, bytes) => console.log(`| ${part} | ${Math.round(bytes / 1000)} |`);

execFileSync("go", ["run", "./wasm/build/cmd", "-debug", "bin/linked.wasm", "bin/named.wasm"], { cwd: ROOT });
const shipped = readFileSync(`${ROOT}bin/ebb.wasm`);
const code = gzipped(new Reader(shipped.subarray(8)).sections().get(SECTION.code).bytes);

// The shipped module has no names, so its code is divided in the proportions of a build that has them.
const shares = [...bodiesByPart(readFileSync(`${ROOT}bin/named.wasm`))]
  .map(([part, bodies]) => [part, gzipped(Buffer.concat(bodies))])
  .sort(([, a], [, b]) => b - a);
const whole = shares.reduce((sum, [, bytes]) => sum + bytes, 0);

console.log("| Part | kB, gzipped |\n| --- | ---: |");
for (const [part, bytes] of shares) print(part, (code * bytes) / whole);
print("Data: Go's types and function table, time zones, and text", gzipped(shipped) - code);
print("The whole module", gzipped(shipped));
