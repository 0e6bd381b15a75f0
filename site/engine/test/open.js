import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Ebb } from "ebbgraph";

export const CLI = fileURLToPath(new URL("../../../bin/ebb", import.meta.url));

/** Never ends by itself, and holds little memory. */
export const ENDLESS = "UNWIND range(1, 1000000000000) AS i WITH i WHERE i < 0";

/** Opens a database that is closed when the test ends. */
export async function open(t, options) {
  const db = await Ebb.open(options);
  t.after(() => db.close());
  return db;
}

/** The first cell of a statement's first row. */
export async function cell(db, text, params) {
  return (await db.query(text, params)).rows[0][0];
}

/** A path in a folder that is deleted when the test ends. */
export function newPath(t) {
  const folder = mkdtempSync(join(tmpdir(), "ebb-test-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return join(folder, "my graph.ebb");
}
