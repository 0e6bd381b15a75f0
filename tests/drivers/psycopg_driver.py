"""psycopg 3, against the server that others.test.js has started."""

import datetime
import decimal
import os
import threading
import unittest
import uuid

import psycopg
from psycopg import sql
from psycopg.types import TypeInfo
from psycopg.types.json import Jsonb


class Psycopg(unittest.TestCase):
    def setUp(self):
        self.conn = self.enterContext(psycopg.connect(os.environ["POSTGRES_URL"]))
        self.conn.execute("DROP TABLE IF EXISTS t; CREATE TABLE t (i integer PRIMARY KEY, s text)")
        self.conn.commit()

    def value(self, query, *parameters, **options):
        return self.conn.execute(query, parameters or None, **options).fetchone()[0]

    def test_values_in_text_and_binary(self):
        moment = datetime.datetime(2024, 5, 1, 13, 45, 30, 123456)
        for value in [
            True, 1, 2**40, 2**70, 0.1, decimal.Decimal("-12.500"), "it's é", uuid.uuid4(), [1, None, 3], [0.5],
            moment, moment.date(), moment.time(), moment.replace(tzinfo=datetime.UTC), datetime.timedelta(days=-2, seconds=5, microseconds=7),
        ]:
            for placeholder in ["%t", "%b"]:
                for binary in [False, True]:
                    self.assertEqual(value, self.value(f"SELECT {placeholder}", value, binary=binary))
        self.assertEqual({"a": [1]}, self.value("SELECT %b", Jsonb({"a": [1]}), binary=True))

    def test_transactions(self):
        with self.conn.transaction():
            self.conn.cursor().executemany("INSERT INTO t VALUES (%s, %s)", [(i, "x") for i in range(10)])
            with self.assertRaises(psycopg.errors.UniqueViolation), self.conn.transaction():
                self.conn.execute("INSERT INTO t VALUES (10), (1)")
        self.assertEqual(10, self.conn.execute("DELETE FROM t").rowcount)
        self.conn.rollback()
        self.assertEqual(10, self.value("SELECT count(*) FROM t"))

    def test_prepared_statements_come_and_go(self):
        self.conn.prepared_max = 2
        for i in range(5):
            self.assertEqual(i + 1, self.value(f"SELECT {i} + %s", 1, prepare=True))

    def test_copy(self):
        rows = [(1, "a\tb"), (2, None)]
        for options in ["", "(FORMAT binary)"]:
            with self.conn.cursor().copy(f"COPY t FROM STDIN {options}") as copy:
                copy.set_types(["int4", "text"])
                for row in rows:
                    copy.write_row(row)
            with self.conn.cursor().copy(f"COPY t TO STDOUT {options}") as copy:
                copy.set_types(["int4", "text"])
                self.assertEqual(rows, list(copy.rows()))
            self.conn.rollback()

    def test_cancel(self):
        done = threading.Event()

        def cancel():
            while not done.wait(0.05):
                self.conn.cancel_safe()

        self.conn.execute("SELECT 1")
        canceller = threading.Thread(target=cancel)
        canceller.start()
        with self.assertRaises(psycopg.errors.QueryCanceled):
            self.conn.execute("SELECT max(i % 7) FROM generate_series(1, 100000000000) AS i")
        done.set()
        canceller.join()
        self.conn.rollback()

    def test_what_the_driver_of_age_sends(self):
        cursor = psycopg.ClientCursor(self.conn)
        cursor.execute("LOAD '$libdir/plugins/age';")
        cursor.execute('SET search_path = ag_catalog, "$user", public;')
        agtype = TypeInfo.fetch(self.conn, "agtype")
        self.assertEqual(0, cursor.execute("SELECT count(*) FROM ag_graph WHERE name='people'").fetchone()[0])
        cursor.execute("SELECT create_graph('people');")
        query = cursor.mogrify("CREATE (n:Person {name: %s}) RETURN n.name", ["Ada"])
        cursor.execute(sql.SQL("SELECT * FROM age_prepare_cypher({},{})").format("people", query))
        cursor.execute('SELECT * from cypher(NULL,NULL) as ("v" agtype);')
        self.assertEqual([('"Ada"',)], cursor.fetchall())
        self.assertEqual(agtype.oid, cursor.description[0].type_code)
        cursor.execute("SELECT drop_graph('people', true);")


unittest.main()
