// What an application does with the package. It is checked against the installed types.
import { Ebb, EbbError, type Sample, TypedText, type Vertex } from "ebbgraph";

function codeOf(error: unknown): string {
  return error instanceof EbbError ? error.code : String(error);
}

interface City {
  name: string;
  founded: Date;
  mayor?: string | undefined;
}

async function typed(db: Ebb) {
  const oslo: City = { name: "Oslo", founded: new Date("1048-01-01"), mayor: undefined };
  await db.exec("CREATE (c:Capital) SET c = $oslo; CREATE INDEX FOR (c:Capital) ON (c.name)", { oslo });
  await using find = await db.prepare(
    "MATCH (c:Capital {name: $name}) RETURN c AS city, c.founded AS founded",
  );
  const { objects } = await find.query<{ city: Vertex; founded: TypedText }>(oslo);
  // @ts-expect-error the rows have the type that was given
  objects[0]?.name;
  return {
    typed: objects.map(({ city, founded }) => [
      Object.keys(city.properties),
      founded.toDate().getUTCFullYear(),
    ]),
  };
}

async function transactions(db: Ebb) {
  const add = await db.prepare("CREATE (:V {id: $id, price: $price})");
  const find = await db.prepare("MATCH (n:V {id: $id}) RETURN n.price");
  const price = new TypedText("numeric", "1.50");
  const state = await db.transaction(async (tx) => (await tx.query(add, { id: 1, price })).transaction);
  const failing = db.transaction(async (tx) => {
    await tx.query(add, { id: 2, price });
    await tx.query("RETURN 1 / 0").catch(() => {});
  });
  const [code, ...found] = await Promise.all([
    failing.catch(codeOf),
    ...[1, 2].map(async (id) => (await find.query({ id })).rows.flat().map(String)),
  ]);
  await find.close();
  return { state, code, found, closed: await find.query({ id: 1 }).catch(codeOf) };
}

async function longStatements(db: Ebb) {
  const batches: number[] = [];
  for await (const { rows } of db.stream("UNWIND range(1, 100000) AS i RETURN i")) batches.push(rows.length);

  const stop = new AbortController();
  const samples: Sample[] = [];
  const onSample = (sample: Sample) => samples.push(sample) === 2 && stop.abort();
  const endless = "UNWIND range(1, 1000000000000) AS i CREATE (:Lost)";
  const aborted = await db.query(endless, {}, { signal: stop.signal, onSample }).catch(() => true);
  const { rows } = await db.query("MATCH (n:Lost) RETURN count(n)");
  return { streamed: batches.reduce((a, b) => a + b), inParts: batches.length > 1, aborted, lost: rows };
}

async function connections(db: Ebb) {
  await db.query("CREATE ROLE guest");
  const guest = await db.connect({ role: "guest", settings: { work_mem: "64kB" } });
  const owner = await db.connect({ settings: { work_mem: "64kB" } });
  const sort = "UNWIND range(1, 50000) AS i WITH i ORDER BY -i SKIP 49999 RETURN i, current_role()";
  const sorted = await Promise.all([guest, owner].map(async (on) => (await on.query(sort)).rows[0]));

  const inLoop: unknown[] = [];
  for await (const _ of db.stream("UNWIND range(1, 1000000000000) AS i RETURN i")) {
    inLoop.push((await db.query("RETURN 1")).rows);
    try {
      await db.query("CREATE ()");
    } catch (error) {
      inLoop.push(codeOf(error));
    }
    break;
  }
  const inTransaction = db.transaction(async (tx) => {
    await tx.query("CREATE ()");
    await guest.query("RETURN 1");
  });
  const seen = { sorted, inLoop, inTransaction: await inTransaction.catch(codeOf) };
  await guest.close();
  return seen;
}

async function files(name: string) {
  const first = await Ebb.open({ name });
  await first.import({ nodes: new Blob(["id,name\n1,Oslo\n"]), label: "City" });
  await first.close();

  const again = await Ebb.open({ name });
  // The readers of other formats are loaded on demand, which a bundler must follow.
  await again.import({
    files: new File(['<graphml><graph><node id="a"/></graph></graphml>'], "one.graphml"),
  });
  let exported = "";
  for await (const { text } of again.export({ format: "graphml" })) exported += text;
  const copy = await Ebb.open({ from: await again.save(), role: "clerk" });
  const { rows } = await copy.query("MATCH (c:City) RETURN c.name, current_role()");
  await Promise.all([again.close(), copy.close()]);
  await Ebb.remove(name);
  return { kept: rows, exported: exported.includes(">Oslo<") };
}

export async function tour() {
  await using db = await Ebb.open();
  return {
    ...(await typed(db)),
    ...(await transactions(db)),
    ...(await longStatements(db)),
    ...(await connections(db)),
    ...(await files("tour.ebb")),
  };
}
