import { createRequire } from "node:module";
import { join } from "node:path";
import { vertexProperties } from "../fixture.js";

const BUFFER_POOL_BYTES = 2 ** 31;
const THREADS = 1;

/** kuzu-wasm, or the package of its successor LadybugDB, in this process, in memory, through its synchronous API. */
export async function openKuzu(folder, name = "kuzu-wasm") {
  const kuzu = createRequire(import.meta.url)(`${name}/nodejs/sync`);
  await kuzu.init();
  let database;
  let connection;

  const query = (text) => rowsOf(connection.query(text));
  const copy = (table, file) => query(`COPY ${table} FROM '${join(folder, file)}' (header = true)`);

  // DROP TABLE keeps the table's memory, and a run's fixtures together would pass 4 GB.
  function reset() {
    connection?.close();
    database?.close();
    database = new kuzu.Database(":memory:", BUFFER_POOL_BYTES, THREADS);
    connection = new kuzu.Connection(database, THREADS);
  }

  reset();
  return {
    dialect: "kuzu",
    query,
    reset,
    prepare(text) {
      const statement = connection.prepare(text);
      return {
        query: (params) => rowsOf(connection.execute(statement, params)),
        close: () => statement.close(),
      };
    },
    // The primary key is its index.
    index() {},
    createVertices(count, width) {
      const properties = vertexProperties(width);
      const keys = properties.map(([key]) => key);
      const values = properties.map(([key, value]) => `${value} AS ${key}`);
      query(`CREATE NODE TABLE V(${[...keys, "added"].map((key) => `${key} INT64`)}, PRIMARY KEY (id))`);
      if (count > 0) query(`COPY V(${keys}) FROM (UNWIND range(1, ${count}) AS i RETURN ${values})`);
    },
    loadNetwork({ vertices, edges }) {
      for (const { label, file } of vertices) {
        query(`CREATE NODE TABLE ${label}(id INT64, name STRING, score INT64, PRIMARY KEY (id))`);
        copy(label, file);
      }
      for (const { type, sourceLabel, targetLabel, file } of edges) {
        query(`CREATE REL TABLE ${type}(FROM ${sourceLabel} TO ${targetLabel})`);
        copy(type, file);
      }
    },
    loadVertices({ label, type, columns, edgeKeys, verticesFile }) {
      const declared = Object.entries(columns).map(
        ([key, kind]) => `${key} ${kind === "int" ? "INT64" : "STRING"}`,
      );
      query(`CREATE NODE TABLE ${label}(${declared}, PRIMARY KEY (id))`);
      query(
        `CREATE REL TABLE ${type}(FROM ${label} TO ${label}${edgeKeys.map((key) => `, ${key} INT64`).join("")})`,
      );
      copy(label, verticesFile);
    },
    loadEdges: ({ type, edgesFile }) => copy(type, edgesFile),
  };
}

function rowsOf(result) {
  try {
    if (!result.isSuccess()) throw new Error(result.getErrorMessage());
    return result.getAllRows();
  } finally {
    result.close();
  }
}
