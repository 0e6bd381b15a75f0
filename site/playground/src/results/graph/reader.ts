import type { GraphName, Params, Path, Result, Value } from "ebbgraph";
import type { Session } from "../../session/session";
import type { Dot } from "./items";
import { CAP } from "./limits";

export const EDGES_PER_EXPANSION = 50;
export const MOST_FOUND = 20;

/** The edges of one type on one side of a vertex. */
export interface EdgeKind {
  type: string;
  outgoing: boolean;
  count: number;
}

// Users' text goes in parameters, and never in these.
const EDGE_KINDS = `MATCH (n)-[r]-() WHERE id(n) = $id
  RETURN type(r) AS type, startNode(r) = n AS outgoing, count(DISTINCT r) ORDER BY type, outgoing DESC LIMIT 100`;
const neighbours = (condition: string) => `MATCH (n) WHERE id(n) = $id
  OPTIONAL MATCH (n)-[r]-(m) WHERE NOT id(r) IN $drawn AND ${condition}
  RETURN n, m, r LIMIT ${EDGES_PER_EXPANSION + 1}`;
const EDGES_BETWEEN = `UNWIND $ids AS id MATCH (n)-[r]->(m) WHERE id(n) = id AND id(m) IN $ids
  RETURN r LIMIT ${CAP.edges + 1}`;
const shortestPath = (arrow: string) => `MATCH (a), (b) WHERE id(a) = $from AND id(b) = $to
  MATCH path = ANY SHORTEST (a)-[r WHERE NOT type(r) IN $hidden]${arrow}+(b) RETURN path`;
const SEARCH = `MATCH (n) WHERE any(key IN keys(n) WHERE toLower(toStringOrNull(n[key])) CONTAINS toLower($text))
  RETURN n LIMIT ${MOST_FOUND + 1}`;

const idOf = ({ id }: Dot) => BigInt(id);

/** Reads more of the graph that a result is from, as it is now. It never writes. */
export class GraphReader {
  constructor(
    readonly session: Session,
    readonly graphs: GraphName[],
  ) {}

  get vertexCount(): number {
    return this.session.catalog.graphs.find(({ name }) => name === this.graphs[0]?.name)?.vertices ?? 0;
  }

  async ask(text: string, params: Params, signal?: AbortSignal): Promise<Result> {
    const [graph, another] = this.graphs;
    if (!graph || another)
      throw new Error("this result is not from one graph, so there is none to read more of.");
    return this.session.askOf(graph, text, params, { cells: "exact", signal });
  }

  async edgeKinds(dot: Dot): Promise<EdgeKind[]> {
    const { rows } = await this.ask(EDGE_KINDS, { id: idOf(dot) });
    return rows.map(([type, outgoing, count]) => ({ type, outgoing, count }) as EdgeKind);
  }

  /** Gives no row if the vertex is gone, and one more than an expansion takes if there are further edges. */
  async neighbours(
    dot: Dot,
    kind: EdgeKind | undefined,
    hidden: string[],
    signal: AbortSignal,
  ): Promise<Value[][]> {
    const params = { id: idOf(dot), drawn: dot.links.map(({ id }) => BigInt(id)), hidden, ...kind };
    const condition = kind ? "type(r) = $type AND (startNode(r) = n) = $outgoing" : "NOT type(r) IN $hidden";
    return (await this.ask(neighbours(condition), params, signal)).rows;
  }

  async edgesBetween(dots: Dot[], signal: AbortSignal): Promise<Value[][]> {
    return (await this.ask(EDGES_BETWEEN, { ids: dots.map(idOf) }, signal)).rows;
  }

  async shortestPath(
    { from, to, directed }: { from: Dot; to: Dot; directed: boolean },
    hidden: string[],
    signal: AbortSignal,
  ): Promise<Path | undefined> {
    const params = { from: idOf(from), to: idOf(to), hidden };
    const { rows } = await this.ask(shortestPath(directed ? "->" : "-"), params, signal);
    return rows[0]?.[0] as Path | undefined;
  }

  async search(text: string, signal: AbortSignal): Promise<Value[][]> {
    return (await this.ask(SEARCH, { text }, signal)).rows;
  }
}
