import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { csvParse } from "d3-dsv";
import type { Plugin } from "vite";

/** Turns data from the vega-datasets package into scripts, each of which fills the graph in use. */
export function samples(): Plugin {
  return {
    name: "ebb-samples",
    generateBundle() {
      for (const [name, statements] of Object.entries({ miserables: miserables(), airports: airports() })) {
        const source = statements.join(";\n");
        this.emitFile({ type: "asset", fileName: `samples/${name}.cypher`, source });
      }
    },
  };
}

function read(name: string): string {
  const entry = createRequire(import.meta.url).resolve("vega-datasets");
  return readFileSync(join(dirname(entry), "..", "data", name), "utf8");
}

function miserables(): string[] {
  const { nodes, links } = JSON.parse(read("miserables.json")) as {
    nodes: { name: string; group: number }[];
    links: { source: number; target: number; value: number }[];
  };
  const characters = nodes.map(({ name, group }) => [name, group]);
  const meetings = links.map(({ source, target, value }) => [
    nodes[source]?.name,
    nodes[target]?.name,
    value,
  ]);
  return [
    `UNWIND ${JSON.stringify(characters)} AS row CREATE (:Character {name: row[0], group: row[1]})`,
    "CREATE INDEX character_name FOR (c:Character) ON (c.name)",
    `UNWIND ${JSON.stringify(meetings)} AS row
    MATCH (a:Character {name: row[0]}), (b:Character {name: row[1]})
    CREATE (a)-[:APPEARS_WITH {chapters: row[2]}]->(b)`,
  ];
}

/** Of the 3,376 airports, those that had a flight. */
function airports(): string[] {
  const routes = csvParse(read("flights-airport.csv")).map((row) => [
    row.origin,
    row.destination,
    Number(row.count),
  ]);
  const served = new Set(routes.flat());
  const known = (text: string | undefined) => (text === "NA" ? null : text);
  const places = csvParse(read("airports.csv"))
    .filter(({ iata }) => served.has(iata))
    .map((row) => [
      row.iata,
      row.name,
      known(row.city),
      known(row.state),
      Number(row.latitude),
      Number(row.longitude),
    ]);
  return [
    `UNWIND ${JSON.stringify(places)} AS row
    CREATE (:Airport {code: row[0], airport: row[1], city: row[2], state: row[3],
                      latitude: toFloat(row[4]), longitude: toFloat(row[5])})`,
    "CREATE CONSTRAINT airport_code FOR (a:Airport) REQUIRE a.code IS UNIQUE",
    `UNWIND ${JSON.stringify(routes)} AS row
    MATCH (a:Airport {code: row[0]}), (b:Airport {code: row[1]})
    CREATE (a)-[:ROUTE {flights: row[2]}]->(b)`,
  ];
}
