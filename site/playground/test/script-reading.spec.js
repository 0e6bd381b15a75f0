// What the editor makes of a script and its parameters, tested without a browser.
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { Ebb } from "ebbgraph";
import { tableQuery } from "../src/data/glances.ts";
import { parametersOf, readParameter } from "../src/editor/parameters.ts";
import { findUnknownNames } from "../src/editor/unknown-names.ts";
import { suitsHistory } from "../src/library/library.ts";
import { literals } from "./literals.js";

test("a field's literal is the value that the engine gives it", async () => {
  const literal = literals(2, [
    "TRUE",
    "Null",
    "-0.0",
    "-9223372036854775808",
    "0x1F",
    "-0o17",
    ".5",
    "'1.50'::numeric",
  ]);
  const db = await Ebb.open();
  const text = async (script, params) => (await db.query(script, params, { cells: "agtype" })).rows[0][0];
  const fields = [
    String.raw`[ 'it\'s\N\U0001F30A\ud83c\udf0a' , { é : localdatetime('2024-05-01T10:00'), ${"`a``b`"}: duration("P1D") } ]`,
    ...Array.from({ length: 300 }, () => literal(3)),
  ];
  for (const field of fields) {
    expect(await text("RETURN $v", { v: readParameter(field).value }), field).toBe(
      await text(`RETURN ${field}`),
    );
  }
  await db.close();
});

test("any other field is text, unless it was plainly meant as a list, a map or a number", () => {
  for (const text of [
    "Ada",
    "007",
    " two words ",
    "it's",
    "'tis",
    "nullable",
    "1-2",
    "2024_01",
    "date",
    "C:\\new",
  ]) {
    expect(readParameter(text)).toEqual({ value: text });
  }
  expect(readParameter('{"a": [1]}')).toEqual({ value: { a: [1n] } });
  const flaws = ["[a]", "{a 1}", "[1] x", "['\\q']", "9223372036854775808", "1e999", "[".repeat(100_000)];
  expect(flaws.map((field) => readParameter(field).flaw)).toEqual([
    "expected a value at “a]”",
    "expected a colon at “1}”",
    "expected the end at “x”",
    "\\q is not an escape",
    "9223372036854775808 does not fit a 64-bit integer",
    "1e999 is too large for a float",
    "lists and maps are nested more than 200 deep",
  ]);
  expect(parametersOf("RETURN $a, $`a`, $`b ``c`, '$d', $1")).toEqual(["a", "b `c", "1"]);
});

const CATALOG = {
  names: [{ kind: "property", name: "loose" }],
  labels: [
    { kind: "vertex", label: "Person", properties: ["name", "postal code"] },
    { kind: "edge", label: "KNOWS", properties: ["since"] },
  ],
};

