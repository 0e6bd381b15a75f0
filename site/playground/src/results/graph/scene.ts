import type { Value, Vertex } from "ebbgraph";
import { formatCount, formatGraphSize } from "../../format";
import { Model } from "../../model";
import { describe } from "../../session/describe";
import type { Session } from "../../session/session";
import type { Place } from "../../ui/geometry";
import { numberOf } from "../../values/types";
import type { Outcome } from "../outcome";
import { nextTask, pacer } from "../pacer";
import { ANALYSES, type Analysis, cypherOf, type Finding } from "./analyses";
import { Contents } from "./contents";
import type { Dot, Link } from "./items";
import { Placer } from "./layout/placer";
import { CAP } from "./limits";
import { Picture } from "./picture";
import { EDGES_PER_EXPANSION, type EdgeKind, GraphReader, MOST_FOUND } from "./reader";
import { EDGES, findingSource, type KeyKind, keysOf, LABEL, propertySource, type Source } from "./sources";
import { type GraphStyle, stylesOf } from "./style";

/** The shortest path between two chosen vertices. It has no steps if there is none. */
export interface Route {
  from: Dot;
  to: Dot;
  directed: boolean;
  dots: Dot[];
  links: Link[];
}

/** Reads or changes something, and may give the news of it. */
type Job = (signal: AbortSignal) => Promise<string | undefined>;

const MOST = formatGraphSize(CAP.vertices, CAP.edges);
const FULL = `The view is full: it holds at most ${MOST}.`;

/** The vertices and edges of a result, and what the visitor has done to them. It does one job at a time. */
export class Scene extends Model {
  /** Absent until the first layout has ended. */
  picture: Picture | undefined;
  /** What it is busy with, and how far that has come. */
  activity: { text: string; progress?: number; stoppable?: boolean } | undefined;
  /** What came of the last job. */
  news: string | undefined;
  /** Says so, if the result has more than is drawn. */
  shortfall: string | undefined;
  route: Route | undefined;
  keys = new Map<string, KeyKind>();
  readonly hiddenTypes = new Set<string>();
  /** By the analyses' names. */
  readonly findings = new Map<string, Finding>();
  readonly contents = new Contents();
  readonly reader: GraphReader;
  readonly placer: Placer;
  readonly #graph: string;
  readonly #palettes = new Map<string, Map<string, string>>();
  /** The analyses that have run, or failed, since the contents last changed. */
  readonly #analysed = new Set<Analysis>();
  #jobs: Promise<void> = Promise.resolve();
  #pending = 0;
  #abort = new AbortController();

