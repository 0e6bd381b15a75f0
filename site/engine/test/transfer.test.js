import assert from "node:assert/strict";
import { test } from "node:test";
import { TypedText } from "ebbgraph";
import { cell, open } from "./open.js";

const people = new Blob(["ID;Name;Born\n1;Ann;21.05.1990\n2;Bob;\n2;Twin;\n"]);
const nodes = { file: people, name: "people.csv", label: "Person" };
const edges = { file: new Blob(['{"source": 1, "target": 2}']), type: "KNOWS", key: undefined };

test("a preview gives the columns, their types and the first rows", async (t) => {
  const db = await open(t);
  const { files } = await db.import({ files: nodes, preview: true });
  assert.deepEqual(files, [
    {
      name: "people.csv",
      as: "nodes",
      format: "csv",
      encoding: "utf-8",
      delimiter: ";",
      headerLine: 1,
      label: "Person",
      rows: 2,
      skipped: 1,
      model: "(:Person {id: ID, name: Name, born: Born})",
      vertices: [
        {
          labels: ["Person"],
          labelColumn: null,
          key: "id",
          keyColumn: "ID",
          properties: ["ID", "Name", "Born"].map((column) => ({ key: column.toLowerCase(), column })),
          made: 2,
          found: 0,
        },
      ],
      edges: [],
      notes: [],
      columns: [
        { name: "ID", role: "id", key: "id", type: "integer", note: null },
        { name: "Name", role: "property", key: "name", type: "string", note: null },
        { name: "Born", role: "property", key: "born", type: "date", note: null },
      ],
      sample: [
        [1, "Ann", new TypedText("date", "1990-05-21")],
        [2, "Bob", null],
        [2, "Twin", null],
      ],
    },
  ]);
  assert.equal(await cell(db, "MATCH (n) RETURN count(*)"), 0);
});

test("a bad row fails the import, or is listed", async (t) => {
  const db = await open(t);
  await assert.rejects(db.import({ nodes, edges }), { code: "DuplicateID", message: /"people.csv", line 4/ });
  const [{ skipped, stats }, known] = await Promise.all([
    db.import({ nodes, edges, skipBadRows: true }),
    cell(db, "MATCH (:Person {name: 'Ann'})-[:KNOWS]->(b) RETURN b.name"),
  ]);
  assert.deepEqual(skipped, [
    { file: "people.csv", line: 4, column: "ID", message: 'an earlier row has the id "2" too' },
  ]);
  assert.deepEqual([stats.vertices_created, stats.edges_created, known], [2, 1, "Bob"]);
  await assert.rejects(db.import(null), /expected an object/);
  await assert.rejects(db.import({ nodes: 7 }), /expected an object/);
});

test("a long import tells its progress, and can be cancelled", async (t) => {
  const db = await open(t);
  const rows = Array.from({ length: 100_000 }, (_, i) => `${i},name ${i}\n`);
  const cancel = new AbortController();
  const onProgress = (fraction) => fraction > 0.6 && cancel.abort();
  await assert.rejects(
    db.import({ nodes: new Blob(["id,name\n", ...rows]) }, { onProgress, signal: cancel.signal }),
    {
      class: "Cancelled",
    },
  );
  assert.equal(await cell(db, "MATCH (n) RETURN count(*)"), 0);
});

test("an export comes in chunks, with notes, and imports again", async (t) => {
  const [from, to] = [await open(t), await open(t)];
  await from.query("UNWIND range(1, 2000) AS i CREATE (:A {i: i})-[:T]->(:B {text: '\uFEFFé'})");
  await from.query("CREATE INDEX by_i FOR (a:A) ON (a.i)");
  const [parts, notes] = [[], []];
  for await (const { file, text } of from.export({ format: "csv" }, { onNote: (note) => notes.push(note) })) {
    assert.equal(file, "main.csv");
    parts.push(text);
  }
  assert.ok(parts.length > 1);
  assert.match(notes.join(), /by_i/);
  await to.import({ files: new Blob(parts) });
  assert.equal(await cell(to, "MATCH (a:A)-[:T]->(:B {text: '\uFEFFé'}) RETURN sum(a.i)"), 2001000);
});
