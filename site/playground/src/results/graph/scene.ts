import { type GraphName, type Params, type Value, Vertex } from "ebbgraph";
import { Model } from "../../model";
import { describe } from "../../session/script-run";
import type { Session } from "../../session/session";
import { type Entity, entitiesIn } from "../../values/types";
import type { Outcome } from "../outcome";
import { pacer } from "../pacer";
import type { Dot, Link, Place } from "./items";
import { layOut } from "./layout";

/** What is drawn of a result. Expanding may bring in as much again. */
export const CAP = { vertices: 300, edges: 1000 };
/** A result that repeats a few entities is not searched to its end for more. */
const MOST_SEARCHED = 100_000;
const EDGES_PER_EXPANSION = 50;

const NEIGHBOURS = `MATCH (n) WHERE id(n) = $id
  OPTIONAL MATCH (n)-[r]-(m) WHERE NOT id(r) IN $drawn
  RETURN n, m, r LIMIT ${EDGES_PER_EXPANSION + 1}`;
const EDGES_BETWEEN = `UNWIND $ids AS id MATCH (n)-[r]->(m) WHERE id(n) = id AND id(m) IN $ids
  RETURN r LIMIT ${2 * CAP.edges + 1}`;

/** The vertices and edges of a result, where they are drawn, and what the visitor has added to them. */
export class Scene extends Model {
  /** Only those that have been given a place. */
  dots: Dot[] = [];
  links: Link[] = [];
  /** Goes up whenever the drawing changes. */
  version = 0;
  busy = false;
  /** Whether the result has more than is drawn. */
  capped = false;
  /** What came of the last request for more. */
  news: string | undefined;
  readonly #dots = new Map<string, Dot>();
  readonly #links = new Map<string, Link>();
  readonly #session: Session;
  readonly #graphs: GraphName[];
  readonly #upright: boolean;

  /** An upright scene is laid out for a frame that is taller than it is wide. */
  constructor(session: Session, outcome: Outcome, upright: boolean) {
    super();
    this.#session = session;
    this.#graphs = outcome.graphs;
    this.#upright = upright;
    void this.#grow(async () => {
      this.capped = !(await this.#take(outcome.rows, 1)) || outcome.rowCount > outcome.rows.length;
      return undefined;
    });
  }

  /** Adds some of a vertex's edges, with their far ends, as they are in the database now. */
  expand(dot: Dot): Promise<void> {
    return this.#grow(async () => {
      const rows = await this.#ask(NEIGHBOURS, {
        id: BigInt(dot.id),
        drawn: dot.links.map(({ id }) => BigInt(id)),
      });
      if (rows.length === 0) return "That vertex is no longer in the database.";
      const before = this.#links.size;
      if (!(await this.#take(rows.slice(0, EDGES_PER_EXPANSION), 2))) return FULL;
      if (rows.length > EDGES_PER_EXPANSION) return "It has more edges. Expand it again to add them.";
      return this.#links.size === before ? "All its edges are drawn." : undefined;
    }, dot);
  }

  /** Adds the edges that join the vertices drawn. */
  connect(): Promise<void> {
    return this.#grow(async () => {
      const rows = await this.#ask(EDGES_BETWEEN, { ids: this.dots.map(({ id }) => BigInt(id)) });
      const before = this.#links.size;
      if (!(await this.#take(rows, 2))) return FULL;
      if (this.#links.size === before) return "No other edge joins these vertices.";
      this.dots = []; // so that all are laid out afresh
      return undefined;
    });
  }

  move(dot: Dot, to: Place): void {
    Object.assign(dot, to);
    this.version++;
    this.changed();
  }

  async #ask(text: string, params: Params): Promise<Value[][]> {
    const [graph, another] = this.#graphs;
    if (!graph || another)
      throw new Error("this result is not from one graph, so there is none to read more of.");
    return (await this.#session.askOf(graph, text, params, { cells: "exact" })).rows;
  }

  /** Runs `add`, which gives the news, and finds a place for each new vertex. The others stay where they are. */
  async #grow(add: () => Promise<string | undefined>, around?: Place): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.changed();
    const news = await add().catch((error) => describe(error));
    const [dots, links] = [[...this.#dots.values()], [...this.#links.values()]];
    await layOut({ dots, links, fixed: this.dots.length, around, upright: this.#upright });
    Object.assign(this, { dots, links, news, busy: false, version: this.version + 1 });
    this.changed();
  }

  /** Takes entities until there are `caps` times the cap. Returns whether that was all of them. */
  async #take(rows: Iterable<Value[]>, caps: number): Promise<boolean> {
    const pace = pacer();
    let allowance = MOST_SEARCHED;
    for (const row of rows) {
      for (const entity of entitiesIn(row)) {
        if (allowance-- <= 0 || !this.#add(entity, caps)) return false;
        await pace();
      }
      if (allowance-- <= 0) return false;
      await pace();
    }
    return true;
  }

  #add(entity: Entity, caps: number): boolean {
    const id = String(entity.id);
    const ends = entity instanceof Vertex ? undefined : ([`${entity.start_id}`, `${entity.end_id}`] as const);
    const newcomers = new Set((ends ?? [id]).filter((id) => !this.#dots.has(id)));
    if (this.#dots.size + newcomers.size > caps * CAP.vertices) return false;
    if (!ends) {
      this.#dot(id).entity = entity;
    } else if (!this.#links.has(id)) {
      if (this.#links.size === caps * CAP.edges) return false;
      const link = { id, entity, source: this.#dot(ends[0]), target: this.#dot(ends[1]) };
      this.#links.set(id, link);
      for (const end of new Set([link.source, link.target])) end.links.push(link);
    }
    return true;
  }

  #dot(id: string): Dot {
    const dot = this.#dots.get(id) ?? { id, entity: undefined, links: [], x: 0, y: 0 };
    this.#dots.set(id, dot);
    return dot;
  }
}

const FULL = `The view is full: it holds at most ${2 * CAP.vertices} vertices and ${(2 * CAP.edges).toLocaleString("en")} edges.`;
