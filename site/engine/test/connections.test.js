import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate, setTimeout } from "node:timers/promises";
import { cell, ENDLESS, open } from "./open.js";

const COUNT = "MATCH (n) RETURN count(n)";
const ENDLESS_ROWS = "UNWIND range(1, 1000000000000) AS i RETURN i";
const ENDLESS_WRITES = "UNWIND range(1, 1000000000000) AS i CREATE () RETURN i";
const CANCELLED = { class: "Cancelled" };
const DEADLOCK = { class: "ProtocolError", code: "Deadlock" };
const never = new Promise(() => {});

async function isWaiting(call) {
  return (await Promise.race([call, setTimeout(30, "waiting")])) === "waiting";
}

/** Starts a transaction that makes a vertex and then waits for `until`. It resolves once the vertex is there. */
function holdTransaction(connection, until, options) {
  return new Promise((resolve) => {
    const work = async (tx) => {
      await tx.query("CREATE ()");
      resolve({ outcome, tx });
      await until;
    };
    const outcome = connection.transaction(work, options);
  });
}

test("each connection has its own role, settings, graph and prepared statements", async (t) => {
  const db = await open(t);
  for (const text of ["CREATE ROLE red", "CREATE ROLE blue", "CREATE GRAPH other", "CREATE ()"])
    await db.query(text);
  const [red, blue] = [await db.connect(), await db.connect()];
  await red.query("SET work_mem = '1MB'");
  await red.query("PREPARE p AS RETURN 1");
  await red.query("USE other");
  await red.query("SET ROLE red");
  await blue.query("SET ROLE blue");
  assert.deepEqual(
    [await cell(red, "RETURN current_role()"), await cell(blue, "RETURN current_role()")],
    ["red", "blue"],
  );
  assert.deepEqual([await cell(red, COUNT), await cell(db, COUNT)], [0, 1]);
  assert.notEqual(await cell(db, "SHOW work_mem"), await cell(red, "SHOW work_mem"));
  await assert.rejects(blue.query("EXECUTE p"), { name: "EbbError" });
  const prepared = await red.prepare("RETURN 1");
  await assert.rejects(
    db.transaction((tx) => tx.query(prepared)),
    /another connection/,
  );
});

test("a connection starts from its options, and cannot leave their role", async (t) => {
  const db = await open(t);
  for (const text of ["CREATE ROLE clerk", "CREATE GRAPH other", "CREATE ()"]) await db.query(text);
  const clerk = await db.connect({
    role: "clerk",
    graph: "other",
    settings: { work_mem: "1MB", statement_timeout: 5000 },
  });
  assert.deepEqual([await cell(clerk, "RETURN current_role()"), await cell(clerk, COUNT)], ["clerk", 0]);
  assert.equal(await cell(clerk, "SHOW work_mem"), "1MB");
  await assert.rejects(clerk.query("RESET ROLE"), { name: "EbbError" });
  assert.deepEqual([clerk.connect, clerk.save, clerk.addFile], [undefined, undefined, undefined]);
  for (const options of [
    { role: "" },
    { role: null },
    { graph: "" },
    { settings: { work_mem: undefined } },
  ]) {
    await assert.rejects(db.connect(options), { class: "ArgumentError" });
  }
  await assert.rejects(db.connect({ settings: { nonsense: 1 } }), /nonsense/);

  const fixed = await open(t, { role: "clerk" });
  assert.equal(await cell(await fixed.connect(), "RETURN current_role()"), "clerk");
  await assert.rejects(fixed.connect({ role: "boss" }), { name: "EbbError" });
});

test("a transaction belongs to its connection, and closing rolls it back", async (t) => {
  const db = await open(t);
  const other = await db.connect();
  await other.query("BEGIN");
  await other.query("CREATE ()");
  assert.deepEqual([other.transactionState, db.transactionState], ["open", undefined]);
  const count = cell(db, COUNT);
  assert.ok(await isWaiting(count));
  const running = assert.rejects(other.query(`${ENDLESS} RETURN i`), { code: "ConnectionClosed" });
  await Promise.all([other.close(), other.close(), running]);
  assert.equal(await count, 0);
  await assert.rejects(other.query("RETURN 1"), { code: "ConnectionClosed" });
});

test("closing the database closes its connections", async (t) => {
  const db = await open(t);
  const [holder, waiter] = [await db.connect(), await db.connect()];
  const { outcome } = await holdTransaction(holder, never);
  const refusals = [outcome, waiter.query(COUNT)].map((call) =>
    assert.rejects(call, { code: "DatabaseClosed" }),
  );
  await Promise.all([db.close(), ...refusals]);
  await assert.rejects(waiter.query("RETURN 1"), { code: "DatabaseClosed" });
  await assert.rejects(db.connect(), { code: "DatabaseClosed" });
  await waiter.close();
});

