import { DraftKeeper } from "./drafts/keeper";
import { type DraftRecord, readDraft } from "./drafts/records";
import { Draft, type Query } from "./editor/draft";
import type { Library } from "./library/library";
import { stylesOf } from "./results/graph/style";
import { isNamedFor, sampleInUse } from "./samples/loading";
import { findSample, MISERABLES } from "./samples/samples";
import { runWhole } from "./session/aside";
import { describe } from "./session/describe";
import { Home } from "./session/home";
import { assignment } from "./session/quote";
import { Session } from "./session/session";
import { readLink } from "./share/link";
import { readStored, writeStored } from "./stored";

/** Whose work it is. All but the visitor's own is done in a scratch database. */
export type Purpose = "own" | "tour" | { link: string };

/** All that the page works on: the database, the editor's draft, and the visitor's queries. */
export class Workbench {
  readonly session: Session;
  readonly draft = new Draft();
  /** The fragment of the shared link that the page was opened with, if any. */
  readonly link: string | undefined;
  /** Absent in the tour. */
  readonly keeper: DraftKeeper | undefined;

  constructor(
    readonly purpose: Purpose,
    readonly library: Library,
  ) {
    this.link = typeof purpose === "object" ? purpose.link : undefined;
    this.keeper = purpose === "tour" ? undefined : new DraftKeeper(this.draft, this.link);
    this.session = new Session(new Home(purpose === "own"), (purpose === "own" && lastGraph()) || "main");
  }

  /** Opens the database, and fills it and the editor as this visit calls for. It never rejects. */
  begin(): Promise<void> {
    addEventListener("beforeunload", (event) => {
      if (!this.keeper?.flush() || this.session.hasUnkeptWork) event.preventDefault();
    });
    return (this.link ? this.#openLink(this.link) : this.#resume()).catch(this.session.report);
  }

  /** Runs the editor's script, or the part of it that is given. */
  run(script = this.draft.script, stepping = false): void {
    if (this.session.running || !this.#checkFields()) return;
    this.#remember(script);
    void this.session.start(script, this.draft.params, undefined, stepping);
  }

  /** Starts the editor's script, and pauses it at its first batch. */
  step(): void {
    this.run(this.draft.script, true);
  }

  /** Runs the editor's script from where the last run stopped. */
  goOn(): void {
    const { session, draft } = this;
    const { resumption } = session;
    if (session.running || !resumption || !draft.script.startsWith(resumption.before)) return;
    if (!this.#checkFields()) return;
    this.#remember(draft.script);
    void session.start(draft.script, draft.params, resumption);
  }

  /** Puts a query in the editor. What the visitor had typed there goes to the history, or else stays a draft. */
  open(query: Query): void {
    this.#keepTyped();
    this.draft.open(query);
  }

  close(): void {
    this.#keepTyped();
    void this.session.close();
  }

  /** Moves another tab's draft to this one, or copies it if that tab is still open. */
  async openDraft(record: DraftRecord): Promise<void> {
    this.open(await readDraft(record));
    this.draft.typedIn = true;
    if (this.keeper?.flush()) await this.keeper.discard(record);
  }

  /** Puts a script of the visitor's in the editor. As with an import, a sample is not where it belongs. */
  async openScript(name: string, script: string): Promise<void> {
    this.open({ script });
    await this.#leaveSample(name);
  }

  /** Runs a script that is too long for the editor, once any that is running has ended. */
  async runScript(name: string, script: string): Promise<void> {
    await this.#leaveSample(name);
    await this.session.start(script);
  }

  async #leaveSample(name: string): Promise<void> {
    const { session } = this;
    const sample = await session.borrow(async () => sampleInUse(session));
    if (!sample) return;
    await session.useGraph("main");
    session.tell({
      text: `The script ${name} will run in your graph main, and not in the sample ${sample.title}. Data lets you choose another graph.`,
      tone: "news",
    });
  }

  /** Puts a file's database in place of the present one. */
  async openDatabase(file: File): Promise<void> {
    await this.session.replace(file);
    await this.#leaveEmptyGraph();
    this.session.tell({ text: `Opened ${file.name}.`, tone: "news" });
  }

  /** Leaves the scratch database for the stored one, if that will now open. */
  async retryStored(): Promise<void> {
    const { session } = this;
    if (await session.retryStored(lastGraph() ?? "main")) return;
    session.tell({ text: "It still cannot be opened, so this tab is as it was.", tone: "trouble" });
  }

  #keepTyped(): void {
    const { query, typedIn } = this.draft;
    const script = query.script.trim();
    if (typedIn && script && !this.library.remember({ ...query, script })) this.keeper?.setAside();
  }

  /** Whether every parameter's field can be read. If not, the visitor is told why. */
  #checkFields(): boolean {
    const { flaw } = this.draft;
    if (flaw) this.session.tell({ text: flaw, tone: "trouble" });
    return !flaw;
  }

  #remember(script: string): void {
    const { purpose, draft } = this;
    const isVisitors = purpose === "own" || (purpose === "tour" && draft.typedIn);
    if (isVisitors) this.library.remember({ ...draft.query, script: script.trim() });
  }

  /** A database does not say which graph was in use, and an empty one would look as if the data were gone. */
  async #leaveEmptyGraph(): Promise<void> {
    const filled = this.session.catalog.graphs.filter(({ vertices }) => vertices > 0);
    if (filled[0] && !filled.some(({ in_use }) => in_use)) await this.session.useGraph(filled[0].name);
  }

  /** Shows `query`, unless this tab has a draft. */
  async #showDraftOr(query: Query): Promise<void> {
    this.keeper?.show(query);
    await this.keeper?.restore().catch(this.session.report);
  }

  async #resume(): Promise<void> {
    const { session } = this;
    const isFirstVisit = lastGraph() === undefined;
    void this.#showDraftOr(MISERABLES.examples[0]);
    this.#keepGraph();
    await session.setUp("Opening the database", async (database, options) => {
      if (!isFirstVisit && session.home.isStored) return;
      const { rows } = await database.query("SHOW GRAPHS");
      if (rows.length === 1) await runWhole(database, await MISERABLES.script(MISERABLES.id), options);
    });
    if (isFirstVisit) await this.#leaveEmptyGraph();
  }

  /** Remembers the graph in use, for the next visit. */
  #keepGraph(): void {
    const { session } = this;
    let kept = session.graph;
    session.subscribe(() => {
      if (!session.home.isStored || session.transaction || session.task || session.graph === kept) return;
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
    reading.then((shared) => this.#showDraftOr(shared)).catch(() => {});
    await session.setUp("Opening the link", async (database, options) => {
      const shared = await reading;
      stylesOf(session).fallback = shared.style ?? {};
      const sample = findSample(shared.sample?.id);
      if (sample) {
        const wanted = String(shared.sample?.graph);
        const graph = isNamedFor(sample, wanted) ? wanted : sample.id;
        await runWhole(database, await sample.script(graph, shared.sample?.vertices), options);
      } else if (shared.sample) troubles.push(`there is no sample named “${shared.sample.id}”`);
      for (const [name, value] of Object.entries(shared.settings ?? {})) {
        await database.query(assignment(name, value)).catch((error) => troubles.push(error));
      }
    });
    if (troubles.length === 0) return;
    session.tell({ text: `Part of the link was left out. ${describe(troubles[0])}.`, tone: "trouble" });
  }
}

/** The graph that was last in use in the stored database. Absent on a first visit. */
function lastGraph(): string | undefined {
  return readStored<string>("graph", (value) => typeof value === "string");
}
