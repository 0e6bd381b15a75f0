import { charactersOf, isQuery, type Query } from "../editor/draft";
import { Model } from "../model";
import { readStored, writeStored } from "../stored";

/** The browser gives a page a few megabytes in all, and saved queries matter more than the history. */
const HISTORY = { entries: 100, characters: 500_000 };

/** A role's password may also be in a parameter's field, or in the wrong quotes. */
const PASSWORD = /\bpassword\s*(e?'|\$\w*\$)|\b(create|alter)\s+(role|user)\b[^;]{0,200}\bpassword\b/i;

export interface Saved extends Query {
  name: string;
}

export interface Remembered extends Query {
  /** When it was last run, in milliseconds since 1970. */
  at: number;
}

/** The visitor's saved queries, and the scripts that they have run, latest first. */
export class Library extends Model {
  /** The saved queries that were deleted or replaced during this visit, latest first. */
  removed: Saved[] = [];
  /** What Clear has taken out of the history during this visit. */
  cleared: Remembered[] = [];

  constructor() {
    super();
    addEventListener("storage", () => this.changed());
  }

  // Both lists are read afresh each time, since another tab may have added to them.
  get saved(): Saved[] {
    return readList("saved", ({ name }) => typeof name === "string");
  }

  get history(): Remembered[] {
    return readList("history", ({ at }) => Number.isFinite(at));
  }

  /** Replaces any query of that name, and tells whether the browser had room. */
  save(entry: Saved): boolean {
    return this.#replace(entry.name, [entry]);
  }

  remove({ name }: Saved): void {
    this.#replace(name, []);
  }

  /** Saves a removed query again, under a new name if another has taken its own. */
  bringBack(entry: Saved): void {
    const taken = new Set(this.saved.map(({ name }) => name));
    let { name } = entry;
    for (let number = 2; taken.has(name); number++) name = `${entry.name} (${number})`;
    if (this.save({ ...entry, name })) this.removed = this.removed.filter((other) => other !== entry);
    this.changed();
  }

  /** Tells whether it is in the history. */
  remember(query: Query): boolean {
    return suitsHistory(query) && this.#writeHistory([{ ...query, at: Date.now() }, ...this.history]);
  }

  clearHistory(): void {
    this.cleared = [...this.history, ...this.cleared];
    this.#writeHistory([]);
  }

  bringBackHistory(): void {
    if (this.#writeHistory([...this.history, ...this.cleared])) this.cleared = [];
    this.changed();
  }

  #replace(name: string, entries: Saved[]): boolean {
    const { saved } = this;
    const old = saved.find((entry) => entry.name === name);
    const written = this.#write("saved", [...entries, ...saved.filter((entry) => entry !== old)]);
    if (written && old && !entries.some((entry) => keyOf(entry) === keyOf(old))) this.removed.unshift(old);
    this.changed();
    return written;
  }

  /** Keeps the first of each query, as far as there is room. */
  #writeHistory(all: Remembered[]): boolean {
    const seen = new Set<string>();
    const entries = all.filter((entry) => !seen.has(keyOf(entry)) && seen.add(keyOf(entry)));
    let characters = 0;
    const kept = entries.slice(0, HISTORY.entries).filter((entry) => {
      characters += charactersOf(entry);
      return characters <= HISTORY.characters;
    });
    return this.#write("history", kept);
  }

  #write(name: string, list: Query[]): boolean {
    const written = writeStored(name, list);
    this.changed();
    return written;
  }
}

/** The history has no room for a very long query, and keeps no password. */
export function suitsHistory(query: Query): boolean {
  return query.script !== "" && charactersOf(query) <= HISTORY.characters && !PASSWORD.test(query.script);
}

/** The same script with other values for its parameters is another query. */
export function keyOf({ script, parameters = {} }: Query): string {
  return JSON.stringify([script, Object.entries(parameters).sort()]);
}

function readList<Entry extends Query>(name: string, isValid: (entry: Entry) => boolean): Entry[] {
  return (readStored<Entry[]>(name, Array.isArray) ?? []).filter((entry) => isQuery(entry) && isValid(entry));
}