test("only names that are sure to be missing are pointed out", () => {
  // A ¿ stands before each name that should be.
  const scripts = [
    "MATCH (a:Person|¿Robot {name: 'x', ¿age: {x: 1}})-[r:KNOWS|¿LIKES*1..2 {¿when: 1}]->(:!¿A&¿B) RETURN a.¿x.y, r.since",
    "MATCH (:¿KNOWS)-[:¿Person]->(n) WHERE n:¿Cat OR (n:KNOWS) RETURN n {.name, .¿nme, k: n.¿`post code`}, n.`postal code`",
    "MATCH (n WHERE n.¿a > 1) WHERE n.name STARTS WITH 'x' AND (n)-[:¿R]->(:¿L) RETURN n.loose, n.¿set, n.¿limit",
    "MATCH (n) WHERE EXISTS { MATCH (n)-->(m:¿Dog) WHERE m.¿tail } CALL (n) { MATCH (k:¿Cow) RETURN k } RETURN k.¿horn",
    "MATCH p = (n) RETURN [x IN nodes(p) WHERE x:Person | x.any], [(n)-->(m:Person) | m.name], date().year, 1::float",
    "UNWIND [{a: 1}] AS row WITH row, {b: row.c} AS m RETURN row.d, m.e, date.truncate('day', m), $p.f",
    "MATCH (n) WITH properties(n) AS n RETURN n.any; LOAD CSV WITH HEADERS FROM 'f' AS r MATCH (n {name: (r).x}) RETURN r.y",
    "CREATE (:New {k: 1})-[:MADE]->(); MERGE (n:M) ON CREATE SET n.j = n.¿typo, n:S; MATCH (n:New:M:S)-[:MADE]-() RETURN n.k, n.j",
    "UNWIND $rows AS row CREATE (n) SET n += row; MATCH (n:¿Still) RETURN n.any",
    "CREATE (n $props); MATCH (n) RETURN n.any",
    "CREATE INDEX FOR (n:Soon) ON (n.key); CREATE CONSTRAINT c FOR (n:Later) REQUIRE n.id IS UNIQUE; DROP INDEX i",
    "CREATE GENERATED g FOR (n:Person) SET n.twice = 2 VIRTUAL; MATCH (n) RETURN n.twice",
    "MATCH (:¿Here) RETURN '(:Text)'; // (:Comment)\nUSE other; MATCH (:There) RETURN 1",
    "SELECT t.a FROM cypher('g', $$ MATCH (n:Other) RETURN n $$) AS t(a agtype)",
    "RETURN '😀';\nMATCH (é:Person) WHERE '😀' = é.¿nom RETURN 1",
  ];
  for (const marked of scripts) {
    const lines = marked.replaceAll("¿", "").split("\n");
    const found = findUnknownNames(lines.join("\n"), CATALOG);
    for (const { place } of found.toReversed()) {
      lines[place.line - 1] = Array.from(lines[place.line - 1])
        .toSpliced(place.column - 1, 0, "¿")
        .join("");
    }
    expect.soft(lines.join("\n")).toBe(marked);
  }
  const messages = findUnknownNames("MATCH (n:KNOWS:Zebra) RETURN n.postal_code", CATALOG).map(
    ({ message }) => message,
  );
  expect(messages).toEqual([
    "The graph has no label KNOWS. That is an edge type.",
    "The graph has no label Zebra.",
    "The graph has no property postal_code. Did you mean `postal code`?",
  ]);
});

test("a comment in any statement of SQL hides no later parameter", () => {
  for (const statement of [
    "CREATE OR REPLACE VIEW v AS SELECT 1",
    "DROP VIEW v",
    "WITH RECURSIVE t(n) AS (SELECT 1) SELECT n FROM t",
    "WITH t (n) AS MATERIALIZED (SELECT 1) SELECT n FROM t",
    "(SELECT 1) UNION (SELECT 2)",
    'CREATE INDEX ON "T" (n)',
  ]) {
    expect(parametersOf(`${statement} -- it's SQL\n; RETURN $a`), statement).toEqual(["a"]);
  }
  for (const path of ["view", "table_path"]) {
    expect(parametersOf(`CREATE ${path} = ()-[:R]->() WITH 1 AS n MATCH ()--({n: $a}) RETURN n`)).toEqual([
      "a",
    ]);
  }
});

test("the query for a table runs, whichever reserved word is its name", async () => {
  const source = readFileSync(new URL("../../../lexer/sqlname.go", import.meta.url), "utf8");
  const words = /ReservedInSQL = (.*?)\n\n/s.exec(source)[1].match(/\w+/g);
  expect(words).toContain("user");
  const db = await Ebb.open();
  for (const word of words) {
    await db.exec(`CREATE TABLE "${word}" (n int); INSERT INTO "${word}" VALUES (1)`);
    expect((await db.query(tableQuery(word))).rows, word).toEqual([[1]]);
  }
  await db.close();
});

test("the history takes no password, however it is given, and no huge parameter", () => {
  for (const password of ["'secret'", "$secret", '"secret"', "/* new */ 'secret'"]) {
    expect(suitsHistory({ script: `ALTER ROLE reader PASSWORD ${password}` }), password).toBe(false);
  }
  expect(suitsHistory({ script: "CREATE ROLE reader; MATCH (u:User) RETURN u.password" })).toBe(true);
  const withField = (length) => ({ script: "RETURN $a", parameters: { a: "x".repeat(length) } });
  expect([400_000, 500_000].map(withField).map(suitsHistory)).toEqual([true, false]);
});
