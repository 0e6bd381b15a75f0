import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { age } from "@electric-sql/pglite-age";
import { vertexProperties } from "../fixture.js";

/** PGlite with Apache AGE in this process, in memory. Its fixtures go straight into AGE's tables. */
export async function openAge(folder) {
  const postgres = await PGlite.create({ extensions: { age } });
  // Without containment, `{id: x}` is an equality, which a B-tree serves.
  await postgres.exec(`CREATE EXTENSION age; LOAD 'age'; SET search_path = ag_catalog, public;
    SET age.enable_containment = off; SET work_mem = '256MB'; SELECT create_graph('bench')`);

  async function rowsOf(sql) {
    const [{ rows }] = await postgres.exec(sql, { rowMode: "array" });
    return rows.map((row) => row.map((cell) => (cell?.startsWith('"') ? JSON.parse(cell) : cell)));
  }

  async function throughStaging(file, columns, insert) {
    await postgres.exec(`CREATE TEMP TABLE staging (${columns})`);
    const blob = new Blob([readFileSync(join(folder, file))]);
    await postgres.query("COPY staging FROM '/dev/blob' (FORMAT csv, HEADER)", [], { blob });
    await postgres.exec(`ANALYZE staging; ${insert}; DROP TABLE staging`);
  }

  return {
    dialect: "age",
    query: (text) => rowsOf(wrapped(text)),
    async prepare(text) {
      await postgres.exec(`PREPARE statement(agtype) AS ${wrapped(text, ", $1")}`);
      return {
        query: (params) => rowsOf(`EXECUTE statement('${JSON.stringify(params)}')`),
        close: () => postgres.exec("DEALLOCATE statement"),
      };
    },
    reset: () => postgres.exec("SELECT drop_graph('bench', true); SELECT create_graph('bench'); CHECKPOINT"),
    settle: () => postgres.exec("ANALYZE"),
    index: (label) =>
      postgres.exec(`CREATE INDEX ON bench."${label}" (agtype_access_operator(properties, '"id"'::agtype))`),
    createVertices(count, width) {
      const entries = vertexProperties(width).map(([key, value]) => `'"${key}": ' || (${value})`);
      return postgres.exec(`SELECT create_vlabel('bench', 'V'); INSERT INTO bench."V" (properties)
        SELECT ('{' || array_to_string(ARRAY[${entries}], ', ') || '}')::agtype FROM generate_series(1, ${count}) i`);
    },
    async loadVertices({ label, type, columns, verticesFile }) {
      await postgres.exec(`SELECT create_vlabel('bench', '${label}'), create_elabel('bench', '${type}')`);
      await throughStaging(
        verticesFile,
        Object.entries(columns).map((column) => column.join(" ")),
        `INSERT INTO bench."${label}" SELECT ${graphid(label, "id")}, to_json(staging)::text::agtype FROM staging`,
      );
    },
    // As in AGE's own loader, a vertex's graphid is made from its key, so nothing is looked up.
    loadEdges: ({ label, type, edgeKeys, edgesFile }) =>
      throughStaging(
        edgesFile,
        ["source", "target", ...edgeKeys].map((key) => `${key} int`),
        `INSERT INTO bench."${type}" (start_id, end_id)
          SELECT ${graphid(label, "source")}, ${graphid(label, "target")} FROM staging`,
      ),
  };
}

const graphid = (label, key) => `_graphid((SELECT _label_id('bench', '${label}'))::int, ${key})`;

/** AGE must be told the columns. The workloads have no comma inside an item of RETURN. */
function wrapped(text, parameters = "") {
  const items = text.match(/RETURN (.*?)(ORDER BY|$)/s)?.[1] ?? "";
  const columns = items.split(",").map((_, at) => `c${at} agtype`);
  return `SELECT * FROM cypher('bench', $$ ${text} $$${parameters}) AS (${columns})`;
}
