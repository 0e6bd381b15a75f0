import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

/** DuckDB-Wasm in this process, in memory, through its blocking API. It has one thread. */
export async function openDuckDb(folder) {
  const require = createRequire(import.meta.url);
  const duckdb = require("@duckdb/duckdb-wasm/blocking");
  const bundle = (name) => ({ mainModule: require.resolve(`@duckdb/duckdb-wasm/dist/duckdb-${name}.wasm`) });
  const bundles = { mvp: bundle("mvp"), eh: bundle("eh") };
  const database = await duckdb.createDuckDB(bundles, new duckdb.VoidLogger(), duckdb.NODE_RUNTIME);
  await database.instantiate();
  const connection = database.connect();
  const query = (text) => Array.from(connection.query(text), (row) => row.toArray());
  // It would otherwise fetch extensions from the network.
  query("SET autoinstall_known_extensions = false");
  query("SET autoload_known_extensions = false");
  return {
    dialect: "sql",
    query,
    reset() {},
    loadNetwork({ vertices, edges }) {
      for (const { label, type, file } of [...vertices, ...edges]) {
        database.registerFileBuffer(file, readFileSync(join(folder, file)));
        query(`CREATE OR REPLACE TABLE ${label ?? type} AS SELECT * FROM read_csv('${file}')`);
      }
    },
  };
}
