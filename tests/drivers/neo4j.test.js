// Neo4j's JavaScript driver.
import assert from "node:assert/strict";
import { test } from "node:test";
import neo4j from "neo4j-driver";
import { listen } from "./listen.js";

for (const scheme of ["bolt", "neo4j"]) {
  test(`over ${scheme}://`, async (t) => {
    const server = await listen(t);
    const url = server.bolt.replace("bolt", scheme);
    const driver = neo4j.driver(url, neo4j.auth.basic("neo4j", server.password));
    t.after(() => driver.close());
    const value = async (query, parameters, config) =>
      (await driver.executeQuery(query, parameters, config)).records[0].get(0);
    const count = async (label) => (await value(`MATCH (n:${label}) RETURN count(n)`)).toNumber();

    await t.test("a wrong password is refused", async () => {
      assert.equal(await driver.verifyAuthentication(), true);
      const stranger = neo4j.driver(url, neo4j.auth.basic("neo4j", "wrong"));
      await assert.rejects(stranger.executeQuery("RETURN 1"), {
        code: "Neo.ClientError.Security.Unauthorized",
      });
      await stranger.close();
    });

    await t.test("values come back as they went", async () => {
      const { int, types } = neo4j;
      const clock = [13, 45, 30, 123456789].map((n) => int(n));
      const day = [2024, 5, 1].map((n) => int(n));
      const values = {
        "9223372036854775807": int("9223372036854775807"),
        "2024-05-01": new types.Date(...day),
        "13:45:30.123456789": new types.LocalTime(...clock),
        "13:45:30.123456789-01:30": new types.Time(...clock, int(-5400)),
        "2024-05-01T13:45:30.123456789": new types.LocalDateTime(...day, ...clock),
        "2024-05-01T13:45:30.123456789+01:00": new types.DateTime(...day, ...clock, int(3600)),
        "2024-05-01T13:45:30.123456789+02:00[Europe/Paris]": new types.DateTime(
          ...day,
          ...clock,
          int(7200),
          "Europe/Paris",
        ),
        "P1Y2M3DT4.5S": new types.Duration(int(14), int(3), int(4), int(500_000_000)),
        "point({x: 1.0, y: 2.0, crs: 'cartesian'})": new types.Point(int(7203), 1, 2),
      };
      for (const [text, v] of Object.entries(values)) {
        assert.deepEqual(await value("RETURN [$v, toString($v)]", { v }), [v, text]);
      }
      const nested = { a: [null, true, 1.5, "é😀"], b: {} };
      assert.deepEqual(await value("RETURN $nested", { nested }), nested);
    });

    await t.test("a path, and the summary", async () => {
      const { records, summary } = await driver.executeQuery(
        "CREATE p = (:A {k: 'a'})-[:R]->(:B {k: 'b'})<-[:S]-(:C {k: 'c'}) RETURN p",
      );
      const steps = records[0].get("p").segments.map(({ start, relationship, end }) => {
        const arrow = relationship.startNodeElementId === start.elementId ? ">" : "<";
        return start.properties.k + relationship.type + arrow + end.labels;
      });
      assert.deepEqual(steps, ["aR>B", "bS<C"]);
      const { nodesCreated, relationshipsCreated, propertiesSet } = summary.counters.updates();
      assert.deepEqual(
        [nodesCreated, relationshipsCreated, propertiesSet, summary.queryType],
        [3, 2, 3, "rw"],
      );
    });

    await t.test("transactions commit, roll back, and keep to their mode", async () => {
      const session = driver.session();
      const tx = session.beginTransaction();
      await tx.run("CREATE (:T)");
      await tx.rollback();
      await session.executeWrite((tx) => Promise.all([1, 2, 3].map(() => tx.run("CREATE (:T)"))));
      await assert.rejects(
        session.executeRead((tx) => tx.run("CREATE (:T)")),
        { code: "Neo.ClientError.Statement.AccessMode", retryable: false },
      );
      assert.equal(session.lastBookmarks().length, 1);
      await session.close();
      await Promise.all(Array.from({ length: 30 }, () => driver.executeQuery("CREATE (:T)")));
      assert.equal(await count("T"), 33);
    });

    await t.test("a result streams, and closing its session cancels it", async () => {
      const session = driver.session({ fetchSize: 10 });
      let sum = 0;
      for await (const record of session.run("UNWIND range(1, 1000000000) AS i RETURN i")) {
        sum += record.get("i").toNumber();
        if (sum >= 5050) break;
      }
      await session.close();
      assert.equal(sum, 5050);

      const stuck = driver.session();
      const tx = await stuck.beginTransaction();
      await tx.run("CREATE (:Lost)");
      await stuck.close();
      assert.equal(await count("Lost"), 0);
    });

    await t.test("a database is a graph", async () => {
      await driver.executeQuery("CREATE GRAPH films");
      assert.deepEqual(await value("MATCH (n) RETURN count(n)", {}, { database: "films" }), neo4j.int(0));
      await assert.rejects(value("RETURN 1", {}, { database: "books" }), {
        code: "Neo.ClientError.Database.DatabaseNotFound",
      });
    });
  });
}
