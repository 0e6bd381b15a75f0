// Queries that give a first look at something.
import { SQL_RESERVED } from "../editor/words";
import { CAP } from "../results/graph/limits";
import type { Graph } from "../session/catalog";
import { quoteName, quoteSqlName, quoteString } from "../session/quote";

export function verticesQuery(label: string | null): string {
  return `MATCH (n${named(label)})\nRETURN n LIMIT 100`;
}

export const UNLABELLED_QUERY = "MATCH (n) WHERE labels(n) = []\nRETURN n LIMIT 100";

export function edgesQuery(type: string | null): string {
  return `MATCH path = ()-[${named(type)}]->()\nRETURN path LIMIT 100`;
}

export function fitsDrawing({ vertices, edges }: Graph): boolean {
  return vertices <= CAP.vertices && edges <= CAP.edges;
}

/** Each vertex and edge once, or as much of a larger graph as a drawing is sure to hold. */
export function drawingQuery(graph: Graph): string {
  if (fitsDrawing(graph))
    return "MATCH (n) RETURN n AS element\nUNION ALL\nMATCH ()-[r]->() RETURN r AS element";
  if (graph.edges === 0) return `MATCH (n)\nRETURN n LIMIT ${CAP.vertices}`;
  return `MATCH path = ()-[]->()\nRETURN path LIMIT ${CAP.vertices / 2}`;
}

export function tableQuery(name: string): string {
  return `SELECT * FROM ${quoteSqlName(name, SQL_RESERVED)} LIMIT 100`;
}

export function fileQuery(name: string): string {
  // Percent-encoding leaves no double quote or backslash to end the string early.
  const terminator = /\.tsv$/i.test(name) ? ' FIELDTERMINATOR "\\t"' : "";
  const url = name.includes("://") ? quoteString(name) : `"file:///${encodeURIComponent(name)}"`;
  return `LOAD CSV WITH HEADERS FROM ${url} AS row${terminator}\nRETURN row LIMIT 10`;
}

function named(label: string | null): string {
  return label === null ? "" : `:${quoteName(label)}`;
}
