import { type Edge, type Value, Vertex } from "ebbgraph";
import { entitiesIn } from "../../values/types";
import { pacer } from "../pacer";
import type { Dot, Link } from "./items";
import { CAP } from "./limits";

/** A result that repeats a few entities is not searched to its end for more. */
const MOST_SEARCHED = 2_000_000;
/** Reading the clock for each entity would take longer than adding it. */
const ENTITIES_PER_PAUSE = 64;

/** The vertices and edges of a drawing, each of them once. */
export class Contents {
  readonly dots: Dot[] = [];
  readonly links: Link[] = [];
  readonly #dots = new Map<string, Dot>();
  readonly #links = new Map<string, Link>();
  readonly #parallels = new Map<number, Link[]>();

  dot({ id }: Vertex): Dot | undefined {
    return this.#dots.get(String(id));
  }

  link({ id }: Edge): Link | undefined {
    return this.#links.get(String(id));
  }

  /** Adds the entities of some rows. Tells whether there was room for them all. */
  async take(rows: Iterable<Value[]>): Promise<boolean> {
    const pace = pacer();
    let isWhole = true;
    let searched = 0;
    for (const row of rows) {
      for (const entity of entitiesIn(row)) {
        // An edge between vertices that are drawn may still fit after a vertex has not.
        const fits = entity instanceof Vertex ? this.#addVertex(entity) : this.#addEdge(entity);
        isWhole &&= fits;
        if (++searched > MOST_SEARCHED) return false;
        if (searched % ENTITIES_PER_PAUSE === 0) await pace();
      }
      if (++searched > MOST_SEARCHED) return false;
      await pace();
    }
    return isWhole;
  }

  #addVertex(vertex: Vertex): boolean {
    const id = String(vertex.id);
    if (!this.#hasRoomFor([id])) return false;
    this.#dotOf(id).entity = vertex;
    return true;
  }

  #addEdge(entity: Edge): boolean {
    const [id, from, to] = [String(entity.id), String(entity.start_id), String(entity.end_id)];
    if (this.#links.has(id)) return true;
    if (this.links.length === CAP.edges || !this.#hasRoomFor(from === to ? [from] : [from, to])) return false;
    const [source, target] = [this.#dotOf(from), this.#dotOf(to)];
    const pair = Math.min(source.index, target.index) * CAP.vertices + Math.max(source.index, target.index);
    const parallels = this.#parallels.get(pair) ?? [];
    const link = { id, entity, source, target, parallels, rank: parallels.length };
    this.#parallels.set(pair, parallels);
    this.#links.set(id, link);
    this.links.push(link);
    parallels.push(link);
    source.links.push(link);
    if (target !== source) target.links.push(link);
    return true;
  }

  #hasRoomFor(ids: string[]): boolean {
    return this.dots.length + ids.filter((id) => !this.#dots.has(id)).length <= CAP.vertices;
  }

  #dotOf(id: string): Dot {
    const known = this.#dots.get(id);
    if (known) return known;
    const index = this.dots.length;
    const dot = {
      id,
      index,
      entity: undefined,
      links: [],
      x: 0,
      y: 0,
      placed: false,
      pinned: false,
      hidden: false,
    };
    this.#dots.set(id, dot);
    this.dots.push(dot);
    return dot;
  }
}
