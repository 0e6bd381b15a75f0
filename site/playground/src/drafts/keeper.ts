import type { Draft, Query } from "../editor/draft";
import { Model } from "../model";
import { readStored, writeStored } from "../stored";
import {
  type DraftRecord,
  deleteDraft,
  findDraft,
  listDrafts,
  newDraftId,
  readDraft,
  writeDraft,
} from "./records";

const WRITE_DELAY_MS = 300;
/** How long a page that is being reloaded may take to let go of its draft. */
const HANDOVER_MS = 1000;
/** A browser that restarts brings its tabs back one by one, and each then looks for its record. */
const MOST_TABS = 10;

/**
 * Keeps one tab's draft in the browser. A tab holds a lock on the record that it writes. It takes over
 * the record that it started from only if no other tab holds that, and otherwise makes its own.
 */
export class DraftKeeper extends Model {
  /** Whether the browser refused the latest write. */
  refused = false;
  readonly #draft: Draft;
  readonly #link: string | undefined;
  /** The name of the tab's own value that says which record is its draft. */
  readonly #pointer: string;
  #id = newDraftId();
  /** The way to let go of each lock that it holds, by its record's id. */
  readonly #locks = new Map<string, () => void>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #writing: Promise<unknown> | undefined;
  #restoring = false;

  /** With a link, it keeps only the visitor's edits to that link's script. */
  constructor(draft: Draft, link: string | undefined) {
    super();
    this.#draft = draft;
    this.#link = link;
    this.#pointer = link ? `draft of ${link}` : "draft";
    void this.#claim(this.#id);
    draft.subscribe(() => {
      if (!this.#restoring) this.#timer ??= setTimeout(() => this.flush(), WRITE_DELAY_MS);
    });
    // A phone may end a hidden page without another word.
    addEventListener("visibilitychange", () => this.flush());
    addEventListener("pagehide", () => this.flush());
    addEventListener("storage", () => this.changed());
  }

  /** The typed drafts of other tabs and of shared links, whether or not they are still open. */
  get others(): DraftRecord[] {
    return listDrafts().filter(({ id, typedIn, script }) => id !== this.#id && typedIn && script.trim());
  }

  /** Puts the tab's draft in the editor, or in a new tab the latest. */
  async restore(): Promise<void> {
    const ownId = readStored<string>(this.#pointer, (value) => typeof value === "string", "tab");
    const own = ownId === undefined ? undefined : findDraft(ownId);
    const record = own ?? (this.#link ? undefined : listDrafts().find(({ ofLink }) => !ofLink));
    if (!record) return;
    const query = await readDraft(record);
    if (this.#draft.typedIn) return;
    this.show(query, record.typedIn);
    void this.#takeOver(record, own !== undefined).then(() => this.#tidy());
  }

  /** Puts in the editor what need not be written until it changes. */
  show(query: Query, typedIn = false): void {
    this.#restoring = true;
    this.#draft.open(query);
    this.#draft.typedIn = typedIn;
    this.#restoring = false;
  }

  /** Writes any change now. Tells whether all that the visitor typed is then stored. */
  flush(): boolean {
    if (this.#timer !== undefined) this.#write();
    return !this.#draft.typedIn || (!this.refused && !this.#writing);
  }

  /** Leaves the present draft among the others, and goes on in a new record. */
  setAside(): void {
    this.#write();
    this.#release(this.#id);
    this.#id = newDraftId();
    void this.#claim(this.#id);
    this.changed();
  }

  /** Deletes another draft, unless its tab is still open. Tells whether it did. */
  async discard({ id }: DraftRecord): Promise<boolean> {
    const isOpen = await navigator.locks?.request(lockName(id), { ifAvailable: true }, (lock) => !lock);
    if (!isOpen) deleteDraft(id);
    this.changed();
    return !isOpen;
  }

  #write(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const { query, typedIn } = this.#draft;
    if (!typedIn && this.#link) {
      deleteDraft(this.#id);
      return;
    }
    const record = { ...query, id: this.#id, at: Date.now(), typedIn, ofLink: this.#link !== undefined };
    writeStored(this.#pointer, record.id, "tab");
    const note = (written: boolean) => {
      this.refused = !written;
      this.changed();
    };
    // A short draft must not be overtaken by the long one before it.
    const written = this.#writing ? this.#writing.then(() => writeDraft(record)) : writeDraft(record);
    if (typeof written === "boolean") {
      note(written);
      return;
    }
    const writing = written.then((result) => {
      if (this.#writing === writing) this.#writing = undefined;
      note(result);
    });
    this.#writing = writing;
  }

  async #takeOver(record: DraftRecord, wasOwn: boolean): Promise<void> {
    const fresh = this.#id;
    // Without locks, only a reload shows that the record's last tab has gone.
    const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    const isFree = navigator.locks
      ? await this.#claim(record.id, { signal: AbortSignal.timeout(HANDOVER_MS) })
      : wasOwn && visit?.type === "reload";
    if (!isFree) return;
    // Its tab may have written to it as it closed, or this one may have moved on meanwhile.
    if (findDraft(record.id)?.at !== record.at || this.#id !== fresh || this.#writing) {
      this.#release(record.id);
      return;
    }
    this.#id = record.id;
    writeStored(this.#pointer, record.id, "tab");
    if (findDraft(fresh)) {
      this.#write();
      deleteDraft(fresh);
    }
    this.#release(fresh);
    this.changed();
  }

  /** What a closed tab had only opened is a sample's example or a saved query, and so is kept elsewhere. */
  async #tidy(): Promise<void> {
    const others = listDrafts().filter(({ id }) => id !== this.#id);
    for (const record of others.slice(MOST_TABS)) if (!record.typedIn) await this.discard(record);
  }

  /** Holds a record's lock until it is released. Tells whether it got it before the signal. */
  #claim(id: string, options: LockOptions = {}): Promise<boolean> {
    const held = new Promise<void>((release) => this.#locks.set(id, release));
    return new Promise((resolve) => {
      const hold = () => {
        resolve(true);
        return held;
      };
      navigator.locks?.request(lockName(id), options, hold).catch(() => resolve(false));
    });
  }

  #release(id: string): void {
    this.#locks.get(id)?.();
    this.#locks.delete(id);
  }
}

function lockName(id: string): string {
  return `ebb-${id}`;
}
