"""Neo4j's Python driver, against the server that others.test.js has started."""

import os
import unittest

import neo4j
import pytz
from neo4j.spatial import CartesianPoint, WGS84Point
from neo4j.time import Date, DateTime, Duration, Time

URL, AUTH = os.environ["BOLT_URL"], ("neo4j", os.environ["PASSWORD"])


class Bolt(unittest.TestCase):
    url = URL

    def setUp(self):
        self.driver = self.enterContext(neo4j.GraphDatabase.driver(self.url, auth=AUTH))
        self.driver.execute_query("MATCH (n) DETACH DELETE n")

    def value(self, query, **parameters):
        return self.driver.execute_query(query, parameters).records[0][0]

    def test_login(self):
        self.assertTrue(self.driver.verify_authentication())
        self.assertFalse(self.driver.verify_authentication(("neo4j", "wrong")))

    def test_values(self):
        moment = DateTime(2024, 5, 1, 13, 45, 30, 123456789)
        for value in [
            None, True, -(2**63), 0.1, "é😀", [1, [2.0]], {"a": {}},
            Date(1815, 12, 10), Time(13, 45, 30, 5), Time(13, 45, tzinfo=pytz.FixedOffset(-90)),
            moment, pytz.FixedOffset(60).localize(moment), pytz.timezone("Europe/Paris").localize(moment),
            Duration(months=14, days=-3, seconds=4, nanoseconds=5), CartesianPoint((1, 2)), WGS84Point((12.5, 55.5, 100)),
        ]:
            self.assertEqual(value, self.value("CREATE (n {v: $v}) RETURN n.v", v=value))

    def test_graph_and_summary(self):
        records, summary, keys = self.driver.execute_query("CREATE p = (:A {k: 1})<-[:R]-(:B) RETURN p")
        edge = records[0]["p"].relationships[0]
        self.assertEqual((["p"], "R", {"B"}, 1), (keys, edge.type, edge.start_node.labels, edge.end_node["k"]))
        self.assertEqual((2, 1, "rw"), (summary.counters.nodes_created, summary.counters.relationships_created, summary.query_type))
        self.assertEqual(["02000"], [s.gql_status for s in self.driver.execute_query("MATCH (n:None) RETURN n").summary.gql_status_objects])

    def test_transactions(self):
        with self.driver.session(fetch_size=100) as session:
            with session.begin_transaction() as tx:
                tx.run("UNWIND range(1, 20000) AS i CREATE (:N {i: i})")
                for record in tx.run("MATCH (n:N) RETURN n"):
                    if record["n"]["i"] <= 3:
                        tx.run("MATCH (n) WHERE elementId(n) = $id DELETE n", id=record["n"].element_id)
            with session.begin_transaction() as tx:
                tx.run("MATCH (n) DELETE n")
                tx.rollback()
            self.assertEqual(19997, session.execute_read(lambda tx: tx.run("MATCH (n) RETURN count(n)").single()[0]))

    def test_errors(self):
        self.driver.execute_query("CREATE CONSTRAINT IF NOT EXISTS FOR (u:U) REQUIRE u.k IS UNIQUE")
        for query, error in [
            ("RETRUN 1", neo4j.exceptions.CypherSyntaxError),
            ("CREATE (:U {k: 1}), (:U {k: 1})", neo4j.exceptions.ConstraintError),
            ("UNWIND [1] AS i RETURN i.k.j + [] - {}", neo4j.exceptions.ClientError),
            (neo4j.Query("UNWIND range(1, 10000000000) AS i WITH i WHERE i < 0 RETURN i", timeout=0.05), neo4j.exceptions.ClientError),
        ]:
            with self.assertRaises(error) as raised:
                self.driver.execute_query(query)
            self.assertFalse(raised.exception.is_retryable())


class Routed(Bolt):
    url = URL.replace("bolt", "neo4j", 1)


unittest.main()