test("readers share, and a writer waits for them", async (t) => {
  const db = await open(t);
  const stop = new AbortController();
  const endless = assert.rejects(db.query(`${ENDLESS} RETURN i`, {}, { signal: stop.signal }), CANCELLED);
  const other = await db.connect();
  assert.equal(await cell(other, COUNT), 0);
  assert.equal(await other.transaction((tx) => cell(tx, COUNT), { readOnly: true }), 0);
  const write = other.query("CREATE ()");
  assert.ok(await isWaiting(write));
  stop.abort();
  await Promise.all([endless, write]);
  await assert.rejects(
    db.transaction((tx) => tx.query("CREATE ()"), { readOnly: true }),
    { code: /ReadOnly/ },
  );
  assert.equal(await cell(db, COUNT), 1);
});

test("a read inside a loop over a stream works, even past a waiting writer", async (t) => {
  const db = await open(t);
  const other = await db.connect();
  const { promise: inLoop, resolve: enterLoop } = withResolvers();
  const write = inLoop.then(() => db.query("CREATE ()"));
  let passes = 0;
  for await (const _ of db.stream(ENDLESS_ROWS)) {
    enterLoop();
    await setImmediate();
    assert.deepEqual([await cell(db, COUNT), await cell(other, COUNT)], [0, 0]);
    assert.deepEqual((await (await db.prepare("RETURN 1")).query()).rows, [[1]]);
    for await (const _ of db.stream(ENDLESS_ROWS)) break;
    if (++passes === 2) break;
  }
  await write;
  await db.transaction(async (tx) => {
    for await (const _ of tx.stream(ENDLESS_ROWS)) {
      assert.equal(await cell(tx, COUNT), 1);
      break;
    }
  });
});

function withResolvers() {
  let resolve;
  const promise = new Promise((given) => {
    resolve = given;
  });
  return { promise, resolve };
}

test("a call that would wait on the loop that it is inside throws", async (t) => {
  const db = await open(t);
  const loop = (on, stream, statement) => async () => {
    for await (const _ of on.stream(stream)) {
      if (stream === ENDLESS_ROWS) await on.query(COUNT);
      await on.query(statement);
    }
  };
  await assert.rejects(loop(db, ENDLESS_ROWS, "CREATE ()"), DEADLOCK);
  await assert.rejects(loop(db, ENDLESS_WRITES, COUNT), DEADLOCK);
  await assert.rejects(
    db.transaction((tx) => loop(tx, ENDLESS_ROWS, "CREATE ()")()),
    DEADLOCK,
  );
  assert.equal(await cell(db, COUNT), 0);
});

test("a write inside a loop over an export throws, and a read does not", async (t) => {
  const db = await open(t);
  await db.query("UNWIND range(1, 20000) AS i CREATE ({i: i})");
  await assert.rejects(async () => {
    for await (const _ of db.export({ format: "csv" })) {
      assert.deepEqual((await db.query(COUNT)).rows, [[20000]]);
      await db.query("CREATE ()", {}, { signal: AbortSignal.timeout(30_000) });
    }
  }, DEADLOCK);
  await db.query("CREATE ()");
  assert.equal(await cell(db, COUNT), 20001);
});

test("writes that a loop starts, and awaits afterwards, succeed", async (t) => {
  const db = await open(t);
  const writes = [];
  for await (const _ of db.stream("UNWIND range(1, 100000) AS i RETURN i"))
    writes.push(db.query("CREATE ()"));
  await Promise.all(writes);
  assert.ok(writes.length > 1);
  assert.equal(await cell(db, COUNT), writes.length);
});

test("a call that would wait on the transaction that it is inside throws", async (t) => {
  const db = await open(t);
  const [other, elsewhere] = [await db.connect(), await open(t)];
  const prepared = await db.prepare(COUNT);
  let afterwards;
  await db.transaction(async (tx) => {
    await tx.query("CREATE ()");
    await setTimeout(1);
    for (const call of [
      () => db.query(COUNT),
      () => other.query(COUNT),
      () => prepared.query(),
      () => db.stream(COUNT).next(),
      () => db.transaction(() => {}),
      () => db.save(),
      () => db.prepare(COUNT),
      () => db.import({ nodes: new Blob(["id\n1\n"]) }),
      () => db.export({ format: "csv" }).next(),
    ]) {
      await assert.rejects(call, DEADLOCK, String(call));
    }
    assert.equal(await cell(elsewhere, COUNT), 0);
    assert.equal(await cell(tx, prepared), 1);
    afterwards = setTimeout(50).then(() => cell(db, COUNT));
  });
  assert.equal(await afterwards, 1);
  await assert.rejects(
    db.transaction(() => other.query("CREATE ()"), { readOnly: true }),
    DEADLOCK,
  );
});

test("an abandoned stream does not outlive statement_timeout", async (t) => {
  const db = await open(t);
  for (const text of [ENDLESS_ROWS, ENDLESS_WRITES]) {
    const hasty = await db.connect({ settings: { statement_timeout: 200 } });
    const abandoned = hasty.stream(text);
    await abandoned.next();
    await db.query("MATCH (n) SET n.k = 1");
    await assert.rejects(abandoned.next(), { code: "StatementTimeout" });
  }
  assert.equal(await cell(db, COUNT), 0);
});

