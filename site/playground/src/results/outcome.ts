import type { Batch, GraphName, Memory, Plan, ScriptStatement, Stats, Value } from "ebbgraph";
import { entitiesIn, isScalar, typeOf } from "../values/types";
import { RowStore } from "./row-store";

/** What the results of one script may hold together. Rows past it are counted, and not kept. */
const KEPT_BYTES = 250 * 2 ** 20;
/** More room for first batches, so that a huge result leaves later statements something to show. */
const RESERVE_BYTES = 50 * 2 ** 20;

/** What one statement has done so far. */
export class Outcome {
  columns: string[] = [];
  /** For each column, the types of its cells that are not null. */
  readonly types: Set<string>[] = [];
  readonly rows = new RowStore();
  /** All that it has returned, kept or not. */
  rowCount = 0;
  hasEntities = false;
  stats: Stats | undefined;
  /** Present once the statement has succeeded. */
  memory: Memory | undefined;
  /** Present once an EXPLAIN or a PROFILE has succeeded. */
  plan: Plan | undefined;
  /** Those that it read, and so where its vertices and edges are from. */
  graphs: GraphName[] = [];
  /** What became of the transaction, if the statement was to end one. */
  ending: "commit" | "rollback" | "none" | undefined;
  /** Whether the script went on to roll back its transaction. */
  undone = false;
  /** The bytes of the rows that the script has kept, up to and with this statement. */
  #keptBytes: number;

  /** `number` is its place in the script, from one, and `earlier` the outcomes before it. */
  constructor(
    readonly number: number,
    readonly statement: ScriptStatement,
    earlier: readonly Outcome[] = [],
  ) {
    const previous = earlier.at(-1);
    this.#keptBytes = previous ? previous.#keptBytes : 0;
  }

  /** Takes a batch of exact cells. */
  add({ columns, rows, packed, stats, memory, plan }: Batch): void {
    const room = this.rowCount === 0 ? KEPT_BYTES + RESERVE_BYTES : KEPT_BYTES;
    if (packed?.length && this.#keptBytes < room) {
      this.rows.append(packed);
      this.#keptBytes += packed.byteLength;
      for (const column of columns.keys()) this.#survey(rows, column);
    }
    Object.assign(this, { columns, stats, memory, plan, rowCount: this.rowCount + rows.length });
  }

  /** Whether its rows are the lines of its plan. Those of a PROFILE are the query's own. */
  get isPlanText(): boolean {
    return this.plan !== undefined && this.columns.length === 1 && this.columns[0] === "plan";
  }

  #survey(rows: Value[][], column: number): void {
    this.types[column] ??= new Set();
    for (const row of rows) {
      const value = row[column] as Value;
      if (value !== null) this.types[column].add(typeOf(value));
      this.hasEntities ||= !isScalar(value) && !entitiesIn(value).next().done;
    }
  }
}
