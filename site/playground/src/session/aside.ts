import type { Ebb, Params, QueryOptions, Result } from "ebbgraph";
import { quoteName } from "./quote";

/** Does work of the page's own. If it fails, a transaction of the visitor's does not. */
export async function aside<T>(database: Ebb, work: () => Promise<T>): Promise<T> {
  if (database.transactionState !== "open") return work();
  await database.query("SAVEPOINT playground_aside");
  try {
    return await work();
  } catch (error) {
    await database.query("ROLLBACK TO playground_aside");
    throw error;
  } finally {
    await database.query("RELEASE playground_aside");
  }
}

export function queryAside(
  database: Ebb,
  text: string,
  params?: Params,
  options?: QueryOptions,
): Promise<Result> {
  return aside(database, () => database.query(text, params, options));
}

/** Works in one graph, and goes back to the one that was in use. */
export function inGraph<T>(database: Ebb, graph: string, inUse: string, work: () => Promise<T>): Promise<T> {
  if (graph === inUse) return work();
  const use = (name: string) => queryAside(database, `USE ${quoteName(name)}`);
  return use(graph).then(() => work().finally(() => use(inUse)));
}

export function refuseInTransaction(database: Ebb): void {
  if (database.transactionState) throw new Error("a transaction is open; commit it or roll it back first");
}

/** Runs a script of the page's own, all or nothing. */
export async function runWhole(database: Ebb, script: string, options: QueryOptions): Promise<void> {
  refuseInTransaction(database);
  const statements = await database.split(script);
  await database.transaction(async (transaction) => {
    for (const { text } of statements) await transaction.query(text, undefined, options);
  });
}
