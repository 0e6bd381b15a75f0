import { trackCall } from "./caller.js";
import { splitScript } from "./copy.js";
import { checkText, EbbError, invalidArgument, misuse } from "./error.js";
import { Handle } from "./handle.js";
import type { Name } from "./names.js";
import { Prepared, type PreparedStatement } from "./prepared.js";
import { rollBack } from "./rollback.js";
import { runScript } from "./script.js";
import { Session } from "./session.js";
import { StatementRun } from "./statement.js";
import { Task } from "./task.js";
import { TransactionSession, type Work } from "./transaction.js";
import { exportGraph, importFiles } from "./transfer.js";
import type * as transfer from "./transfer-types.js";
import type {
  Batch,
  QueryOptions,
  Result,
  ScriptStatement,
  TransactionOptions,
  TransactionState,
} from "./types.js";
import type { Params, ValueMap } from "./values.js";

/**
 * One client of a database, with a role, settings, a graph in use, a transaction and prepared statements
 * of its own. Its calls take effect in the order in which they were made.
 */
export abstract class Connection {
  readonly #session: Session;

  /** @internal */
  protected constructor(session: Session) {
    this.#session = session;
  }

  /** Runs one statement, and gathers all its rows. `T` is the type of the result's `objects`. */
  query<T = ValueMap>(text: string, params?: Params, options?: QueryOptions): Promise<Result<T>> {
    return trackCall((caller) => StatementRun.gather<T>(caller, this.#session, text, params, options));
  }

  /**
   * Runs a script's statements in order, and gives their results. It stops at the first failure. Earlier
   * statements stay committed, but a transaction that the script began and did not end is rolled back.
   */
  exec(script: string, params?: Params, options?: QueryOptions): Promise<Result[]> {
    return trackCall((caller) => runScript(caller, this.#session, script, params, options));
  }

  /**
   * Runs one statement as fast as its rows are read, and yields at least one batch. Leaving the loop
   * before the last batch cancels the statement. Until then writers wait, so only read inside the loop.
   */
  stream<T = ValueMap>(
    text: string,
    params?: Params,
    options?: QueryOptions,
  ): AsyncGenerator<Batch<T>, void, undefined> {
    return StatementRun.stream(this.#session, text, params, options);
  }

  /** Checks a statement and keeps its plan, for running it many times. */
  prepare(text: string): Promise<PreparedStatement> {
    return trackCall(async (caller) => {
      const { reply } = await Task.complete(
        this.#session,
        { op: "prepare", text: checkText(text) },
        { caller },
      );
      return new Prepared(this.#session, reply);
    });
  }

  /**
   * Runs `work` in one transaction, and gives its result. All other callers wait, so `work` must use
   * `tx`, and not the connection. It is rolled back if `work` throws or leaves a statement running, or
   * if a statement failed and no ROLLBACK TO made up for it.
   */
  transaction<T>(work: Work<T>, options?: TransactionOptions): Promise<T> {
    return trackCall(async (caller) => {
      if (typeof work !== "function") throw invalidArgument(`expected a function, not ${typeof work}`);
      return new TransactionSession(this.#session).run(work, options ?? {}, caller);
    });
  }

  /** The state in which the last statement to end left the transaction, if there is one. */
  get transactionState(): TransactionState | undefined {
    return this.#session.refusal ? undefined : this.#session.state;
  }

  /** Cuts a script into statements, by the engine's own rules for strings and comments. */
  async split(script: string): Promise<ScriptStatement[]> {
    return splitScript(checkText(script), (text) => this.#session.ask({ op: "split", text }));
  }

  /** As `split`, with the error that each statement will fail with whatever those before it do. Nothing runs. */
  async checkScript(script: string): Promise<(ScriptStatement & { error?: EbbError })[]> {
    const statements = await splitScript(checkText(script), (text) =>
      this.#session.ask({ op: "split", text, check: true }),
    );
    return statements.map(({ error, ...statement }) =>
      error ? { ...statement, error: new EbbError(error) } : statement,
    );
  }

  /** Gives the error that `prepare` would throw, if any. Nothing runs, and a transaction is not harmed. */
  check(text: string): Promise<EbbError | undefined> {
    return trackCall(async (caller) => {
      const task = new Task(this.#session, { op: "prepare", text: checkText(text) }, { caller });
      const { error, handle = 0 } = (await task.finish()).reply;
      // A wait that timed out says nothing about the text.
      if (error?.class === "Cancelled") throw new EbbError(error);
      if (error) return new EbbError(error);
      new Handle(this.#session, handle).close();
      return undefined;
    });
  }

  /** Lists what an editor can complete: the language's words, and those of the graph in use. */
  async names(): Promise<Name[]> {
    return (await this.#session.ask({ op: "names" })).names ?? [];
  }

  /** Loads files as vertices, edges or tables: all of them, or nothing. */
  import(request: transfer.ImportRequest, options?: transfer.ImportOptions): Promise<transfer.ImportReport> {
    return trackCall(() => importFiles(this.#session, request, options));
  }

  /** Writes a graph out, as fast as the chunks are read. Writers wait for it, as for `stream`. */
  export(
    request: transfer.ExportRequest,
    options?: transfer.ExportOptions,
  ): AsyncGenerator<transfer.ExportChunk, void, undefined> {
    return exportGraph(this.#session, request, options);
  }

  /** Rolls back what has not been committed. Statements that are running or waiting fail. */
  abstract close(): Promise<void>;

  /** Closes it at the end of the block that has it by `await using`. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

const connectionClosed = () => misuse("ConnectionClosed", "the connection is closed");

/**
 * A connection other than the database's own.
 * @internal
 */
export class FurtherConnection extends Connection {
  readonly #session: Session;
  readonly #parent: Session;
  #closing: Promise<void> | undefined;

  constructor(parent: Session, number: number) {
    const session = new Session(parent.engine, number);
    super(session);
    this.#session = session;
    this.#parent = parent;
    parent.children.add(session);
  }

  close(): Promise<void> {
    this.#closing ??= this.#disconnect();
    return this.#closing;
  }

  async #disconnect(): Promise<void> {
    const session = this.#session;
    await session.stop(connectionClosed);
    try {
      // Disconnecting would roll back too, but without a pause for the event loop.
      await rollBack(session);
      await session.engine.run({ op: "disconnect", connection: session.connection });
    } catch (error) {
      // A database that has closed or stopped has no connections left.
      if (!this.#parent.refusal && !session.engine.lost) throw error;
    } finally {
      this.#parent.children.delete(session);
    }
  }
}
