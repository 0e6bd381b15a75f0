import type { Query } from "../editor/draft";

export interface Example extends Query {
  title: string;
}

export interface Sample {
  /** Also the name of its graph, unless that is taken. Links hold it, so it never changes. */
  id: string;
  title: string;
  about: string;
  credit?: string;
  /** The counts of vertices to choose from, if it is generated. */
  sizes?: number[];
  /** Some labels with their keys, by which its graph is known. */
  shape: Record<string, string[]>;
  /** The script that makes its graph under a name, and leaves that in use. */
  script(graph: string, vertices?: number): Promise<string>;
  examples: [Example, ...Example[]];
}

export const MISERABLES: Sample = {
  id: "miserables",
  title: "Les Misérables",
  about: "The novel’s 77 characters, joined where they share a chapter.",
  credit: "D. E. Knuth, The Stanford GraphBase, through vega-datasets.",
  shape: { Character: ["name", "group"], APPEARS_WITH: ["chapters"] },
  script: async (graph) => inNewGraph(graph, await fetchScript("miserables.cypher")),
  examples: [
    {
      title: "Valjean’s circle",
      script: `// Those whom Valjean often meets, and those whom they often meet.
MATCH path = (:Character {name: 'Valjean'})-[links*1..2]-(other)
WHERE all(link IN links WHERE link.chapters >= 3)
RETURN path`,
    },
    {
      title: "The best connected",
      script: `// The characters who meet the most others.
MATCH (c:Character)-[link:APPEARS_WITH]-()
RETURN c.name AS name, count(*) AS acquaintances,
       sum(link.chapters) AS meetings
ORDER BY acquaintances DESC, name
LIMIT 15`,
    },
    {
      title: "Degrees of separation",
      script: `// The shortest chains of acquaintance between two characters.
MATCH (a:Character {name: $from}), (b:Character {name: $to})
MATCH path = allShortestPaths((a)-[*]-(b))
RETURN path`,
      parameters: { from: "Napoleon", to: "Mme.Hucheloup" },
    },
  ],
};

const AIRPORTS: Sample = {
  id: "airports",
  title: "US airports",
  about: "305 airports, and the flights on the 5,366 routes between them in 2008.",
  credit:
    "US Federal Aviation Administration and Bureau of Transportation Statistics, through vega-datasets.",
  shape: { Airport: ["code", "airport", "state"], ROUTE: ["flights"] },
  script: async (graph) => inNewGraph(graph, await fetchScript("airports.cypher")),
  examples: [
    {
      title: "Routes within Alaska",
      script: `// Every route from one Alaskan airport to another.
MATCH (a:Airport)-[route:ROUTE]->(b:Airport)
WHERE a.state = 'AK' AND b.state = 'AK'
RETURN a, route, b`,
    },
    {
      title: "The busiest hubs",
      script: `// Airports by departures.
MATCH (a:Airport)-[route:ROUTE]->()
RETURN a.code AS code, a.city AS city,
       count(*) AS routes, sum(route.flights) AS flights
ORDER BY flights DESC`,
    },
    {
      title: "The fewest changes",
      script: `// Every way between two airports with the fewest changes.
MATCH (a:Airport {code: $from}), (b:Airport {code: $to})
MATCH trip = allShortestPaths((a)-[:ROUTE*]->(b))
RETURN trip`,
      parameters: { from: "BGR", to: "SBA" },
    },
    {
      title: "The plan of a triangle count",
      script: `// Round trips of three flights, and what each step costs.
EXPLAIN ANALYZE
MATCH (a:Airport)-[:ROUTE]->(b)-[:ROUTE]->(c)-[:ROUTE]->(a)
RETURN a.code AS code, count(*) AS trips
ORDER BY trips DESC LIMIT 10`,
    },
  ],
};

