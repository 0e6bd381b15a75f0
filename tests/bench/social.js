// Questions about the social network, in Cypher for Ebb and LadybugDB and in SQL for DuckDB. LadybugDB lets a
// pattern use an edge twice, as a join does, so each pattern either cannot or has a condition that forbids it.

const question = (name, cypher, sql) => ({
  name: `social-${name}`,
  start: { graph: "social" },
  rivals: ["ladybug", "duckdb"],
  goal: 2,
  cypher,
  sql,
});

const CHAIN = `MATCH (r:Region)<-[:LIES_IN]-(:Town)<-[:HOME]-(:Member)-[:JOINED]->(:Club)
  <-[:POSTED_IN]-(p:Post)-[:MENTIONS]->(t:Topic)`;
const CHAIN_SQL = `FROM LIES_IN l JOIN HOME h ON h.target = l.source JOIN JOINED j ON j.source = h.source
  JOIN POSTED_IN i ON i.target = j.target JOIN MENTIONS m ON m.source = i.source`;
const TWO_STEPS = "MATCH (a:Member)-[:FRIEND]->(:Member)-[:FRIEND]->(c:Member)";
const TWO_STEPS_SQL = "FROM FRIEND f JOIN FRIEND g ON g.source = f.target AND g.target <> f.source";

