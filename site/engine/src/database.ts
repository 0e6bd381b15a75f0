import { connect, persist, remove } from "#connect";
import type { Connection } from "./connection.js";
import { checkText, closed, EbbError, invalidArgument } from "./error.js";
import type { Inspection } from "./inspection.js";
import { Link } from "./link.js";
import type { Name } from "./names.js";
import { Prepared, type PreparedStatement } from "./prepared.js";
import { Queue } from "./queue.js";
import { StatementRun } from "./statement.js";
import { runTransaction, type Transaction } from "./transaction.js";
import { exportGraph, importFiles } from "./transfer.js";
import type * as transfer from "./transfer-types.js";
import type {
  Batch,
  OpenOptions,
  QueryOptions,
  Result,
  ScriptStatement,
  TransactionOptions,
  TransactionState,
} from "./types.js";
import type { Params } from "./values.js";
import type { Reply, Request } from "./wire/messages.js";

/** A database. It does one thing at a time; further calls wait their turn, in order. */
export class Ebb {
  readonly #connection: Connection;
  readonly #link: Link;
  readonly #queue = new Queue();
  #closing: Promise<void> | undefined;
  #warning: string | undefined;
  #persisted = Promise.resolve(false);

  private constructor(connection: Connection) {
    this.#connection = connection;
    this.#link = new Link(connection);
  }

  /** Opens a database: in a Web Worker in browsers, in-process in Node. */
  static async open(options: OpenOptions = {}): Promise<Ebb> {
    const { memoryCeiling = 0, role } = options;
    if (!Number.isSafeInteger(memoryCeiling) || memoryCeiling < 0) {
      throw invalidArgument(`memoryCeiling must be a whole number of bytes, not ${memoryCeiling}`);
    }
    // A missing name must not give the owner's rights.
    if (role !== undefined && checkText(role) === "") throw invalidArgument("the role's name is empty");
    if (options.name !== undefined) checkName(options.name);
    const connection = await connect({ ...options, from: toSource(options.from) });
    const database = new Ebb(connection);
    try {
      const reply = await database.#ask({ op: "open", memory_ceiling: memoryCeiling, role: role ?? "" });
      database.#warning = [reply.warning, connection.warning].filter(Boolean).join("; ") || undefined;
    } catch (error) {
      await connection.close();
      throw error;
    }
    // Not awaited, because a browser may put the question to its user.
    if (options.name !== undefined) database.#persisted = persist();
    return database;
  }

  /** What opening found that the user should know, such as an unfinished write at the file's end. */
  get warning(): string | undefined {
    return this.#warning;
  }

  /**
   * Whether the stored database is safe from eviction. In a browser this is the answer of
   * `navigator.storage.persist()`, which may wait for the user. It is false without a `name`.
   */
  persisted(): Promise<boolean> {
    return this.#persisted;
  }

  /** Deletes the database that is kept under a name, if there is one. It must not be open. */
  static async remove(name: string): Promise<void> {
    await remove(checkName(name));
  }

  /** Gives the bytes of a file that holds all that has been committed, for `from` or for `ebb --db`. */
  save(): Promise<Uint8Array<ArrayBuffer>> {
    return this.#queue.during(() => this.#connection.save());
  }

