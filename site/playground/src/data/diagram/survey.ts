import type { Ebb } from "ebbgraph";
import { queryAside } from "../../session/aside";
import { quoteName } from "../../session/quote";

/** The vertices that have just these labels. */
export interface Kind {
  labels: string[];
  keys: string[];
  count: number;
}

/** The edges of one type between two kinds. */
export interface Relation {
  from: Kind;
  type: string;
  to: Kind;
  count: number;
}

export interface Survey {
  kinds: Kind[];
  relations: Relation[];
  /** Whether the graph has no rarer kinds or relations than these. */
  isWhole: boolean;
}

/** More could not be read in one picture. */
export const MOST = { kinds: 40, relations: 120 };

const KINDS = `MATCH (n) WITH labels(n) AS labels, keys(n) AS keys, count(*) AS vertices
  UNWIND [null] + keys AS key
  RETURN labels, collect(DISTINCT key), sum(CASE WHEN key IS NULL THEN vertices ELSE 0 END) AS count
  ORDER BY count DESC, labels LIMIT ${MOST.kinds + 1}`;
const RELATIONS = `MATCH (a)-[r]->(b) RETURN labels(a) AS source, type(r) AS type, labels(b) AS target, count(*) AS count
  ORDER BY count DESC, type, source, target LIMIT ${MOST.relations + 1}`;

/** Reads the whole graph in use, so the diagram shows what is there and not what was declared. */
export async function survey(database: Ebb, signal: AbortSignal): Promise<Survey> {
  const vertices = (await queryAside(database, KINDS, {}, { signal })).rows;
  const edges = (await queryAside(database, RELATIONS, {}, { signal })).rows;
  const kinds = new Map<string, Kind>();
  for (const [labels, keys, count] of vertices.slice(0, MOST.kinds)) {
    kinds.set(JSON.stringify(labels), { labels, keys: (keys as string[]).sort(), count } as Kind);
  }
  const relations = edges.slice(0, MOST.relations).flatMap(([source, type, target, count]) => {
    const [from, to] = [source, target].map((labels) => kinds.get(JSON.stringify(labels)));
    return from && to ? [{ from, type, to, count } as Relation] : [];
  });
  return {
    kinds: [...kinds.values()],
    relations,
    isWhole: kinds.size === vertices.length && relations.length === edges.length,
  };
}

export function kindQuery(kind: Kind): string {
  return `MATCH ${patternOf("n", kind)}\nRETURN n LIMIT 100`;
}

export function relationQuery({ from, type, to }: Relation): string {
  return `MATCH path = ${patternOf("a", from)}-[:${quoteName(type)}]->${patternOf("b", to)}\nRETURN path LIMIT 100`;
}

function patternOf(variable: string, { labels }: Kind): string {
  if (labels.length === 0) return `(${variable} WHERE labels(${variable}) = [])`;
  return `(${[variable, ...labels.map(quoteName)].join(":")})`;
}