  /** `aspect` is the width over the height of the frame that it is laid out for. */
  constructor(session: Session, outcome: Outcome, aspect: number) {
    super();
    this.reader = new GraphReader(session, outcome.graphs);
    this.placer = new Placer(aspect);
    this.#graph = outcome.graphs[0]?.name ?? session.graph;
    void this.#queue("Reading the result", async () => {
      const isWhole = (await this.#take(outcome.rows)) && outcome.rowCount === outcome.rows.length;
      if (!isWhole) this.shortfall = `The result has more: the view draws its first rows, up to ${MOST}.`;
      return undefined;
    });
  }

  get style(): GraphStyle {
    return stylesOf(this.reader.session).of(this.#graph);
  }

  get sources(): Source[] {
    const properties = Array.from(this.keys, ([key, kind]) => propertySource(key, kind));
    return [LABEL, EDGES, ...properties, ...Array.from(this.findings.values(), findingSource)];
  }

  /** Those that the style calls for. */
  get analyses(): Analysis[] {
    const { colour, size, caption } = this.style;
    return ANALYSES.filter(({ name }) => [colour, size, caption].includes(`analysis:${name}`));
  }

  /** Gives up all work, as when the view has gone. `redraw` takes it up again. */
  pause(): void {
    this.#abort.abort();
    this.#abort = new AbortController();
  }

  redraw(): void {
    void this.#queue("Drawing");
  }

  /** Gives up what the visitor asked for, and keeps the analyses that have not ended from running again. */
  stop(): void {
    const unfinished = this.analyses
      .filter((one) => !this.#analysed.has(one))
      .map(({ name }) => `analysis:${name}`);
    const fields = Object.entries(this.style).filter(([, source]) => unfinished.includes(source));
    this.restyle(Object.fromEntries(fields.map(([field]) => [field, undefined])));
  }

  restyle(changes: GraphStyle): void {
    stylesOf(this.reader.session).change(this.#graph, changes);
    this.pause();
    this.redraw();
  }

  /** As `restyle`, but runs the analyses again, on the graph and the drawing as they are now. */
  analyse(changes: GraphStyle): void {
    this.#analysed.clear();
    for (const { name } of ANALYSES) this.#palettes.delete(`analysis:${name}`);
    this.news = undefined;
    this.restyle(changes);
  }

  layOutAgain(): void {
    this.placer.reset();
    this.redraw();
  }

  /** Adds some of a vertex's edges, with their far ends. */
  expand(dot: Dot, kind?: EdgeKind): Promise<void> {
    return this.#queue("Expanding", async (signal) => {
      if (kind) this.hiddenTypes.delete(kind.type);
      const rows = await this.reader.neighbours(dot, kind, [...this.hiddenTypes], signal);
      if (rows.length === 0) return "That vertex is no longer in the database.";
      const before = this.contents.links.length;
      if (!(await this.#take(rows.slice(0, EDGES_PER_EXPANSION)))) return FULL;
      if (rows.length > EDGES_PER_EXPANSION) return "It has more edges. Expand it again to add them.";
      if (this.contents.links.length > before) return undefined;
      return kind ? "All those edges are drawn." : "All its edges are drawn.";
    });
  }

  /** Adds the edges that join the vertices drawn. */
  connect(): Promise<void> {
    return this.#queue("Connecting", async (signal) => {
      const before = this.contents.links.length;
      const isWhole = await this.#take(await this.reader.edgesBetween(this.picture?.dots ?? [], signal));
      const hasGrown = this.contents.links.length > before;
      if (hasGrown) this.placer.reset();
      if (!isWhole) return FULL;
      return hasGrown ? undefined : "No other edge joins these vertices.";
    });
  }

  /** Adds the graph's vertices that have some text in a property, and gives the first. */
  async search(text: string): Promise<Dot | undefined> {
    let found: Dot[] = [];
    await this.#queue("Searching", async (signal) => {
      const rows = await this.reader.search(text, signal);
      const taken = rows.slice(0, MOST_FOUND);
      const isWhole = await this.#take(taken);
      found = taken.flatMap(([vertex]) => this.contents.dot(vertex as Vertex) ?? []);
      for (const dot of found) dot.hidden = false;
      if (!isWhole) return FULL;
      if (rows.length > MOST_FOUND)
        return `These are the first ${MOST_FOUND} that have that text. There are more.`;
      return `The graph has ${formatCount(rows.length, "vertex", "vertices")} with that text.`;
    });
    return found[0];
  }

  /** Searches the whole graph, by the edges of types that are not hidden, and adds what the path passes. */
  findRoute(from: Dot, to: Dot, directed: boolean): Promise<void> {
    return this.#queue("Finding the path", async (signal) => {
      const finding = this.reader.shortestPath({ from, to, directed }, [...this.hiddenTypes], signal);
      // The earlier path stays until then, and with it the control that may have the keyboard's focus.
      const path = await finding.finally(() => {
        this.route = undefined;
      });
      if (path && !(await this.#take([[path]]))) return FULL;
      const dots = path?.vertices.flatMap((vertex) => this.contents.dot(vertex) ?? []) ?? [];
      const links = path?.edges.flatMap((edge) => this.contents.link(edge) ?? []) ?? [];
      for (const dot of dots) dot.hidden = false;
      this.route = { from, to, directed, dots, links };
      return undefined;
    });
  }

  clearRoute(): void {
    this.route = undefined;
    this.changed();
  }

  hide(dots: Dot[], hidden: boolean): Promise<void> {
    for (const dot of dots) dot.hidden = hidden;
    if (this.route?.dots.some(({ hidden }) => hidden)) this.route = undefined;
    return this.#queue("Drawing");
  }

  hideType(type: string, hidden: boolean): void {
    if (hidden) this.hiddenTypes.add(type);
    else this.hiddenTypes.delete(type);
    this.#reroute();
  }

  showAll(): void {
    this.hiddenTypes.clear();
    for (const dot of this.contents.dots) dot.hidden = false;
    this.#reroute();
  }

  pin(dot: Dot, pinned: boolean): void {
    dot.pinned = pinned;
    this.changed();
  }

  /** Where the visitor puts a vertex, it stays. */
  move(dot: Dot, to: Place): void {
    Object.assign(dot, to);
    this.pin(dot, true);
  }

  /** Another path may be the shortest, now that other types are hidden. */
  #reroute(): void {
    const { route } = this;
    if (route) void this.findRoute(route.from, route.to, route.directed);
    else this.redraw();
  }

  async #take(rows: Iterable<Value[]>): Promise<boolean> {
    const { dots, links } = this.contents;
    const before = dots.length + links.length;
    const isWhole = await this.contents.take(rows);
    this.keys = keysOf(dots);
    if (dots.length + links.length > before) this.#analysed.clear();
    return isWhole;
  }

  /** Does a job after those before it, and then brings the picture up to date. It never rejects. */
  #queue(text: string, job?: Job): Promise<void> {
    const { signal } = this.#abort;
    const report = (error: unknown) => {
      if (!signal.aborted) this.news = describe(error);
    };
    const run = async () => {
      this.#announce({ text, stoppable: job && this.picture !== undefined });
      try {
        if (job) this.news = await job(signal);
      } catch (error) {
        report(error);
      }
      if (!signal.aborted) await this.#settle(signal).catch(report);
      this.#pending--;
      if (this.#pending === 0) this.#announce(undefined);
    };
    this.#pending++;
    this.#announce(this.activity ?? { text });
    this.#jobs = this.#jobs.then(run);
    return this.#jobs;
  }

  /** Whatever an abort leaves undone, the next call does. */
  async #settle(signal: AbortSignal): Promise<void> {
    const { contents, hiddenTypes, style, keys } = this;
    const onProgress = (progress: number) => this.#announce({ text: "Laying out", progress });
    const moved = await this.placer.place({ contents, hiddenTypes, style, keys, signal, onProgress });
    const due = this.analyses.filter((analysis) => !this.#analysed.has(analysis));
    // An analysis may be slow, and the drawing need not wait for it.
    if (due.length > 0 && (moved || !this.picture)) await this.#paint();
    for (const analysis of due) await this.#run(analysis, signal);
    await this.#paint();
  }

  async #run(analysis: Analysis, signal: AbortSignal): Promise<void> {
    const { dots, links } = this.picture as Picture;
    const undirected = this.style.orientation === "UNDIRECTED";
    const cypher = cypherOf(analysis, { dots, links, undirected, vertices: this.reader.vertexCount });
    this.#announce({ text: `Running ${analysis.title}`, stoppable: true });
    try {
      const { rows, stats } = await this.reader.ask(cypher, {}, signal);
      const drawn = new Set(this.contents.dots.map(({ id }) => id));
      const values = new Map<string, number>();
      const pace = pacer();
      for (const [id, value] of rows) {
        if (drawn.has(String(id))) values.set(String(id), numberOf(value as Value));
        await pace();
      }
      signal.throwIfAborted();
      this.findings.set(analysis.name, { analysis, cypher, values, elapsedMs: stats.elapsed_ms });
    } catch (error) {
      signal.throwIfAborted();
      this.findings.delete(analysis.name);
      this.news = `${analysis.title} could not run. ${describe(error)}`;
    }
    this.#analysed.add(analysis);
  }

  /** For a large scene, making the picture and rendering it are each enough for a task. */
  async #paint(): Promise<void> {
    await nextTask();
    const { contents, hiddenTypes, style, sources } = this;
    const picture = new Picture({ contents, hiddenTypes, style, sources, palettes: this.#palettes });
    await nextTask();
    this.picture = picture;
    this.changed();
  }

  #announce(activity: Scene["activity"]): void {
    this.activity = activity;
    this.changed();
  }
}
