import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { Ebb } from "../../../site/engine/dist/node.js";
import { vertexProperties } from "../fixture.js";

export const COMMAND = fileURLToPath(new URL("../../../bin/ebb", import.meta.url));

/** Ebb's module in this process, through the npm package. */
export async function openEbb(folder) {
  const database = await Ebb.open({ files: folder });
  return withFixtures({
    database,
    query: async (text) => (await database.query(text)).rows,
    async prepare(text) {
      const statement = await database.prepare(text);
      return {
        query: async (params) => (await statement.query(params)).rows,
        close: () => statement.close(),
      };
    },
  });
}

/** The same module under wazero. A time includes the round trip through the pipe. */
export async function openWazero(folder) {
  const child = spawn(COMMAND, ["pipe", "--files", folder], { stdio: ["pipe", "pipe", "ignore"] });
  await once(child, "spawn").catch((cause) => {
    throw new Error(`cannot start bin/ebb (${cause.code}): run \`make build\` first`);
  });
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function query(text, params) {
    child.stdin.write(`${JSON.stringify({ query: text, params })}\n`);
    const { value, done } = await replies.next();
    if (done) throw new Error("bin/ebb pipe ended without a reply");
    const { rows, error } = JSON.parse(value);
    if (error) throw new Error(`${error.class}: ${error.message}`);
    return rows;
  }
  // The pipe carries the text each time, and the plan cache finds its plan.
  return withFixtures({ query, prepare: (text) => ({ query: (params) => query(text, params), close() {} }) });
}

function withFixtures(engine) {
  const { query } = engine;
  const map = (entries) => `{${entries.map(([key, value]) => `${key}: ${value}`).join(", ")}}`;
  const load = (file) => `LOAD CSV WITH HEADERS FROM 'file:///${file}' AS row`;
  return {
    ...engine,
    dialect: "ebb",
    reset: () => query("DROP GRAPH main"),
    createVertices: (count, width) =>
      query(`UNWIND range(1, ${count}) AS i CREATE (:V ${map(vertexProperties(width))})`),
    index: (label) => query(`CREATE INDEX FOR (n:${label}) ON (n.id)`),
    async loadNetwork({ vertices, edges }) {
      const files = (list) =>
        list.map((one) => map(Object.entries(one).map(([key, text]) => [key, `'${text}'`])));
      await query(`IMPORT {nodes: [${files(vertices)}], edges: [${files(edges)}]}`);
      for (const { label } of vertices)
        await query(`CREATE CONSTRAINT FOR (n:${label}) REQUIRE n.id IS UNIQUE`);
    },
    loadVertices({ label, columns, verticesFile }) {
      const read = ([key, type]) => [key, type === "int" ? `toInteger(row.${key})` : `row.${key}`];
      return query(`${load(verticesFile)} CREATE (:${label} ${map(Object.entries(columns).map(read))})`);
    },
    loadEdges: ({ label, type, edgeKeys, edgesFile }) =>
      query(`${load(edgesFile)}
        MATCH (a:${label} {id: toInteger(row.source)}), (b:${label} {id: toInteger(row.target)})
        CREATE (a)-[:${type} ${map(edgeKeys.map((key) => [key, `toInteger(row.${key})`]))}]->(b)`),
  };
}
