import type { Value } from "ebbgraph";
import { Model } from "../../model";
import type { Outcome } from "../outcome";
import { runPaced, type Steps } from "../pacer";
import type { RowStore } from "../row-store";
import { type Search, searchRows } from "./search";
import { type Sort, sortRows } from "./sort";

/** What the visitor has asked of the table. */
export interface Criteria {
  sort?: Sort;
  search?: Search;
  /** Whether rows without a match are hidden. */
  filters: boolean;
}

/** The answer to some criteria, over the first `count` rows. An index is a row's in the result; a position, in the table. */
interface Answer {
  criteria: Criteria;
  count: number;
  sorted?: Uint32Array;
  found?: Uint8Array;
  /** The index at each position, unless they are the same. */
  shown?: Uint32Array;
  /** The positions of the rows with a match. */
  matches?: Uint32Array;
}

const arrangements = new WeakMap<Outcome, Arrangement>();

/** It outlives the table's view, so that a look at the graph or another statement undoes nothing. */
export function arrangementOf(outcome: Outcome): Arrangement {
  const arrangement = arrangements.get(outcome) ?? new Arrangement(outcome.rows);
  arrangements.set(outcome, arrangement);
  return arrangement;
}

/** Which of a result's rows the table shows, and in what order. The last answer stands until the next is ready. */
export class Arrangement extends Model {
  criteria: Criteria = { filters: false };
  /** The widths, in pixels, that the visitor has given to columns. */
  widths: (number | undefined)[] = [];
  readonly #rows: RowStore;
  #answer: Answer = { criteria: this.criteria, count: 0 };
  #work: { abort: AbortController; done: Promise<void> } | undefined;

  constructor(rows: RowStore) {
    super();
    this.#rows = rows;
  }

  get busy(): boolean {
    return this.#work !== undefined;
  }

  /** The criteria that the rows on show obey. */
  get applied(): Criteria {
    return this.#answer.criteria;
  }

  get length(): number {
    return (this.#answer.shown ?? this.#rows).length;
  }

  get matches(): Uint32Array | undefined {
    return this.#answer.matches;
  }

  at(position: number): Value[] {
    return this.#rows.cached(this.#answer.shown?.[position] ?? position);
  }

  isMatch(position: number): boolean {
    return this.#answer.found?.[this.#answer.shown?.[position] ?? position] === 1;
  }

  /** The rows from one position up to another, as they are arranged now, however slowly they are read. */
  rows(start = 0, end = this.length): Iterable<Value[]> {
    const [rows, { shown }] = [this.#rows, this.#answer];
    return {
      *[Symbol.iterator]() {
        for (let position = start; position < end; position++) yield rows.at(shown?.[position] ?? position);
      },
    };
  }

  /** Resolves once the rows obey the latest criteria. */
  async settled(): Promise<void> {
    while (this.#work) await this.#work.done;
  }

  ask(change: Partial<Criteria>): void {
    this.criteria = { ...this.criteria, ...change };
    this.#start();
  }

  /** Ascending, then descending, then as the rows came. */
  sortBy(column: number): void {
    const sort = this.criteria.sort?.column === column ? this.criteria.sort : undefined;
    this.ask({ sort: sort?.descending ? undefined : { column, descending: sort !== undefined } });
  }

  /** Takes in the rows that a running statement has added. */
  catchUp(): void {
    const { sort, search } = this.criteria;
    if ((sort || search) && !this.busy && this.#answer.count < this.#rows.length) this.#start();
  }

  resize(widths: (number | undefined)[]): void {
    this.widths = widths;
    this.changed();
  }

  #start(): void {
    this.#work?.abort.abort();
    const abort = new AbortController();
    const done = runPaced(this.#arrange(this.criteria, this.#rows.length), abort.signal).then((answer) => {
      if (!answer || abort.signal.aborted) return;
      this.#answer = answer;
      this.#work = undefined;
      this.changed();
    });
    this.#work = { abort, done };
    this.changed();
  }

  *#arrange(criteria: Criteria, count: number): Steps<Answer> {
    const { sort, search, filters } = criteria;
    const last = this.#answer.count === count ? this.#answer : undefined;
    let sorted = last?.criteria.sort === sort ? last?.sorted : undefined;
    if (sort) sorted ??= yield* sortRows(this.#rows, count, sort);
    if (!search) return { criteria, count, sorted, shown: sorted };

    const known = last?.criteria.search === search ? last.found : undefined;
    const found = known ?? (yield* searchRows(this.#rows, count, search));
    const matches = new Uint32Array(found.reduce((sum, flag) => sum + flag, 0));
    const shown = filters ? new Uint32Array(matches.length) : undefined;
    for (let position = 0, match = 0; position < count; position++) {
      const index = sorted?.[position] ?? position;
      if (!found[index]) continue;
      if (shown) shown[match] = index;
      matches[match] = shown ? match : position;
      match++;
    }
    return { criteria, count, sorted, found, shown: shown ?? sorted, matches };
  }
}
