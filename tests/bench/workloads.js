import { ALGORITHMS } from "./algorithms.js";
import { EDGES_PER_VERTEX, edgeEnds } from "./fixture.js";
import { SOCIAL } from "./social.js";

/**
 * A workload is a statement in `cypher`, and in `kuzu`, `age` or `sql` where a peer needs other words.
 *
 * - `start` is what the database holds first: `vertices` of a `width`, or a `graph`, perhaps `edgeless`.
 *   `keyed` gives Ebb and AGE, or AGE alone, an index on `id`, which Kuzu always has as its primary key.
 * - One with a `digest` writes. It gets a new start for each run, and the digest is its answer.
 * - One with `reads` is prepared, and run for that many scattered ids.
 * - One with `within` answers in numbers, which may differ between engines by that much.
 * - `goal` is how many times faster than Kuzu, or than the first of its `rivals`, Ebb means to be. LadybugDB takes Kuzu's words.
 */
export function workloads({ size, widths, reads }) {
  return [
    ...widths.flatMap((width) => updates(size, width)),
    ...loads(size),
    ...queries(reads),
    ...FLIGHTS,
    ...ROUTES,
    ...ALGORITHMS,
    ...SOCIAL,
  ];
}

const VERTEX_DIGEST =
  "MATCH (n:V) RETURN count(n), count(n.k), sum(n.k), sum(n.id), count(n.added), sum(n.added)";
const EDGE_DIGEST = "MATCH (a:V)-[:E]->(b:V) RETURN count(*), sum(a.id), sum(b.id), sum(a.k * b.k)";

function updates(size, width) {
  const update = (name, clause, { kuzu = clause, goal = 25 } = {}) => ({
    name,
    width,
    goal,
    start: { vertices: size, width },
    cypher: `MATCH (n:V) ${clause}`,
    kuzu: `MATCH (n:V) ${kuzu}`,
    digest: VERTEX_DIGEST,
  });
  return [
    update("set-new", "SET n.added = n.id"),
    update("set-existing", "SET n.k = n.k + 1"),
    update("remove", "REMOVE n.k", { kuzu: "SET n.k = NULL" }),
    update("set-map", "SET n += {k: n.k + 1, added: n.id}", { kuzu: "SET n.k = n.k + 1, n.added = n.id" }),
    update("delete", "DELETE n", { goal: 15 }),
  ];
}

function loads(size) {
  const [source, target] = edgeEnds(size);
  const half = Math.floor(size / 2);
  const edges = { start: { graph: "random", edgeless: true, keyed: "age" }, digest: EDGE_DIGEST };
  return [
    {
      name: "create",
      goal: 25,
      start: { vertices: 0, width: 2 },
      cypher: `UNWIND range(1, ${size}) AS i CREATE (:V {id: i, k: i % 1000})`,
      digest: VERTEX_DIGEST,
    },
    {
      name: "merge",
      goal: 10,
      start: { vertices: size, width: 2, keyed: "age" },
      cypher: `UNWIND range(${half + 1}, ${half + size}) AS i MERGE (:V {id: i})`,
      digest: VERTEX_DIGEST,
    },
    {
      ...edges,
      name: "edges-by-key",
      goal: 10,
      cypher: `UNWIND range(0, ${size * EDGES_PER_VERTEX - 1}) AS j WITH ${source} AS s, ${target} AS t
        MATCH (a:V {id: s}), (b:V {id: t}) CREATE (a)-[:E]->(b)`,
    },
    { ...edges, name: "edges-from-file", goal: 10, loadsEdges: true },
  ];
}

function queries(reads) {
  const query = (name, goal, cypher, more) => ({ name, goal, start: { graph: "random" }, cypher, ...more });
  const paths = (edge) => `MATCH (a:V {id: 1})-[${edge}]->(b:V) RETURN count(*), sum(b.k)`;
  const keyed = { start: { graph: "random", keyed: true } };
  return [
    query("filter-sum", 2, "MATCH (n:V) WHERE n.k < 500 RETURN sum(n.id)"),
    query(
      "group",
      2,
      "MATCH (n:V) WITH n.k % 100 AS g, count(*) AS c, sum(n.id) AS s RETURN g, c, s ORDER BY g",
    ),
    query("top-10", 2, "MATCH (n:V) RETURN n.id, n.k ORDER BY n.k DESC, n.id LIMIT 10"),
    query("two-hops", 2, "MATCH (a:V)-[:E]->(b:V)-[:E]->(c:V) WHERE c.k < 500 RETURN count(*)"),
    query("paths", 10, paths(":E*1..6"), { ...keyed, kuzu: paths(":E* TRAIL 1..6") }),
    query("point-read", 25, "MATCH (n:V {id: $id}) RETURN n.k", { ...keyed, reads }),
  ];
}

const flight = (name, cypher, more) => ({ name, goal: 1, start: { graph: "air" }, cypher, ...more });

