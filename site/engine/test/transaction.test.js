import assert from "node:assert/strict";
import { test } from "node:test";
import { TypedText } from "ebbgraph";
import { cell, ENDLESS, open } from "./open.js";

const COUNT = "MATCH (n) RETURN count(n)";
const ENDLESS_WRITES = "UNWIND range(1, 1000000000000) AS i CREATE () RETURN i";

test("a transaction commits, and gives its function's result", async (t) => {
  const db = await open(t);
  const add = await db.prepare("CREATE ({k: $k})");
  const kept = await db.transaction(async (tx) => {
    assert.equal((await tx.query(add, { k: 1 })).transaction, "open");
    await tx.query("SAVEPOINT s");
    await tx.query(add, { k: 2 });
    await assert.rejects(tx.query("RETURN 1 / 0"));
    assert.equal(db.transactionState, "failed");
    await tx.query("ROLLBACK TO s");
    await Promise.all([tx.query(add, { k: 4 }), tx.query(add, { k: 8 })]);
    await add.close();
    return tx;
  });
  assert.equal(db.transactionState, undefined);
  await assert.rejects(kept.query("CREATE ({k: 16})"), { code: "TransactionEnded" });
  assert.equal(await cell(db, "MATCH (n) RETURN sum(n.k)"), 13);
});

test("COMMIT of a failed transaction is an error, and ends it", async (t) => {
  const db = await open(t);
  await db.query("BEGIN");
  await db.query("CREATE ()");
  await assert.rejects(db.query("RETURN 1 / 0"));
  await assert.rejects(db.query("COMMIT"), { class: "TransactionError", code: "RolledBack" });
  assert.equal(db.transactionState, undefined);
  assert.equal(await cell(db, COUNT), 0);
});

test("a transaction that does not end well is rolled back", async (t) => {
  const db = await open(t);
  const foreign = await (await open(t)).prepare("RETURN 1");
  const own = new Error("overdrawn");
  const ignore = () => {};
  const cases = [
    [() => Promise.reject(own), own],
    [(tx) => tx.query("RETURN 1 / 0"), { class: "ArithmeticError" }],
    [(tx) => tx.query("RETURN 1 / 0").catch(ignore), { code: "TransactionFailed", message: /by zero/ }],
    [(tx) => void tx.query("CREATE ()").catch(ignore), { code: "StatementUnfinished" }],
    [(tx) => tx.stream(ENDLESS_WRITES).next(), { code: "StatementUnfinished" }],
    [(tx) => tx.query("ROLLBACK"), { code: "TransactionEnded" }],
    [(tx) => Promise.all([tx.query("ROLLBACK"), tx.query("CREATE ()")]), { code: "TransactionEnded" }],
    [(tx) => tx.query(foreign), { message: /another database/ }],
    [(tx) => tx.query({}), { class: "ArgumentError" }],
    [(_, abort) => abort(), { class: "Cancelled" }],
    [(tx, abort) => tx.query(`${ENDLESS} RETURN i`, {}, { onSample: abort }), { class: "Cancelled" }],
  ];
  for (const [then, expected] of cases) {
    const controller = new AbortController();
    const work = async (tx) => {
      await tx.query("CREATE ()");
      await then(tx, () => controller.abort());
    };
    await assert.rejects(db.transaction(work, { signal: controller.signal }), expected, String(then));
    assert.equal(db.transactionState, undefined, String(then));
    assert.equal(await cell(db, COUNT), 0, String(then));
  }
});

test("a stream left over from a transaction cannot cancel another's statement", async (t) => {
  const db = await open(t);
  let leftOver;
  const work = (tx) => {
    leftOver = tx.stream(ENDLESS_WRITES);
    return leftOver.next();
  };
  await assert.rejects(db.transaction(work), { code: "StatementUnfinished" });
  let count = 0;
  for await (const { rows } of db.stream("UNWIND range(1, 100000) AS i RETURN i")) {
    if (count === 0) await assert.rejects(leftOver.next(), { code: "TransactionEnded" });
    count += rows.length;
  }
  assert.equal(count, 100_000);
});

test("other callers wait for a transaction, in order", async (t) => {
  const db = await open(t);
  const pair = () =>
    db.transaction(async (tx) => {
      await tx.query("CREATE ()");
      await tx.query("CREATE ()");
    });
  const results = await Promise.all([pair(), cell(db, COUNT), pair(), cell(db, COUNT)]);
  assert.deepEqual(results, [undefined, 2, undefined, 4]);
});

test("a plain BEGIN shows on results, and is left alone", async (t) => {
  const db = await open(t);
  assert.equal((await db.query("BEGIN")).transaction, "open");
  await assert.rejects(
    db.transaction(() => {}),
    { code: "TransactionOpen" },
  );
  for await (const _ of db.stream(ENDLESS_WRITES)) break;
  assert.equal(db.transactionState, "failed");
  assert.equal("transaction" in (await db.query("ROLLBACK")), false);
  await assert.rejects(db.transaction("BEGIN"), { class: "ArgumentError" });
});

test("closing the database ends a transaction", async (t) => {
  const db = await open(t);
  const work = async (tx) => {
    await tx.stream(ENDLESS_WRITES).next();
    const waiting = assert.rejects(tx.query("RETURN 1"), { code: "DatabaseClosed" });
    await db.close();
    await waiting;
  };
  await assert.rejects(db.transaction(work), { code: "DatabaseClosed" });
});

test("leaving a read early keeps the transaction", async (t) => {
  const db = await open(t);
  await db.transaction(async (tx) => {
    await tx.query("CREATE ()");
    for await (const _ of tx.stream("UNWIND range(1, 1000000000000) AS i RETURN i")) break;
  });
  assert.equal(await cell(db, COUNT), 1);
});

test("the state agrees with the engine's after every kind of failure", async (t) => {
  const db = await open(t);
  const failures = [
    () => db.prepare("RETRUN 1"),
    () => db.query(""),
    () => db.query("RETURN $x", { x: new TypedText("date", "soon") }),
    () => db.query("RETURN $x", { x: new Map() }),
    () => db.query("ROLLBACK TO nowhere"),
    () => db.query("EXECUTE nothing"),
  ];
  for (const fail of failures) {
    await db.query("BEGIN");
    await assert.rejects(fail());
    const told = db.transactionState;
    const actual = await db.query("RETURN 1").then(
      ({ transaction }) => transaction,
      () => "failed",
    );
    assert.equal(told, actual, String(fail));
    await db.query("ROLLBACK");
  }
});
