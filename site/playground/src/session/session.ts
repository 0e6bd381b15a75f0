import {
  type Ebb,
  EbbError,
  type GraphName,
  type Params,
  type QueryOptions,
  type Result,
  type TransactionState,
} from "ebbgraph";
import { Focus } from "../memory/focus";
import { Trace } from "../memory/trace";
import { Model } from "../model";
import { inGraph, queryAside, refuseInTransaction } from "./aside";
import { EMPTY_CATALOG, graphInUse, readCatalog, readSettings } from "./catalog";
import { describe } from "./describe";
import type { Home } from "./home";
import { assignment, quoteName } from "./quote";
import { type Resumption, ScriptRun } from "./script-run";
import { Task } from "./task";
import { type Downloads, refusedUrl, urlsIn } from "./urls";

/** Something that the visitor should know about the database itself. */
export interface Notice {
  text: string;
  tone: "news" | "caution" | "trouble";
  /** It stays until it is dismissed, and not only until the next run. */
  lasting?: boolean;
}

/** The database, and all that the page does to it, one thing at a time. */
export class Session extends Model {
  /** The script that was run last. */
  run: ScriptRun | undefined;
  /** Where that script can go on, if it stopped. */
  resumption: Resumption | undefined;
  readonly focus = new Focus();
  task: Task | undefined;
  /** What a script is waiting for. */
  downloads: Downloads | undefined;
  loading = false;
  notice: Notice | undefined;
  /** What opening the database found, until the visitor dismisses it. */
  warning: string | undefined;
  /** Whether the browser has promised not to evict the stored database. */
  persisted = false;
  transaction: TransactionState | undefined;
  /** Why the catalog and the settings are empty, if the engine will not give them. */
  unreadable: string | undefined;
  catalog = EMPTY_CATALOG;
  /** Each setting's value as SHOW gives it, such as "4MB". Empty until the database is open. */
  settings: Record<string, string> = {};
  /** Goes up whenever the database may have changed and has come to rest. */
  version = 0;
  /** Those that statements can read. */
  readonly files = new Map<string, File>();
  #defaults: Record<string, string> = {};
  /** Those that are not at their defaults, as they were last read. */
  changedSettings: Record<string, string> = {};
  /** Whether the visitor has changed data since the database was opened or downloaded. */
  #written = false;
  #closed = false;
  #database: Promise<Ebb> | undefined;
  #turns: Promise<unknown> = Promise.resolve();

  /** `graph` is the one in use. The database does not store that, so it is chosen again on each opening. */
  constructor(
    readonly home: Home,
    public graph: string,
  ) {
    super();
    home.onLost = () => {
      // A paused statement would not notice, and would keep its turn for ever.
      if (this.run?.stepping) this.resume();
      void this.#inTurn(() => this.#refresh());
    };
  }

  get running(): boolean {
    return this.run?.running ?? false;
  }

  /** Whether a script or a task is at work. */
  get busy(): boolean {
    return this.running || this.task !== undefined;
  }

  get paused(): boolean {
    return this.run?.paused ?? false;
  }