export const SOCIAL = [
  question("chain", `${CHAIN} RETURN count(*)`, `SELECT count(*) ${CHAIN_SQL}`),
  question(
    "chain-by-region",
    `${CHAIN} RETURN r.id, count(*), sum(p.score), max(t.score) ORDER BY r.id`,
    `SELECT l.target, count(*), sum(p.score)::BIGINT, max(t.score) ${CHAIN_SQL}
      JOIN Post p ON p.id = i.source JOIN Topic t ON t.id = m.target GROUP BY 1 ORDER BY 1`,
  ),
  question(
    "interests",
    `${TWO_STEPS}-[:WATCHES]->(t:Topic) WHERE a.id <> c.id
      RETURN a.id, sum(t.score % 100) AS total ORDER BY total DESC, a.id LIMIT 10`,
    `SELECT f.source, sum(t.score % 100)::BIGINT AS total ${TWO_STEPS_SQL} JOIN WATCHES w ON w.source = g.target
      JOIN Topic t ON t.id = w.target GROUP BY 1 ORDER BY total DESC, 1 LIMIT 10`,
  ),
  question(
    "strangers",
    `${TWO_STEPS} WHERE a.id <> c.id AND NOT (a)-[:FRIEND]->(c)
      RETURN a.id, count(*) AS n ORDER BY n DESC, a.id LIMIT 10`,
    `SELECT f.source, count(*) AS n ${TWO_STEPS_SQL}
      ANTI JOIN FRIEND h ON h.source = f.source AND h.target = g.target GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10`,
  ),
  question(
    "triangles",
    `${TWO_STEPS}-[:FRIEND]->(a) RETURN count(*), max(c.score)`,
    `SELECT count(*), max(c.score) ${TWO_STEPS_SQL}
      JOIN FRIEND h ON h.source = g.target AND h.target = f.source JOIN Member c ON c.id = g.target`,
  ),
  question(
    "neighbours",
    `MATCH (a:Member)-[:HOME]->(:Town)-[:LIES_IN]->(r:Region) MATCH (b:Member)-[:HOME]->(:Town)-[:LIES_IN]->(r)
      MATCH (a)-[:FRIEND]->(b)-[:JOINED]->(:Club) RETURN r.id, count(*) ORDER BY r.id`,
    `WITH lives AS (SELECT h.source AS member, l.target AS region FROM HOME h JOIN LIES_IN l ON l.source = h.target)
      SELECT a.region, count(*) FROM FRIEND f JOIN lives a ON a.member = f.source
      JOIN lives b ON b.member = f.target AND b.region = a.region JOIN JOINED j ON j.source = f.target GROUP BY 1 ORDER BY 1`,
  ),
  question(
    "liked-friends",
    "MATCH (a:Member)-[:LIKED]->(p:Post)-[:WRITER]->(b:Member)-[:FRIEND]->(a) RETURN count(*), sum(p.score)",
    `SELECT count(*), sum(p.score)::BIGINT FROM LIKED l JOIN WRITER w ON w.source = l.target
      JOIN FRIEND f ON f.source = w.target AND f.target = l.source JOIN Post p ON p.id = l.target`,
  ),
  question(
    "star",
    `MATCH (m:Member)-[:LIKED]->(p:Post)-[:POSTED_IN]->(c:Club), (p)<-[:ANSWERS]-(a:Post)
      RETURN c.id, sum(m.score) AS total, max(a.score) ORDER BY total DESC, c.id LIMIT 10`,
    `SELECT i.target, sum(m.score)::BIGINT AS total, max(a.score) FROM LIKED l JOIN POSTED_IN i ON i.source = l.target
      JOIN ANSWERS s ON s.target = l.target JOIN Member m ON m.id = l.source JOIN Post a ON a.id = s.source
      GROUP BY 1 ORDER BY total DESC, 1 LIMIT 10`,
  ),
  question(
    "optional",
    `MATCH (p:Post)-[:WRITER]->(w:Member) OPTIONAL MATCH (p)<-[:LIKED]-(m:Member) OPTIONAL MATCH (p)<-[:ANSWERS]-(a:Post)
      RETURN w.id, count(m.id) AS n, count(a.id) ORDER BY n DESC, w.id LIMIT 10`,
    `SELECT w.target, count(l.source) AS n, count(a.source) FROM WRITER w LEFT JOIN LIKED l ON l.target = w.source
      LEFT JOIN ANSWERS a ON a.target = w.source GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10`,
  ),
  question(
    "answered",
    `MATCH (p:Post) WHERE EXISTS { MATCH (p)<-[:ANSWERS]-(:Post)-[:WRITER]->(m:Member) WHERE m.score > 5000 }
      RETURN count(*)`,
    `SELECT count(*) FROM Post p WHERE EXISTS (FROM ANSWERS a JOIN WRITER w ON w.source = a.source
      JOIN Member m ON m.id = w.target WHERE a.target = p.id AND m.score > 5000)`,
  ),
  question(
    "audience",
    `MATCH (m:Member)-[:LIKED]->(:Post)-[:POSTED_IN]->(c:Club)
      RETURN c.id, count(DISTINCT m.id) AS n ORDER BY n DESC, c.id LIMIT 10`,
    `SELECT i.target, count(DISTINCT l.source) AS n FROM LIKED l JOIN POSTED_IN i ON i.source = l.target
      GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10`,
  ),
  question(
    "timeline",
    `MATCH (:Member {id: 3})-[:FRIEND]->(f:Member)<-[:WRITER]-(p:Post)
      RETURN p.id, f.name, p.score ORDER BY p.score DESC, p.id LIMIT 25`,
    `SELECT p.id, m.name, p.score FROM FRIEND f JOIN Member m ON m.id = f.target JOIN WRITER w ON w.target = m.id
      JOIN Post p ON p.id = w.source WHERE f.source = 3 ORDER BY p.score DESC, p.id LIMIT 25`,
  ),
  question(
    "histogram",
    "MATCH (p:Post) WHERE p.id % 3 > 0 RETURN p.score % 20 AS bucket, count(*), sum(p.id) ORDER BY bucket",
    "SELECT score % 20, count(*), sum(id)::BIGINT FROM Post WHERE id % 3 > 0 GROUP BY 1 ORDER BY 1",
  ),
  question(
    "search",
    "MATCH (p:Post) WHERE p.name CONTAINS 'belda' RETURN count(*), max(p.score)",
    "SELECT count(*), max(score) FROM Post WHERE contains(name, 'belda')",
  ),
];
