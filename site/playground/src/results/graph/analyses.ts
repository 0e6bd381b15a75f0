import { quoteString } from "../../session/quote";
import type { Dot, Link } from "./items";

export interface Analysis {
  /** Its name after "gds.". Styles hold it. */
  name: string;
  title: string;
  /** It follows the title, to make a sentence. */
  about: string;
  /** A centrality sets the vertices' sizes, and a community algorithm their colours. */
  kind: "centrality" | "community";
  column: string;
}

const centrality = { kind: "centrality", column: "score" } as const;
const community = { kind: "community", column: "communityId" } as const;

export const ANALYSES: Analysis[] = [
  { ...centrality, name: "pageRank", title: "PageRank", about: "favours what important vertices point to" },
  {
    ...centrality,
    name: "betweenness",
    title: "Betweenness",
    about: "favours what lies on many shortest paths",
  },
  { ...centrality, name: "closeness", title: "Closeness", about: "favours what is few steps from the rest" },
  { ...centrality, name: "degree", title: "Degree", about: "counts the edges that lead out" },
  { ...community, name: "leiden", title: "Leiden", about: "finds groups that are densely joined" },
  { ...community, name: "louvain", title: "Louvain", about: "finds dense groups, less surely than Leiden" },
  { ...community, name: "labelPropagation", title: "Label propagation", about: "finds rough groups quickly" },
  {
    ...community,
    name: "wcc",
    title: "Components",
    about: "are the parts that no edge joins",
    column: "componentId",
  },
];

/** What an analysis found, by the ids of the vertices that were drawn. */
export interface Finding {
  analysis: Analysis;
  cypher: string;
  values: Map<string, number>;
  elapsedMs: number;
}

/** With more labels or types than this drawn, an analysis takes them all. */
const MOST_NAMES = 50;
/** Exact betweenness searches from every vertex. */
const SAMPLED = { from: 10_000, sources: 1000 };

interface Scope {
  dots: Dot[];
  links: Link[];
  undirected: boolean;
  /** How many the whole graph has. */
  vertices: number;
}

/** Streams over a projection with no name, which only reads, of the labels and types that are drawn. */
export function cypherOf({ name, column }: Analysis, { dots, links, undirected, vertices }: Scope): string {
  const projection = [
    ...namesOf("labels", new Set(dots.map(({ entity }) => entity?.labels[0]))),
    ...namesOf("types", new Set(links.map(({ entity }) => entity.type))),
    ...(undirected ? ['orientation: "UNDIRECTED"'] : []),
  ];
  const isSampled = name === "betweenness" && vertices > SAMPLED.from;
  const options = isSampled ? `, {samplingSize: ${SAMPLED.sources}}` : "";
  const graph = projection.length > 0 ? `{\n  ${projection.join(",\n  ")}\n}` : "{}";
  return `CALL gds.${name}.stream(${graph}${options})\nYIELD nodeId, ${column}\nRETURN nodeId, ${column}`;
}

/** No list of labels takes in a vertex that has none. */
function namesOf(key: string, names: Set<string | undefined>): string[] {
  if (names.size === 0 || names.size > MOST_NAMES || names.has(undefined)) return [];
  return [`${key}: [${([...names] as string[]).sort().map(quoteString).join(", ")}]`];
}
