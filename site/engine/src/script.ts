// Runs a script's statements in order, as one call among its connection's others.
import type { Caller } from "./caller.js";
import { splitScript } from "./copy.js";
import { cancelled, checkText, EbbError, misuse } from "./error.js";
import { KeptTurn } from "./queue.js";
import { rollBack } from "./rollback.js";
import { Session, type Stoppable } from "./session.js";
import { StatementRun } from "./statement.js";
import type { QueryOptions, Result, ScriptStatement } from "./types.js";
import type { Params } from "./values.js";
import { encodeParams } from "./wire/encode.js";

export async function runScript(
  caller: Caller | undefined,
  session: Session,
  script: string,
  params?: Params,
  options?: QueryOptions,
): Promise<Result[]> {
  session.check();
  const text = checkText(script);
  const turn = new KeptTurn(session.queue);
  const shared = { queue: turn, params: params == null ? undefined : encodeParams(params) };
  // Between two statements, this tells a transaction that the script is still running.
  const running: Stoppable = { stop: async () => {} };
  session.children.add(running);
  let ownsTransaction = false;
  try {
    await waitFor(turn, options?.signal);
    const statements = await splitScript(text, (text) => session.askAtOnce({ op: "split", text }));
    const results: Result[] = [];
    let wasOpen = isInTransaction(session);
    for (const statement of statements) {
      const run = StatementRun.gather(caller, session, statement.text, undefined, options, shared);
      const result = await run.catch((error) => Promise.reject(placeInScript(error, statement)));
      const isOpen = result.transaction !== undefined;
      ownsTransaction = isOpen && (ownsTransaction || !wasOpen);
      wasOpen = isOpen;
      results.push(result);
    }
    if (ownsTransaction) {
      throw misuse("TransactionLeftOpen", "the script's BEGIN has no COMMIT, so it was rolled back");
    }
    return results;
  } catch (error) {
    // A connection that is closing rolls back by itself.
    if (ownsTransaction && !session.refusal) await rollBack(session);
    throw error;
  } finally {
    session.children.delete(running);
    turn.release();
  }
}

function waitFor(turn: KeptTurn, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw cancelled(signal);
    const abort = () => {
      waiter.admit = undefined;
      reject(cancelled(signal as AbortSignal));
    };
    signal?.addEventListener("abort", abort);
    const waiter = turn.enter(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    });
  });
}

/** Whether a statement would join a transaction. It would not join that of a `transaction` call, but wait for it. */
function isInTransaction(session: Session): boolean {
  const isOthers = (child: Stoppable) =>
    child instanceof Session && child.connection === session.connection && child.state !== undefined;
  return session.state !== undefined && ![...session.children].some(isOthers);
}

/** An error with no place of its own gets that of its statement. */
function placeInScript(error: unknown, start: ScriptStatement): unknown {
  if (!(error instanceof EbbError)) return error;
  const { line = 1, column = 1 } = error;
  const place = { line: start.line + line - 1, column: line === 1 ? start.column + column - 1 : column };
  return new EbbError({ ...error, message: error.message, ...place }, "cause" in error ? error : undefined);
}