test("a wait ends with its timeout or its signal, and harms nobody", async (t) => {
  const db = await open(t);
  await db.query("SET statement_timeout = 200");
  const { promise, resolve } = withResolvers();
  const { outcome } = await holdTransaction(db, promise);
  await assert.rejects(db.query(COUNT), { code: "StatementTimeout" });
  await assert.rejects(db.query(COUNT, {}, { signal: AbortSignal.timeout(10) }), CANCELLED);
  await assert.rejects(db.save({ signal: AbortSignal.timeout(10) }), CANCELLED);
  assert.equal(db.transactionState, "open");
  resolve();
  await outcome;
  assert.deepEqual([db.transactionState, await cell(db, COUNT)], [undefined, 1]);
});

test("an aborted transaction rolls back though its function never settles", async (t) => {
  const db = await open(t);
  const stop = new AbortController();
  const { outcome, tx } = await holdTransaction(db, never, { signal: stop.signal });
  const count = cell(db, COUNT);
  stop.abort("enough");
  await assert.rejects(outcome, { ...CANCELLED, cause: "enough" });
  assert.equal(await count, 0);
  await assert.rejects(tx.query("CREATE ()"), CANCELLED);
});

test("a waiting statement reads the files of the moment when it was called", async (t) => {
  const db = await open(t);
  await db.addFile("f.csv", "old\n");
  const { promise, resolve } = withResolvers();
  const { outcome } = await holdTransaction(db, promise);
  const read = () => cell(db, "LOAD CSV FROM 'f.csv' AS row RETURN row[0]");
  const calls = [read(), db.addFile("f.csv", "new\n"), read()];
  await db.removeFile("f.csv");
  resolve();
  await outcome;
  assert.deepEqual(await Promise.all(calls), ["old", undefined, "new"]);
});

test("hundreds of waiting calls keep their order, and a loop's read passes them", async (t) => {
  const db = await open(t);
  await db.query("CREATE ({log: []})");
  const append = (on, i) => on.query("MATCH (n) SET n.log = n.log + $i", { i });
  const numbers = [...Array(300).keys()];
  const submit = () => numbers.map((i) => (i % 3 ? append(db, i) : db.transaction((tx) => append(tx, i))));
  await Promise.all(submit());

  const stream = db.stream(ENDLESS_ROWS);
  await stream.next();
  const writes = submit();
  assert.deepEqual(await cell(db, "MATCH (n) RETURN n.log"), numbers);
  await stream.return();
  await Promise.all(writes);
  assert.deepEqual(await cell(db, "MATCH (n) RETURN n.log"), [...numbers, ...numbers]);
});

test("readers on several connections spill side by side", async (t) => {
  const db = await open(t);
  const sort = async (k) => {
    const connection = await db.connect({ settings: { work_mem: "64kB" } });
    const { rows, memory } = await connection.query(
      "UNWIND range(1, 100000) AS i RETURN i * $k AS v ORDER BY -v",
      { k },
    );
    assert.ok(memory.spilled_bytes > 0);
    assert.ok(rows.every(([value], i) => value === (100000 - i) * k));
  };
  await Promise.all([1, 2, 3].map(sort));
});

test("seeded clients that read, write, abort and abandon keep the books balanced", async (t) => {
  const db = await open(t);
  await db.query("UNWIND range(0, 4) AS id CREATE (:Account {id: id, cents: 0, moves: 0})");
  const move = "MATCH (a:Account {id: $id}) SET a.cents = a.cents + $cents, a.moves = a.moves + 1";
  let committed = 0;
  const client = async (connection, seed) => {
    const random = (n) => {
      seed = (seed * 48271) % 2147483647;
      return seed % n;
    };
    for (let i = 0; i < 40; i++) {
      const stop = new AbortController();
      const { signal } = stop;
      if (random(3) === 0) setTimeout(random(4)).then(() => stop.abort());
      const transfer = async (tx) => {
        await tx.query(move, { id: random(5), cents: 7 });
        if (random(2)) await setImmediate();
        await tx.query(move, { id: random(5), cents: -7 });
      };
      const actions = [
        () => connection.transaction(transfer, { signal }).then(() => committed++),
        async () => {
          const { rows } = await connection.query("MATCH (a:Account) RETURN sum(a.cents)", {}, { signal });
          assert.deepEqual(rows, [[0]]);
        },
        async () => {
          await connection.stream(random(2) ? ENDLESS_ROWS : ENDLESS_WRITES, {}, { signal }).next();
          stop.abort();
        },
      ];
      await actions[random(3)]().catch((error) => assert.equal(error.code, "Cancelled", error.stack));
    }
  };
  const connections = [db, await db.connect(), await db.connect(), await db.connect()];
  await Promise.all(
    [...connections, ...connections].map((connection, i) => client(connection, 12345 * (i + 1))),
  );
  assert.ok(committed > 20);
  assert.deepEqual((await db.query("MATCH (n) RETURN count(n), sum(n.moves)")).rows, [[5, 2 * committed]]);
});
