import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { sheetsOf } from "ebbgraph";
import { zipSync } from "fflate";
import { cell, open } from "./open.js";

// The command runs the same cases, so that its readers agree with these.
const folder = new URL("../../../tests/transfer/testdata/formats/", import.meta.url);
const read = (name) => readFileSync(new URL(name, folder));

async function graphLines(db) {
  const lines = async (query) =>
    (await db.query(query, {}, { cells: "agtype" })).rows.map((row) => row.join(" "));
  const vertices = await lines("MATCH (n) RETURN labels(n), properties(n)");
  return [
    ...vertices,
    ...(await lines("MATCH (a)-[r]->(b) RETURN a.id, type(r), properties(r), b.id")),
  ].sort();
}

test("each format gives its graph, or is refused with the cause", async (t) => {
  const db = await open(t);
  for (const line of String(read("cases.jsonl")).trim().split("\n")) {
    const { name, files, error, graph = [] } = JSON.parse(line);
    const sources = files.map(({ file, text, latin1, ...options }) => {
      const content = latin1 ? Buffer.from(latin1, "latin1") : (text ?? read(file));
      return { file: new File([content], file), ...options };
    });
    await db.query("DROP GRAPH main");
    const importing = db.import({ files: sources });
    await (error
      ? assert.rejects(importing, { name: "EbbError", message: new RegExp(error) }, name)
      : importing);
    assert.deepEqual(await graphLines(db), graph.sort(), name);
  }
});

test("a format is told by its content or its name, wherever the file is, and the import keeps its turn", async (t) => {
  const db = await open(t, { files: fileURLToPath(folder) });
  await db.addFile("a b.gml.gz", gzipSync("graph [ node [ id 1 ] ]"));
  const files = [new Blob([read("one.xlsx")]), "kinds.parquet", "file:///a%20b.gml.gz"];
  const [report, count] = await Promise.all([db.import({ files }), cell(db, "MATCH (n) RETURN count(*)")]);
  assert.deepEqual(
    [count, ...report.files.map(({ format }) => format)],
    [5, "xlsx", "parquet", "gml", "gml"],
  );
  await assert.rejects(db.import({ files: "none.xlsx" }), { code: "FileNotFound" });
  await assert.rejects(db.import({ files: "file:///%ff.gml" }), { code: "FileNotFound" });
  await db.addFile("é.txt", "graph [ node [ id 2 ] ]");
  assert.equal((await db.import({ files: "file:///%C3%A9.txt", format: "GML" })).stats.vertices_created, 1);
  assert.deepEqual(await sheetsOf(new Blob([read("two.xlsx")])), ["People", "Knows"]);
  assert.deepEqual(await sheetsOf(new Blob(["a,b"])), []);
});

test("what unpacks too far is refused", async (t) => {
  const db = await open(t);
  const zeros = new Uint8Array(65 << 20);
  for (const packed of [gzipSync(zeros), zipSync({ "xl/workbook.xml": zeros }, { level: 1 })]) {
    await assert.rejects(db.import({ files: new Blob([packed]) }), /it unpacks to more than 64 MB/);
  }
});

test("LOAD CSV reads a file that was added under its URL, and fetches none", async (t) => {
  const db = await open(t);
  const url = "https://example.invalid/a.csv";
  const load = () => cell(db, `LOAD CSV FROM '${url}' AS row RETURN row[0]`);
  await assert.rejects(load(), { code: "UnsupportedURL" });
  await db.addFile(url, Buffer.from("\ufeffé", "utf16le"));
  assert.equal(await load(), "é");
});
