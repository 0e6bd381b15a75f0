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
  /** Whether its tables' names start with its graph's, and its examples name both. */
  hasTables?: boolean;
  examples: [Example, ...Example[]];
}

/** An example as it reads for a sample that has been loaded under another name. */
export function exampleFor({ id, hasTables }: Sample, example: Example, graph: string): Example {
  return hasTables ? { ...example, script: renamed(example.script, id, graph) } : example;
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
    {
      title: "The closest chain",
      script: `// The cheapest path, where a step costs less the more often two characters meet.
MATCH (a:Character {name: $from}), (b:Character {name: $to})
MATCH path = ANY CHEAPEST (a)-[link COST 1.0 / link.chapters]-+(b)
RETURN path`,
      parameters: { from: "Napoleon", to: "Mme.Hucheloup" },
    },
    {
      title: "The novel’s communities",
      script: `// Leiden finds the groups that keep to themselves. Analyse, over a drawing, colours by them.
CALL gds.leiden.stream({labels: ['Character']}, {relationshipWeightProperty: 'chapters'})
YIELD nodeId, communityId
WITH gds.util.asNode(nodeId) AS c, communityId
ORDER BY COUNT { (c)--() } DESC, c.name
WITH communityId, collect(c.name) AS names
RETURN names[0] AS around, size(names) AS characters, names[1..5] AS others
ORDER BY characters DESC`,
    },
    {
      title: "Search for a misspelt name",
      script: `// In a full-text search, ~ forgives a slip or two.
CREATE FULLTEXT INDEX character_words IF NOT EXISTS FOR (c:Character) ON EACH [c.name];

CALL db.index.fulltext.queryNodes('character_words', $words) YIELD node, score
RETURN node.name AS name, round(score, 2) AS score`,
      parameters: { words: "valjan~ gavrosh~ cozette~" },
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
      title: "The fewest miles",
      script: `// The three cheapest trips, where each flight costs its distance.
MATCH (a:Airport {code: $from}), (b:Airport {code: $to})
MATCH trip = CHEAPEST 3 (a) ((x)-[:ROUTE COST point.distance(
    point({longitude: x.longitude, latitude: x.latitude}),
    point({longitude: y.longitude, latitude: y.latitude})) / 1609.344]->(y))+ (b)
RETURN [stop IN nodes(trip) | stop.code] AS stops, round(cost(trip)) AS miles`,
      parameters: { from: "BGR", to: "SBA" },
    },
    {
      title: "Hubs by PageRank",
      script: `// Where a traveller who took flights at random would most often be. Try the Chart tab.
CALL gds.pageRank.stream({types: ['ROUTE']}, {relationshipWeightProperty: 'flights'})
YIELD nodeId, score
RETURN gds.util.asNode(nodeId).code AS code, round(score, 2) AS rank
ORDER BY rank DESC LIMIT 20`,
    },
    {
      title: "Search by name or city",
      script: `// Full-text search, the best matches first.
CREATE FULLTEXT INDEX airport_words IF NOT EXISTS FOR (a:Airport) ON EACH [a.airport, a.city];

CALL db.index.fulltext.queryNodes('airport_words', $words) YIELD node, score
RETURN node.code AS code, node.airport AS airport, node.city AS city, round(score, 2) AS score`,
      parameters: { words: "lake OR spring*" },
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
  hasTables: true,
  script: async (graph) => renamed(await fetchScript("shop.sql"), "shop", graph),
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
      title: "From Ada to each product",
      script: `-- The shortest path to each, by edges of any kind, in either direction.
SELECT * FROM GRAPH_TABLE (shop
  MATCH p = ANY SHORTEST (c IS Customer WHERE c.name = 'Ada')-[]-+(thing IS Product)
  COLUMNS (thing.name AS product, path_length(p) AS steps))
ORDER BY steps, product`,
    },
    {
      title: "Products that go together",
      script: `// Those that share the most orders and wishlists. Algorithms run on a property graph too.
CALL gds.nodeSimilarity.stream({types: ['includes'], orientation: 'REVERSE'})
YIELD node1, node2, similarity WHERE node1 < node2
RETURN gds.util.asNode(node1).name AS product, gds.util.asNode(node2).name AS partner,
       round(similarity, 2) AS similarity
ORDER BY similarity DESC, product`,
    },
    {
      title: "Search for a customer’s taste",
      script: `// An exact vector search, over how many things each has bought of each kind.
MATCH (c:customer)-[:placed]->()-[item:includes]->(p)
UNWIND ['furniture', 'lighting', 'stationery', 'decor'] AS kind
WITH c, kind, sum(CASE p.category WHEN kind THEN item.quantity ELSE 0 END) AS bought
ORDER BY kind
WITH c, collect(bought) AS taste // decor, furniture, lighting, stationery
RETURN c.name AS customer, taste, round(vector.similarity.cosine(taste, $taste), 2) AS likeness
ORDER BY likeness DESC, customer`,
      parameters: { taste: "[0, 1, 1, 0]" },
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
    {
      title: "Follow the money",
      script: `// The shortest path that brings a payment back to where it began.
MATCH (a:Account {id: $account})
MATCH ring = ANY SHORTEST (a)-[:PAID]->+(a)
RETURN ring`,
      parameters: { account: "42" },
    },
    {
      title: "Count the rings",
      script: `// An algorithm works on a snapshot, whose arrays show in the memory pane.
CALL gds.wcc.stats({labels: ['Account']}) YIELD componentCount
RETURN componentCount AS rings`,
    },
    {
      title: "Search for similar accounts",
      script: `// An exact vector search keeps only the best ten, however many it reads.
MATCH (a:Account)-[p:PAID]->()
RETURN a.id AS id, a.balance AS balance, p.amount AS paid
ORDER BY vector.similarity.euclidean([a.balance / 100.0, p.amount], $wanted) DESC
LIMIT 10`,
      parameters: { wanted: "[500, 250]" },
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

function renamed(script: string, id: string, graph: string): string {
  return script.replace(new RegExp(`\\b${id}(?=_|\\b)`, "g"), graph);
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