  /** Whether leaving the page now would lose something that the visitor did to the database. */
  get hasUnkeptWork(): boolean {
    const isWriting = (this.running && this.run?.hasWritten) || this.task?.hasWritten;
    return Boolean(this.transaction || isWriting || (this.#written && !this.home.isStored));
  }

  /** For calls that need not wait their turn. Do not keep it: a reset or a crash replaces it. */
  database(): Promise<Ebb> {
    if (this.#closed) return Promise.reject(new Error("the database has been closed"));
    this.#database ??= this.#open(this.home.open());
    return this.#database;
  }

  /** With `stepping`, the script pauses at its first batch. */
  async start(script: string, params?: Params, resumed?: Resumption, stepping = false): Promise<void> {
    const again = () => void this.start(script, params, resumed, stepping);
    if (this.running || this.#awaits(urlsIn(script), again)) return;
    const { focus } = this;
    let hasPaused = false;
    const watcher = {
      records: focus.records,
      onProgress: () => {
        focus.follow(run.trace, run.paused);
        this.progressed();
      },
      onPause: () => {
        focus.follow(run.trace, true);
        focus.set({ moment: "Peak", showsPlan: focus.showsPlan || !hasPaused });
        hasPaused = true;
        this.changed();
      },
    };
    const run: ScriptRun = new ScriptRun(watcher, script, params, resumed);
    if (stepping) run.pause();
    this.run = run;
    this.resumption = undefined;
    this.#moveOn();
    await this.#inTurn(async () => {
      run.settings = this.settings;
      await run.execute(this.database());
      focus.follow(run.trace);
      // The plan must not hide an error, or rows.
      const hasNews =
        run.failure || !run.trace.recording.peak || run.outcomes.some(({ columns }) => columns.length > 0);
      focus.set({ showsPlan: focus.showsPlan && !hasNews });
      this.#written ||= run.hasWritten;
      if (this.run === run) this.resumption = run.failure?.resumption;
      await this.#refresh();
    });
    const url = refusedUrl(run.failure?.error);
    if (url) this.#awaits([url], () => void this.start(script, params, run.failure?.resumption));
  }

  /** Asks for the files of those URLs that have none, and tells whether there are any. */
  #awaits(urls: string[], run: () => void): boolean {
    const missing = urls.filter((url) => !this.files.has(url));
    if (missing.length === 0) return false;
    this.downloads = { urls: missing, run };
    this.changed();
    return true;
  }

  /** Gives a URL its file. The script that waits runs once it has them all. */
  supply(url: string, file: File): void {
    const { downloads } = this;
    this.setFile(url, file);
    if (!downloads?.urls.every((url) => this.files.has(url))) return;
    this.giveUpDownloads();
    downloads.run();
  }

  giveUpDownloads(): void {
    this.downloads = undefined;
    this.changed();
  }

  /** A script that failed in the transaction can still go on, since it would do so from its BEGIN. */
  async rollBack(): Promise<void> {
    if (this.running) return;
    const { resumption } = this;
    await this.start("ROLLBACK");
    if (resumption?.transaction !== "failed" || this.running) return;
    this.resumption = { ...resumption, transaction: undefined };
    this.changed();
  }

  cancel(): void {
    this.task?.cancel();
    this.run?.cancel();
    this.changed();
  }

  pause(): void {
    this.run?.pause();
    this.changed();
  }

  step(): void {
    this.run?.step();
    this.progressed();
  }

  resume(): void {
    this.run?.resume();
    this.changed();
  }

  /** Ends all work, and gives the engine's memory back. */
  async close(): Promise<void> {
    const opening = this.#database;
    this.#closed = true;
    this.#database = undefined;
    await opening?.then((database) => database.close()).catch(() => {});
  }

  /** For when the data that its results tell of has gone. */
  forgetRun(): void {
    if (!this.running) {
      Object.assign(this, { run: undefined, resumption: undefined });
      this.focus.follow(new Trace());
      this.focus.set({ showsPlan: false });
    }
    this.changed();
  }

  /** Lends the database, once all earlier work has ended, for work that leaves it unchanged. */
  borrow<T>(work: (database: Ebb) => Promise<T>): Promise<T> {
    return this.#unlessPaused(async () => work(await this.database()));
  }

  /** Runs a query of the page's own in a graph that an earlier query read, whichever is in use now. */
  askOf({ name, serial }: GraphName, text: string, params?: Params, options?: QueryOptions): Promise<Result> {
    return this.borrow(async (database) => {
      const gone = new Error(`the graph ${name}, which this result is from, has been dropped.`);
      if (!this.unreadable && !this.catalog.graphs.some((graph) => graph.name === name)) throw gone;
      const result = await inGraph(database, name, this.graph, () =>
        queryAside(database, text, params, { ...options, nameGraphs: true }),
      );
      if (result.graphs?.[0]?.serial !== serial) throw gone;
      return result;
    });
  }

  /** As `borrow`, for work that may change the database. The page shows its label, progress and Cancel. */
  perform<T>(label: string, work: (database: Ebb, options: QueryOptions) => Promise<T>): Promise<T> {
    return this.#asTask(label, async (task) => {
      const result = await work(await this.database(), task.options);
      this.#written ||= task.hasWritten;
      return result;
    });
  }

  /** As `perform`, for changes that the page could make again, and that are thus no work of the visitor's. */
  setUp<T>(label: string, work: (database: Ebb, options: QueryOptions) => Promise<T>): Promise<T> {
    return this.#asTask(label, async ({ options }) => work(await this.database(), options));
  }

  /** The database as one file, for the visitor to keep. */
  download(): Promise<Uint8Array<ArrayBuffer>> {
    return this.perform("Writing the file", async (database) => {
      const bytes = await database.save();
      this.#written = false;
      return bytes;
    });
  }

  /** Rejects with the engine's error if it refuses the value. */
  setSetting(name: string, value: string): Promise<void> {
    return this.borrow(async (database) => {
      await queryAside(database, assignment(name, value));
      await this.#refresh();
    });
  }

  useGraph(name: string): Promise<void> {
    return this.borrow(async (database) => {
      await queryAside(database, `USE ${quoteName(name)}`);
      await this.#refresh();
    });
  }

  /** Puts a file's database in place of this one, or with no file, an empty one. */
  replace(file?: Blob): Promise<void> {
    return this.#asTask(file ? "Opening the file" : "Resetting", async () => {
      const earlier = await this.database();
      if (file) refuseInTransaction(earlier);
      // A stored database must be closed to be replaced, and can be opened again if that fails.
      if (this.home.isStored) await earlier.close();
      try {
        const opening = file ? this.home.openFrom(file) : this.home.clear().then(() => this.home.open());
        await opening;
        this.#database = this.#open(opening);
      } catch (error) {
        if (this.home.isStored) this.#database = this.#open(this.home.open());
        throw error;
      }
      this.forgetRun();
      await earlier.close();
    });
  }

  /** Tells whether the stored database has opened. If not, the scratch one is as it was. */
  retryStored(graph: string): Promise<boolean> {
    return this.#asTask("Opening your database", async () => {
      const scratch = await this.database();
      const stored = this.home.isStored ? scratch : await this.home.openStored();
      if (stored && stored !== scratch) {
        this.graph = graph;
        this.#database = this.#open(Promise.resolve(stored));
        this.forgetRun();
        await scratch.close();
      }
      return stored !== undefined;
    });
  }

  dismissWarning(): void {
    this.warning = undefined;
    this.changed();
  }

  setFile(name: string, file: File | null): void {
    if (file) this.files.set(name, file);
    else this.files.delete(name);
    this.changed();
    // If the engine is gone, its successor is given the files.
    this.#inTurn(async () => {
      const database = await this.database();
      await (file ? database.addFile(name, file) : database.removeFile(name));
    }).catch(() => {});
  }

  tell(notice: Notice | undefined): void {
    this.notice = notice;
    this.changed();
  }

  /** Tells the visitor why something failed, unless they cancelled it. */
  readonly report = (error: unknown): void => {
    if (error instanceof EbbError && (error.class === "Cancelled" || isStopped(error))) return;
    this.tell({ text: `${describe(error)}.`, tone: "trouble" });
  };

  #moveOn(): void {
    this.tell(this.notice?.lasting ? this.notice : undefined);
  }

  #asTask<T>(label: string, work: (task: Task) => Promise<T>): Promise<T> {
    return this.#unlessPaused(async () => {
      this.task = new Task(label, () => this.progressed());
      this.#moveOn();
      try {
        return await work(this.task);
      } finally {
        this.task = undefined;
        await this.#refresh();
      }
    });
  }

  /** A pause has no end that work could wait for. */
  #unlessPaused<T>(work: () => Promise<T>): Promise<T> {
    if (!this.paused) return this.#inTurn(work);
    return Promise.reject(new Error("a paused statement has the database; continue or cancel it first"));
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#turns.then(work);
    this.#turns = result.catch((error) => (isStopped(error) ? this.#refresh() : undefined));
    return result;
  }

  /** Reads what the page shows of the database. This is also where a dead engine is noticed. */
  async #refresh(): Promise<void> {
    const database = await this.#database?.catch(() => undefined);
    try {
      this.transaction = database?.transactionState;
      if (database) await this.#read(database);
    } catch (error) {
      if (isStopped(error)) await this.#recover(database as Ebb);
      else this.#forgetReadings(error);
    }
    this.version++;
    this.changed();
  }

  async #read(database: Ebb): Promise<void> {
    const settings = await readSettings(database);
    const changed = Object.entries(settings).filter(([name, value]) => value !== this.#defaults[name]);
    this.catalog = await readCatalog(database);
    Object.assign(this, { settings, changedSettings: Object.fromEntries(changed), unreadable: undefined });
    this.graph = graphInUse(this.catalog)?.name ?? this.graph;
  }

  /** What was read before may no longer be so. The editor keeps its words. */
  #forgetReadings(error: unknown): void {
    this.catalog = { ...EMPTY_CATALOG, names: this.catalog.names };
    this.settings = {};
    this.unreadable =
      this.transaction === "failed"
        ? "This cannot be read until the failed transaction is rolled back."
        : `This cannot be read. ${describe(error)}.`;
  }

  async #recover(dead: Ebb): Promise<void> {
    await dead.close();
    this.#database = undefined;
    this.transaction = undefined;
    try {
      await this.#read(await this.database());
      const text = this.home.isStored
        ? "The engine stopped. The page has reopened your stored database, with all that was committed."
        : "The engine stopped, and its scratch database went with it. This is a new, empty one.";
      this.notice = { text, tone: "trouble", lasting: true };
    } catch (error) {
      this.notice = {
        text: `The engine stopped, and did not start again. ${describe(error)}.`,
        tone: "trouble",
      };
    }
  }

  /** Gives a new instance what the last one had and no storage keeps: the files, the graph in use, the settings. */
  async #open(opening: Promise<Ebb>): Promise<Ebb> {
    this.loading = true;
    this.changed();
    try {
      const database = await opening;
      this.#written = false;
      if (database.warning) this.warning = `${describe(database.warning)}.`;
      void database.persisted().then((persisted) => {
        this.persisted = persisted;
        this.changed();
      });
      for (const [name, file] of this.files) await database.addFile(name, file);
      const assignments = Object.entries(this.changedSettings).map(([name, value]) =>
        assignment(name, value),
      );
      this.#defaults = await readSettings(database);
      // The graph may be gone, and then main is in use.
      for (const text of [`USE ${quoteName(this.graph)}`, ...assignments])
        await database.query(text).catch(() => {});
      return database;
    } catch (error) {
      this.#database = undefined;
      throw error;
    } finally {
      this.loading = false;
      this.changed();
    }
  }
}

function isStopped(error: unknown): boolean {
  return error instanceof EbbError && error.code === "EngineStopped";
}
