import { type Caller, callAs, endCall, trackCall } from "./caller.js";
import { cancelled, EbbError, misuse } from "./error.js";
import { Prepared, type PreparedStatement } from "./prepared.js";
import { rollBack } from "./rollback.js";
import { runScript } from "./script.js";
import { type Refusal, Session } from "./session.js";
import { StatementRun } from "./statement.js";
import { Task } from "./task.js";
import type { Batch, QueryOptions, Result, TransactionOptions } from "./types.js";
import type { Params, ValueMap } from "./values.js";
import type { Reply } from "./wire/messages.js";

/** Runs statements in a transaction, until the function that was given it has settled. */
export interface Transaction {
  /** As `Connection.query`. */
  query<T = ValueMap>(
    statement: string | PreparedStatement,
    params?: Params,
    options?: QueryOptions,
  ): Promise<Result<T>>;
  /** As `Connection.exec`. */
  exec(script: string, params?: Params, options?: QueryOptions): Promise<Result[]>;
  /** As `Connection.stream`. */
  stream<T = ValueMap>(
    statement: string | PreparedStatement,
    params?: Params,
    options?: QueryOptions,
  ): AsyncGenerator<Batch<T>, void, undefined>;
}

export type Work<T> = (tx: Transaction) => T | Promise<T>;

const ended = () => misuse("TransactionEnded", "the transaction has ended");
const endedByHand = () =>
  misuse("TransactionEnded", "the function ended its transaction with a COMMIT or ROLLBACK of its own");

/**
 * The session of one `transaction` call. Stopping it rolls it back, whatever its function is doing.
 * @internal
 */
export class TransactionSession extends Session {
  readonly #parent: Session;
  #phase: "beginning" | "working" | "committing" = "beginning";
  /** Stops the wait for the function. */
  #interrupt: ((error: unknown) => void) | undefined;
  #rolledBack: Promise<void> | undefined;
  /** Queries whose promises have yet to settle. A short one that nobody awaits may have left `children` already. */
  #unsettled = 0;

  constructor(parent: Session) {
    super(parent.engine, parent.connection, parent.engine.newNumber());
    this.#parent = parent;
  }

  /** Runs `work` between BEGIN and COMMIT. */
  async run<T>(
    work: Work<T>,
    { signal, readOnly }: TransactionOptions,
    outer: Caller | undefined,
  ): Promise<T> {
    this.#parent.check();
    const abort = () => signal && this.stop(() => cancelled(signal));
    signal?.addEventListener("abort", abort);
    this.#parent.children.add(this);
    const kind = readOnly ? "read-only transaction" : "transaction";
    const caller: Caller = { kind, session: this, outer, active: true };
    try {
      await this.#begin(readOnly ? "BEGIN READ ONLY" : "BEGIN", signal, outer);
      return await this.#workAndCommit(caller, work);
    } catch (error) {
      // A rollback fails only if data is lost, which matters more than why it was rolled back.
      await this.#rollBackOnce(ended);
      throw error;
    } finally {
      signal?.removeEventListener("abort", abort);
      this.#parent.children.delete(this);
    }
  }

  override get refusal(): Refusal | undefined {
    if (super.refusal || this.#phase === "beginning" || this.state || this.engine.lost) return super.refusal;
    // Outside the transaction, a statement would commit at once.
    return this.#phase === "working" ? endedByHand : ended;
  }

  override stop(refusal: Refusal): Promise<void> {
    this.#interrupt?.(refusal());
    return this.#rollBackOnce(refusal).catch(() => {}); // `run` reports it
  }

  /** A reply tells of the connection's transaction, which is this one only from its BEGIN to its end. */
  override noteEnd(reply: Reply): void {
    this.#parent.noteEnd(reply);
    if (this.#phase === "beginning" ? reply.done : this.state) super.noteEnd(reply);
  }

  /** BEGIN takes its place among the connection's calls. */
  async #begin(text: string, signal: AbortSignal | undefined, caller: Caller | undefined): Promise<void> {
    const task = new Task(this, { op: "start", text }, { signal, caller, queue: this.#parent.queue });
    const { error } = (await task.finish()).reply;
    if (error)
      throw error.code === "TransactionOpen" ? misuse(error.code, error.message) : new EbbError(error);
  }

  #rollBackOnce(refusal: Refusal): Promise<void> {
    this.#rolledBack ??= super.stop(refusal).then(() => rollBack(this));
    return this.#rolledBack;
  }

  #workAndCommit<T>(caller: Caller, work: Work<T>): Promise<T> {
    this.#phase = "working";
    this.check();
    const tx: Transaction = {
      query: (statement, params, options) =>
        trackCall((from) =>
          this.#counted(StatementRun.gather(from, this, Prepared.sourceOf(statement), params, options)),
        ),
      exec: (script, params, options) => trackCall((from) => runScript(from, this, script, params, options)),
      stream: (statement, params, options) =>
        StatementRun.stream(this, Prepared.sourceOf(statement), params, options),
    };
    const commit = async (result: T) => {
      endCall(caller); // following a function's work slows every promise in Node, so it ends at once
      this.#checkFitToCommit();
      // From here a stop cancels the COMMIT, which alone knows whether that came too late.
      this.#interrupt = undefined;
      this.#phase = "committing";
      await Task.complete(this, { op: "start", text: "COMMIT" });
      return result;
    };
    return new Promise<T>((resolve, reject) => {
      const fail = (error: unknown) => {
        endCall(caller);
        reject(error);
      };
      this.#interrupt = fail;
      callAs(caller, () => work(tx)).then((result) => commit(result).then(resolve, reject), fail);
    });
  }

  #counted<T>(query: Promise<T>): Promise<T> {
    this.#unsettled++;
    return query.finally(() => this.#unsettled--);
  }

  #checkFitToCommit(): void {
    this.check();
    const rolledBack = "the transaction was rolled back, because";
    if (this.children.size > 0 || this.#unsettled > 0) {
      throw misuse(
        "StatementUnfinished",
        `${rolledBack} its function returned while a statement was running`,
      );
    }
    if (this.state === "failed") {
      throw misuse("TransactionFailed", `${rolledBack} a statement in it failed: ${this.failure}`);
    }
  }
}
