import type { Ebb, QueryOptions } from "ebbgraph";
import { Draft, isQuery, type Query } from "./editor/draft";
import { Library } from "./library/library";
import { findSample, MISERABLES, type Sample } from "./samples/samples";
import { Home } from "./session/home";
import { assignment } from "./session/quote";
import { describe } from "./session/script-run";
import { Session } from "./session/session";
import { isLink, readLink } from "./share/link";
import { readStored, writeStored } from "./stored";

const REMEMBER_DELAY_MS = 300;
/** A longer one would take the room of the saved queries. */
const LONGEST_KEPT_DRAFT = 1_000_000;

/** All that the page works on: the database, the editor's draft, and the visitor's queries. */
export class Workbench {
  readonly session: Session;
  readonly draft = new Draft();
  readonly library = new Library();
  /** The fragment of the shared link that the page was opened with, if any. */
  readonly link: string | undefined;
  /** Absent on a first visit. */
  readonly #lastGraph = readStored<string>("graph", (value) => typeof value === "string");

  constructor(fragment: string) {
    this.link = isLink(fragment) ? fragment : undefined;
    this.session = new Session(new Home(!this.link), (!this.link && this.#lastGraph) || "main");
  }

  /** Opens the database, and fills it and the editor as this visit calls for. It never rejects. */
  begin(): Promise<void> {
    return (this.link ? this.#openLink(this.link) : this.#resume()).catch(this.session.report);
  }

  /** Runs the editor's script, or the part of it that is given. */
  run(script = this.draft.script): void {
    if (this.session.running) return;
    const { flaw } = this.draft;
    if (flaw) {
      this.session.tell({ text: flaw, tone: "trouble" });
      return;
    }
    this.#remember(script);
    void this.session.start(script, this.draft.params);
  }

  /** Puts a query in the editor. What the visitor had typed there goes to the history, so that it is not lost. */
  open(query: Query): void {
    if (this.draft.typedIn) this.#remember(this.draft.script);
    this.draft.open(query);
  }

  /** Puts a file's database in place of the present one. */
  async openDatabase(file: File): Promise<void> {
    await this.session.replace(file);
    await this.#leaveEmptyGraph();
    this.session.tell({ text: `Opened ${file.name}.`, tone: "news" });
  }

  /** Puts a sample's graph in use, making it unless it is there. The generator always makes it anew. */
  async openSample(sample: Sample, vertices?: number): Promise<void> {
    const { session } = this;
    const isThere = session.catalog.graphs.some(({ name }) => name === sample.id);
    if (isThere && !sample.sizes) return session.useGraph(sample.id);
    await this.runQuietly(`Loading ${sample.title}`, sample.script(vertices));
  }

  /** Runs a script of the page's own, all or nothing, without showing its results. */
  runQuietly(label: string, script: string | Promise<string>): Promise<void> {
    return this.session.perform(label, async (database, options) =>
      runWhole(database, await script, options),
    );
  }

  #remember(script: string): void {
    if (!this.link) this.library.remember({ ...this.draft.query, script: script.trim() });
  }

  /** A database does not say which graph was in use, and an empty one would look as if the data were gone. */
  async #leaveEmptyGraph(): Promise<void> {
    const filled = this.session.catalog.graphs.filter(({ vertices }) => vertices > 0);
    if (filled[0] && !filled.some(({ in_use }) => in_use)) await this.session.useGraph(filled[0].name);
  }

  async #resume(): Promise<void> {
    const { session, draft } = this;
    const kept = readStored<Query>("draft", isQuery);
    draft.open(kept ?? MISERABLES.examples[0]);
    draft.typedIn = kept !== undefined;
    this.#keepPlace();
    await session.perform("Opening the database", async (database, options) => {
      if (this.#lastGraph !== undefined && session.home.isStored) return;
      const { rows } = await database.query("SHOW GRAPHS");
      if (rows.length === 1) await runWhole(database, await MISERABLES.script(), options);
    });
    if (this.#lastGraph === undefined) await this.#leaveEmptyGraph();
  }

  /** Remembers the draft and the graph in use, for the next visit. */
  #keepPlace(): void {
    const { session, draft } = this;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const keepDraft = () => {
      if (timer !== undefined && draft.script.length <= LONGEST_KEPT_DRAFT) writeStored("draft", draft.query);
      timer = undefined;
    };
    draft.subscribe(() => {
      timer ??= setTimeout(keepDraft, REMEMBER_DELAY_MS);
    });
    addEventListener("pagehide", keepDraft);
    let kept = this.#lastGraph ?? "main";
    session.subscribe(() => {
      if (!session.home.isStored || session.graph === kept) return;
      kept = session.graph;
      writeStored("graph", kept);
    });
  }

  /** The script is only put in the editor: running it is the visitor's choice. */
  async #openLink(fragment: string): Promise<void> {
    const { session } = this;
    const troubles: unknown[] = [];
    const reading = readLink(fragment);
    // The script need not wait for the engine. If the link is bad, the task below says so.
    reading.then((shared) => this.draft.open(shared)).catch(() => {});
    await session.perform("Opening the link", async (database, options) => {
      const shared = await reading;
      const sample = findSample(shared.sample?.id);
      if (sample) await runWhole(database, await sample.script(shared.sample?.vertices), options);
      else if (shared.sample) troubles.push(`there is no sample named “${shared.sample.id}”`);
      for (const [name, value] of Object.entries(shared.settings ?? {})) {
        await database.query(assignment(name, value)).catch((error) => troubles.push(error));
      }
    });
    if (troubles.length === 0) return;
    session.tell({ text: `Part of the link was left out. ${describe(troubles[0])}.`, tone: "trouble" });
  }
}

async function runWhole(database: Ebb, script: string, options: QueryOptions): Promise<void> {
  if (database.transactionState) throw new Error("a transaction is open; commit it or roll it back first");
  const statements = await database.split(script);
  await database.transaction(async (transaction) => {
    for (const { text } of statements) await transaction.query(text, undefined, options);
  });
}
