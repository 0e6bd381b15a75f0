import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { EDGES_PER_VERTEX, edgeEnds } from "./fixture.js";

// A graph is two CSV files with no quirks, which every engine loads in its own best way. Its first
// column is the key, an edge's first two columns are the keys of its ends, and any others are integers.

export function writeRandomGraph(folder, size) {
  const ends = new Function("j", `return [${edgeEnds(size)}]`);
  const vertices = Array.from({ length: size }, (_, at) => [at + 1, (at + 1) % 1000]);
  const edges = Array.from({ length: size * EDGES_PER_VERTEX }, (_, j) => ends(j));
  return writeGraph(
    folder,
    { label: "V", type: "E", columns: { id: "int", k: "int" }, edgeKeys: [] },
    vertices,
    edges,
  );
}

/** A function that gives a number below its argument, the same ones for the same seed. */
export function seededRandom(seed) {
  let state = (seed * 2654435761) % 2147483647;
  return (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
}

/**
 * Communities of about a hundred vertices, whose ids are scattered. Four edges in five stay within one.
 * No two edges join the same vertices, either way, and the weights vary enough that cheapest paths do not tie.
 */
export function writePlantedGraph(folder, size) {
  const below = seededRandom(1);
  const communities = Math.ceil(size / 100);
  const joined = new Set();
  const edges = [];
  while (edges.length < Math.min(size * EDGES_PER_VERTEX, (size * (size - 1)) / 2)) {
    const a = below(size);
    const b = below(5) > 0 ? (a % communities) + communities * below(100) : below(size);
    const pair = Math.min(a, b) * size + Math.max(a, b);
    if (a === b || b >= size || joined.has(pair)) continue;
    joined.add(pair);
    edges.push([a + 1, b + 1, 1 + below(1e9)]);
  }
  const vertices = Array.from({ length: size }, (_, at) => [at + 1]);
  const shape = { name: "planted", label: "V", type: "E", columns: { id: "int" }, edgeKeys: ["weight"] };
  return writeGraph(folder, shape, vertices, edges);
}

export function writeAirRoutes(folder, source) {
  const read = (name, label) =>
    parse(readFileSync(join(source, name)), { columns: true }).filter((row) => row["~label"] === label);
  const texts = { code: "code", name: "desc", city: "city", country: "country" };
  const airports = read("nodes.csv", "airport").map((row) => [
    Number(row["~id"]),
    ...Object.values(texts).map((key) => row[`${key}:string`]),
  ]);
  const routes = read("edges.csv", "route").map((row) =>
    ["~from", "~to", "dist:int"].map((key) => Number(row[key])),
  );
  const columns = { id: "int", ...Object.fromEntries(Object.keys(texts).map((key) => [key, "text"])) };
  return writeGraph(
    folder,
    { label: "Airport", type: "ROUTE", columns, edgeKeys: ["dist"] },
    airports,
    routes,
  );
}

function writeGraph(folder, shape, vertices, edges) {
  const cell = (value) => (typeof value === "string" ? `"${value.replaceAll('"', '""')}"` : value);
  const write = (name, header, rows) => {
    const lines = [header, ...rows.map((row) => row.map(cell))].map((row) => `${row}\n`);
    writeFileSync(join(folder, name), lines.join(""));
    return name;
  };
  return {
    ...shape,
    verticesFile: write(`${shape.name ?? ""}${shape.label}.csv`, Object.keys(shape.columns), vertices),
    edgesFile: write(`${shape.name ?? ""}${shape.type}.csv`, ["source", "target", ...shape.edgeKeys], edges),
  };
}
