import assert from "node:assert/strict";
import { test } from "node:test";
import { cell, ENDLESS, open } from "./open.js";

const count = (db) => cell(db, "MATCH (n) RETURN count(n)");

test("a script mixes the languages, shares its parameters, and gives every result", async (t) => {
  const db = await open(t);
  const params = { k: 7 };
  const script = `\uFEFF// a comment; with a semicolon\r
    CREATE (:V {k: $k, text: 'a;b'});\r
    CREATE TABLE t (k int); INSERT INTO t VALUES (8);
    MATCH (n) RETURN n.k + $k AS k; SELECT k FROM t;`;
  const running = db.exec(script, params);
  params.k = 0;
  const results = await running;
  assert.deepEqual(
    results.map(({ objects }) => objects),
    [[], [], [], [{ k: 14 }], [{ k: 8 }]],
  );
  assert.deepEqual(await db.exec(" // nothing"), []);
});

test("a script stops at its first failure, whose place it gives", async (t) => {
  const db = await open(t);
  const failure = { name: "EbbError", code: "UndefinedVariable", line: 2, column: 19 };
  await assert.rejects(db.exec("CREATE ();\nCREATE (); RETURN x; CREATE ()"), failure);
  await assert.rejects(db.exec("RETURN 1; RETURN\n  x"), { line: 2, column: 3 });
  assert.equal(await count(db), 2);
});

test("a script leaves no transaction of its own open, and ends none of its caller's", async (t) => {
  const db = await open(t);
  await assert.rejects(db.exec("BEGIN; CREATE (); RETURN 1 / 0; COMMIT"), { code: "DivisionByZero" });
  await assert.rejects(db.exec("BEGIN; CREATE ()"), { code: "TransactionLeftOpen" });
  assert.deepEqual([db.transactionState, await count(db)], [undefined, 0]);

  await db.query("BEGIN");
  await db.exec("CREATE (); CREATE ()");
  await assert.rejects(db.exec("RETURN 1; RETURN x"));
  assert.equal(db.transactionState, "failed");
  await db.query("ROLLBACK");

  await db.transaction((tx) => tx.exec("CREATE (); CREATE ()"));
  await assert.rejects(
    db.transaction(() => db.exec("RETURN 1")),
    { code: "Deadlock" },
  );
  const unawaited = db.transaction((tx) => void tx.exec("CREATE (); CREATE ()").catch(() => {}));
  await assert.rejects(unawaited, { code: "StatementUnfinished" });
  assert.equal(await count(db), 2);
});

test("later calls wait for the whole script, and stay out of its transaction", async (t) => {
  const db = await open(t);
  const calls = [
    db.exec("CREATE (); BEGIN; CREATE (); ROLLBACK; CREATE ()"),
    db.query("CREATE ()"),
    count(db),
  ];
  assert.equal((await Promise.all(calls))[2], 3);
});

test("a script waits for a transaction or a stream of its connection, which can go on", async (t) => {
  const db = await open(t);
  let end;
  const transaction = db.transaction(() => new Promise((resolve) => (end = resolve)));
  while (!end) await db.split("");
  const leftOpen = assert.rejects(db.exec("BEGIN; CREATE ()"), { code: "TransactionLeftOpen" });
  await db.split("");
  end();
  await Promise.all([transaction, leftOpen]);

  const stream = db.stream("UNWIND range(1, 1000000000000) AS i RETURN i");
  await stream.next();
  const script = db.exec("CREATE (); CREATE ()");
  assert.equal(await count(db), 0);
  await stream.return();
  await script;
  assert.equal(await count(db), 2);
});

test("a signal cancels a script that runs or waits, and so does closing", async (t) => {
  const db = await open(t);
  const [first, second] = [new AbortController(), new AbortController()];
  const running = db.exec(`BEGIN; CREATE (); ${ENDLESS} RETURN i`, {}, { signal: first.signal });
  const waiting = db.exec("CREATE ()", {}, { signal: second.signal });
  while (!db.transactionState) await new Promise(setImmediate);
  second.abort("enough");
  await assert.rejects(waiting, { class: "Cancelled", cause: "enough" });
  first.abort("enough");
  await assert.rejects(running, { class: "Cancelled", cause: "enough" });
  assert.deepEqual([db.transactionState, await count(db)], [undefined, 0]);

  const closed = assert.rejects(db.exec(`BEGIN; ${ENDLESS} RETURN i`), { code: "DatabaseClosed" });
  while (!db.transactionState) await new Promise(setImmediate);
  await db.close();
  await closed;
});