const FLIGHTS = [
  flight(
    "triangles",
    `MATCH (a:Airport)-[:ROUTE]->(b:Airport)-[:ROUTE]->(c:Airport)-[:ROUTE]->(a)
      WHERE a.id < b.id AND b.id < c.id RETURN count(*)`,
  ),
  flight(
    "shortest-path",
    `MATCH (a:Airport {code: 'AUS'}), (b:Airport {code: 'WLG'})
      MATCH p = shortestPath((a)-[:ROUTE*1..10]->(b)) RETURN length(p)`,
    {
      kuzu: `MATCH p = (a:Airport {code: 'AUS'})-[:ROUTE* SHORTEST 1..10]->(b:Airport {code: 'WLG'})
        RETURN length(p)`,
    },
  ),
  flight(
    "shortest-to-all",
    `MATCH (a:Airport {code: 'AUS'}), (b:Airport) WHERE a <> b
      MATCH p = shortestPath((a)-[:ROUTE*1..10]->(b)) RETURN count(*), sum(length(p))`,
    {
      kuzu: `MATCH p = (a:Airport {code: 'AUS'})-[:ROUTE* SHORTEST 1..10]->(b:Airport) WHERE a.id <> b.id
        RETURN count(*), sum(length(p))`,
    },
  ),
  flight(
    "string-filter",
    `MATCH (a:Airport)-[:ROUTE]->(b:Airport)
      WHERE a.name CONTAINS 'International' AND b.city STARTS WITH 'S' RETURN count(*)`,
  ),
  flight(
    "string-group",
    `MATCH (a:Airport)-[:ROUTE]->(b:Airport) WITH a.country AS origin, b.country AS goal, count(*) AS routes
      RETURN origin, goal, routes ORDER BY routes DESC, origin, goal LIMIT 20`,
  ),
];

const route = (name, cypher, kuzu) => flight(name, cypher, { kuzu, rivals: ["ladybug"], goal: 5 });

const [AUS, WLG] = ["(a:Airport {code: 'AUS'})", "(b:Airport {code: 'WLG'})"];

function reachable(name, most) {
  return route(
    name,
    `MATCH ${AUS}-[:ROUTE*1..${most}]->(b) WHERE b <> a RETURN count(DISTINCT b)`,
    // LadybugDB follows at most 30 edges, and its shortest paths leave out their start.
    `MATCH ${AUS}-[:ROUTE* SHORTEST 1..${most || 30}]->(b:Airport) RETURN count(*)`,
  );
}

function avoiding(spelling, condition, others = "") {
  return route(
    `avoid-${spelling}`,
    `MATCH ${AUS}, ${WLG}${others}
      MATCH p = shortestPath((a)-[:ROUTE*]->(b)) WHERE ${condition} RETURN length(p)`,
    `MATCH p = ${AUS}-[:ROUTE* SHORTEST 1..30 (r, n | WHERE n.code <> 'AKL' AND n.code <> 'SYD')]->${WLG}
      RETURN length(p)`,
  );
}

const ROUTES = [
  reachable("reach-4", 4),
  reachable("reach-any", ""),
  route(
    "unreachable",
    `MATCH ${AUS}, (b:Airport {code: 'CAT'}) RETURN EXISTS { (a)-[:ROUTE*]->(b) }`,
    `MATCH ${AUS}-[:ROUTE* SHORTEST 1..30]->(b:Airport {code: 'CAT'}) RETURN count(*) > 0`,
  ),
  avoiding("none", "none(n IN nodes(p) WHERE n.code IN ['AKL', 'SYD'])"),
  avoiding("not-any", "NOT any(n IN nodes(p) WHERE n.code IN ['AKL', 'SYD'])"),
  avoiding(
    "not-in",
    "NOT x IN nodes(p) AND NOT y IN nodes(p)",
    ", (x:Airport {code: 'AKL'}), (y:Airport {code: 'SYD'})",
  ),
  avoiding("slice", "all(n IN nodes(p)[1..-1] WHERE NOT n.code IN ['AKL', 'SYD'])"),
  route(
    "cheapest",
    `MATCH p = ANY CHEAPEST ${AUS}-[r:ROUTE COST r.dist]->+${WLG} RETURN cost(p)`,
    `MATCH ${AUS}-[r:ROUTE* WSHORTEST(dist)]->${WLG} RETURN cost(r)`,
  ),
  route(
    "cheapest-to-all",
    `MATCH p = ANY CHEAPEST ${AUS}-[r:ROUTE COST r.dist]->+(b:Airport) WHERE b <> a RETURN count(*), sum(cost(p))`,
    `MATCH ${AUS}-[r:ROUTE* WSHORTEST(dist)]->(b:Airport) WHERE b.id <> a.id RETURN count(*), sum(cost(r))`,
  ),
];
