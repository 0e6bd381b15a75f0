import type { PackedRows, Value } from "ebbgraph";

/** Enough for the rows on a screen. */
const RECENT_ROWS = 256;

interface Page {
  firstRow: number;
  rows: PackedRows;
}

/**
 * A result's rows, packed as the engine sent them. A million rows of arrays would take several times
 * the memory, and hold the page up whenever it collects garbage.
 */
export class RowStore {
  length = 0;
  readonly #pages: Page[] = [];
  readonly #recent = new Map<number, Value[]>();

  append(rows: PackedRows): void {
    this.#pages.push({ firstRow: this.length, rows });
    this.length += rows.length;
  }

  /** Unpacks one row. */
  at(index: number): Value[] {
    const { firstRow, rows } = this.#pageOf(index);
    return rows.at(index - firstRow);
  }

  /** As `at`, for a row that is drawn again and again. */
  cached(index: number): Value[] {
    const row = this.#recent.get(index) ?? this.at(index);
    if (this.#recent.size === RECENT_ROWS) this.#recent.clear();
    this.#recent.set(index, row);
    return row;
  }

  *[Symbol.iterator](): Generator<Value[]> {
    for (const { rows } of this.#pages) for (let i = 0; i < rows.length; i++) yield rows.at(i);
  }

  #pageOf(index: number): Page {
    let [low, high] = [0, this.#pages.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.#pages[middle] as Page).firstRow <= index) low = middle;
      else high = middle - 1;
    }
    return this.#pages[low] as Page;
  }
}