  /** Runs one statement, and gathers all its rows. */
  async query(text: string, params?: Params, options?: QueryOptions): Promise<Result> {
    return StatementRun.gather(this.#link, this.#queue, checkText(text), params, options);
  }

  /**
   * Runs one statement as fast as its rows are read, and yields at least one batch. Leaving the loop
   * before the last batch cancels the statement. Until then it holds the database, so do not await
   * another call inside the loop.
   */
  stream(text: string, params?: Params, options?: QueryOptions): AsyncGenerator<Batch, void, undefined> {
    return StatementRun.stream(this.#link, this.#queue, checkText(text), params, options);
  }

  /** Checks a statement and keeps its plan, for running it many times. */
  async prepare(text: string): Promise<PreparedStatement> {
    return new Prepared(this.#link, this.#queue, await this.#ask({ op: "prepare", text: checkText(text) }));
  }

  /**
   * Runs `work` in one transaction, and gives its result. All other callers wait, so `work` must use
   * `tx`, and not the database. It is rolled back if `work` throws or leaves a statement running, or
   * if a statement failed and no ROLLBACK TO made up for it.
   */
  async transaction<T>(work: (tx: Transaction) => T | Promise<T>, options?: TransactionOptions): Promise<T> {
    if (typeof work !== "function") throw invalidArgument(`expected a function, not ${typeof work}`);
    const signal = options?.signal;
    return this.#queue.during(() => runTransaction(this.#link, this.#queue, work, signal), signal);
  }

  /** The state in which the last statement to end left the transaction, if there is one. */
  get transactionState(): TransactionState | undefined {
    return this.#queue.closed ? undefined : this.#link.state;
  }

  /** Cuts a script into statements, by the engine's own rules for strings and comments. */
  async split(script: string): Promise<ScriptStatement[]> {
    const { statements = [] } = await this.#ask({ op: "split", text: checkText(script) });
    return statements;
  }

  /** As `split`, with the error that each statement will fail with whatever those before it do. Nothing runs. */
  async checkScript(script: string): Promise<(ScriptStatement & { error?: EbbError })[]> {
    const { statements = [] } = await this.#ask({ op: "split", text: checkText(script), check: true });
    return statements.map(({ error, ...statement }) =>
      error ? { ...statement, error: new EbbError(error) } : statement,
    );
  }

  /** Tells where the memory is. It does not wait its turn, so it can look at a running statement. */
  async inspect(): Promise<Inspection> {
    this.#queue.check();
    const { reply } = await this.#link.run({ op: "inspect" });
    if (reply.error) throw new EbbError(reply.error);
    return reply.inspection as Inspection;
  }

  /** Loads CSV and JSON files as vertices, edges or tables: all of them, or nothing. */
  import(request: transfer.ImportRequest, options?: transfer.ImportOptions): Promise<transfer.ImportReport> {
    return importFiles(this, request, options);
  }

  /** Writes a graph out, as fast as the chunks are read. It holds the database as `stream` does. */
  export(
    request: transfer.ExportRequest,
    options?: transfer.ExportOptions,
  ): AsyncGenerator<transfer.ExportChunk, void, undefined> {
    return exportGraph(this, request, options);
  }

  /** Gives the error that `prepare` would throw, if any. Nothing runs, and a transaction is not harmed. */
  async check(text: string): Promise<EbbError | undefined> {
    checkText(text);
    return this.#queue.during(async () => {
      const { error, handle = 0 } = (await this.#link.run({ op: "prepare", text })).reply;
      if (error) return new EbbError(error);
      await this.#link.run({ op: "deallocate", handle });
      return undefined;
    });
  }

  /** Lists what an editor can complete: the language's words, and those of the graph in use. */
  async names(): Promise<Name[]> {
    return (await this.#ask({ op: "names" })).names ?? [];
  }

  /** Lets statements read `content` as `file:///name`, in place of any other file of that name. */
  async addFile(name: string, content: Blob | BufferSource | string): Promise<void> {
    const isBytes = ArrayBuffer.isView(content) || content instanceof ArrayBuffer;
    if (typeof content === "string") checkText(content);
    else if (!isBytes && !(content instanceof Blob)) {
      throw invalidArgument("a file's content must be a Blob, bytes or a string");
    }
    const blob = content instanceof Blob ? content : new Blob([content]);
    await this.#queue.during(() => this.#connection.setFile(checkText(name), blob));
  }

  /** Forgets a file that was added. */
  async removeFile(name: string): Promise<void> {
    await this.#queue.during(() => this.#connection.setFile(name, null));
  }

  /** Gives the database's memory back. Statements that are running or waiting fail. */
  close(): Promise<void> {
    this.#closing ??= this.#shutDown();
    return this.#closing;
  }

  async #shutDown(): Promise<void> {
    await this.#queue.close(closed);
    // An engine that has stopped refuses, and has nothing left to close.
    await this.#connection.run({ op: "close" }).catch(() => {});
    await this.#connection.close();
  }

  async #ask(request: Request): Promise<Reply> {
    const { reply } = await this.#queue.during(() => this.#link.run(request));
    if (reply.error) throw new EbbError(reply.error);
    return reply;
  }
}

function checkName(name: string): string {
  // A missing name must not throw the writes away.
  if (checkText(name) === "") throw invalidArgument("the database's name is empty");
  return name;
}

export function toSource(from: OpenOptions["from"]): Blob | undefined {
  if (from === undefined || from instanceof Blob) return from;
  if (ArrayBuffer.isView(from) || from instanceof ArrayBuffer) return new Blob([from]);
  throw invalidArgument("`from` must be a Blob or bytes: the content of a database's file");
}
