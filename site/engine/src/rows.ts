import { invalidArgument } from "./error.js";
import type { Batch, Stats } from "./types.js";
import { setEntry, type Value, type ValueMap } from "./values.js";

/** A batch or a result. It is a class so that `objects` costs nothing until it is read. */
export class Rows implements Batch {
  #objects: ValueMap[] | undefined;

  constructor(
    public columns: string[],
    public rows: Value[][],
    public stats: Stats,
  ) {}

  get objects(): ValueMap[] {
    this.#objects ??= toObjects(this.columns, this.rows);
    return this.#objects;
  }
}

function toObjects(columns: string[], rows: Value[][]): ValueMap[] {
  const repeated = columns.find((name, i) => columns.indexOf(name) !== i);
  if (repeated !== undefined) {
    throw invalidArgument(`two columns are named "${repeated}": rename one with AS, or read \`rows\``);
  }
  return rows.map((row) => {
    const object: ValueMap = {};
    for (let i = 0; i < columns.length; i++) setEntry(object, columns[i] as string, row[i] as Value);
    return object;
  });
}
