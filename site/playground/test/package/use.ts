// What must compile under every way of resolving modules, and with no library but the language's own.
import { Ebb } from "ebbgraph";
import { listExperiments } from "ebbgraph/lab";

interface Pair {
  a: number;
}

export async function use(pair: Pair): Promise<number[]> {
  await using db = await Ebb.open();
  const { objects } = await db.query<Pair>("RETURN $a + 1 AS a", pair);
  // @ts-expect-error the types are not all `any`
  db.nothing;
  return [...objects.map(({ a }) => a), Math.min(1, (await listExperiments()).length)];
}