const SHOP: Sample = {
  id: "shop",
  title: "A shop, in SQL",
  about: "Ten tables, and a property graph over them for SQL/PGQ and Cypher alike.",
  shape: { trust: ["name"], wishlist: ["name"], paid_with: [], looks_after: [] },
  script: async (graph) => {
    if (graph === "shop") return fetchScript("shop.sql");
    throw new Error("this sample’s queries name the graph shop, and you have one of your own by that name");
  },
  examples: [
    {
      title: "GRAPH_TABLE",
      script: `-- The products that were paid for by credit card.
SELECT product, sum(quantity) AS sold
FROM GRAPH_TABLE (shop
  MATCH (pay IS Payment WHERE pay.method = 'credit card')
    <-[IS paid_with]-()-[item IS includes]->(p IS Product)
  COLUMNS (p.name AS product, item.quantity))
GROUP BY product ORDER BY sold DESC, product`,
    },
    {
      title: "The same with joins",
      script: `-- The products that were paid for by credit card.
SELECT p.name AS product, sum(item.quantity) AS sold
FROM shop_credit_cards c
JOIN shop_orders o ON o.card = c.id
JOIN shop_order_items item ON item.order_id = o.id
JOIN shop_products p ON p.id = item.product
GROUP BY p.name ORDER BY sold DESC, product`,
    },
    {
      title: "What each customer spent",
      script: `-- People, companies and trusts, under the one label Customer.
SELECT customer, sum(cost) AS spent
FROM GRAPH_TABLE (shop
  MATCH (c IS Customer)-[IS placed]->()-[i IS includes]->(p)
  COLUMNS (c.name AS customer, i.quantity * p.price AS cost))
GROUP BY customer ORDER BY spent DESC`,
    },
    {
      title: "The tables as a graph",
      script: `// Cypher reads a property graph too. Nothing is copied.
MATCH path = ()-->()
RETURN path`,
    },
  ],
};

const SIZES = [10_000, 100_000, 1_000_000];

const GENERATED: Sample = {
  id: "generated",
  title: "Generated accounts",
  about: "Up to a million accounts, in rings of four payments: enough to watch memory at work.",
  sizes: SIZES,
  shape: { Account: ["id", "region", "balance"], PAID: ["amount"] },
  script: async (graph, vertices = 100_000) =>
    inNewGraph(graph, generator(Math.min(Math.max(vertices, 4), Math.max(...SIZES)))),
  examples: [
    {
      title: "Update every account",
      script: `// Undo grows with the changes, and spills. Scratch stays flat.
MATCH (a:Account)
SET a.balance = a.balance + 1`,
    },
    {
      title: "Sort them all",
      script: `// Past work_mem the sort spills, so its memory levels off.
MATCH (a:Account)
RETURN a.id AS id, a.region AS region, a.balance AS balance
ORDER BY balance DESC, id`,
    },
    {
      title: "Payments between regions",
      script: `// One pass over every edge.
MATCH (a:Account)-[p:PAID]->(b:Account)
RETURN a.region AS payer, b.region AS payee,
       count(*) AS payments, sum(p.amount) AS total
ORDER BY total DESC`,
    },
  ],
};

export const SAMPLES = [MISERABLES, AIRPORTS, SHOP, GENERATED];

export function findSample(id: string | undefined): Sample | undefined {
  return SAMPLES.find((sample) => sample.id === id);
}

async function fetchScript(name: string): Promise<string> {
  const response = await fetch(`./samples/${name}`).catch(() => undefined);
  if (!response?.ok) throw new Error("the sample could not be fetched; check the connection");
  return response.text();
}

function inNewGraph(graph: string, script: string): string {
  return `CREATE GRAPH ${graph}; USE ${graph};\n${script}`;
}

function generator(vertices: number): string {
  const account = (name: string, i: number) =>
    `(${name}:Account {id: i + ${i}, region: regions[(i / 4 * ${i + 1} + ${i}) % 5], balance: (i + ${i}) * 7919 % 100003})`;
  const paid = (i: number) => `-[:PAID {amount: (i + ${i}) * 31 % 997}]->`;
  return `WITH ['north', 'east', 'south', 'west', 'centre'] AS regions
    UNWIND range(1, ${vertices - 3}, 4) AS i
    CREATE ${["a", "b", "c", "d"].map((name, i) => account(name, i) + paid(i)).join("")}(a)`;
}
