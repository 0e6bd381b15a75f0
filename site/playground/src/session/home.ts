import { Ebb, EbbError, type OpenOptions } from "ebbgraph";
import { describe } from "./describe";

const STORED_NAME = "playground";

/** Errors that tell of the browser's storage, with the engine itself in order. */
const STORAGE_TROUBLES: Record<string, string> = {
  DatabaseLocked: "Your database is open in another tab.",
  StorageUnavailable: "This browser does not let the page store anything.",
};

const UNREADABLE = ["DamagedDatabase", "NotADatabase", "NewerFormat"];

/** Where the session's database lives: in the browser's storage, or as a scratch one, in this tab alone. */
export class Home {
  /** Why the stored database was wanted, and is not the one in use. */
  trouble: { text: string; damaged: boolean } | undefined;

  /** Called if the worker of a database that was opened here dies. */
  onLost = (): void => {};

  constructor(readonly wantsStored: boolean) {}

  get isStored(): boolean {
    return this.wantsStored && !this.trouble;
  }

  async open(): Promise<Ebb> {
    return (this.isStored && (await this.openStored())) || this.#open({});
  }

  /** Gives nothing if the storage refuses, and `trouble` then says why. */
  async openStored(): Promise<Ebb | undefined> {
    try {
      const database = await this.#open({ name: STORED_NAME });
      this.trouble = undefined;
      return database;
    } catch (error) {
      if (!(error instanceof EbbError) || error.class !== "FileError") throw error;
      const known = STORAGE_TROUBLES[error.code];
      const text = known ?? `Your stored database could not be opened. ${describe(error)}.`;
      this.trouble = { text, damaged: UNREADABLE.includes(error.code) };
      return undefined;
    }
  }

  /** Puts a file's database in place of the closed or damaged one. A bad file leaves what is stored as it was. */
  async openFrom(from: Blob): Promise<Ebb> {
    if (!this.isStored && !this.trouble?.damaged) return this.#open({ from });
    const database = await this.#open({ name: STORED_NAME, from });
    this.trouble = undefined;
    return database;
  }

  /** Forgets the closed database. */
  async clear(): Promise<void> {
    if (this.isStored) await Ebb.remove(STORED_NAME);
  }

  /** Gives up a stored database that would not open. */
  async discardDamaged(): Promise<void> {
    await Ebb.remove(STORED_NAME);
  }

  #open(options: OpenOptions): Promise<Ebb> {
    return Ebb.open({ ...options, onWorkerLost: () => this.onLost() });
  }
}
