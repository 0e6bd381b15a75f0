import { createTransport, persist, remove } from "#transport";
import { trackCall } from "./caller.js";
import { Connection, FurtherConnection } from "./connection.js";
import { Engine } from "./engine.js";
import { cancelled, checkText, closed, invalidArgument } from "./error.js";
import type { Inspection } from "./inspection.js";
import type { Bytes } from "./platform.js";
import { Session } from "./session.js";
import { Task } from "./task.js";
import type { ConnectOptions, OpenOptions, SaveOptions } from "./types.js";
import type { Request } from "./wire/messages.js";

const OPEN_OPTIONS = [
  "name",
  "from",
  "files",
  "memoryCeiling",
  "role",
  "wasm",
  "worker",
  "onWorkerLost",
  "signal",
] as const;

/** A database, and its first connection. */
export class Ebb extends Connection {
  readonly #session: Session;
  #closing: Promise<void> | undefined;
  #warning: string | undefined;
  #persisted = Promise.resolve(false);

  private constructor(session: Session) {
    super(session);
    this.#session = session;
  }

  /** Opens a database: in a Web Worker in browsers, in-process in Node. */
  static async open(options: OpenOptions = {}): Promise<Ebb> {
    checkOptions(options, OPEN_OPTIONS);
    const { memoryCeiling = 0, signal } = options;
    if (!Number.isSafeInteger(memoryCeiling) || memoryCeiling < 0) {
      throw invalidArgument(`memoryCeiling must be a whole number of bytes, not ${memoryCeiling}`);
    }
    const request: Request = { op: "open", memory_ceiling: memoryCeiling, role: checkRole(options.role) };
    if (options.name !== undefined) checkName(options.name, "database");
    if (signal?.aborted) throw cancelled(signal);
    const transport = await createTransport({ ...options, from: toSource(options.from) });
    const database = new Ebb(new Session(new Engine(transport)));
    try {
      const { reply } = await Task.complete(database.#session, request, { signal });
      database.#warning = [reply.warning, transport.warning].filter(Boolean).join("; ") || undefined;
    } catch (error) {
      await transport.close();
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
    await remove(checkName(name, "database"));
  }

  /** Makes another connection. It starts from the defaults and `options`, whatever this one has set. */
  async connect(options: ConnectOptions = {}): Promise<Connection> {
    checkOptions(options, ["role", "graph", "settings"]);
    const { role, graph, settings = {} } = options;
    const request: Request = { op: "connect", role: checkRole(role), settings: settingsAsText(settings) };
    if (graph !== undefined) request.graph = checkName(graph, "graph");
    // It does not wait its turn, so that a long statement on this connection holds up no other.
    const { connection = 0 } = await this.#session.askAtOnce(request);
    this.#session.check();
    return new FurtherConnection(this.#session, connection);
  }

  /** Gives the bytes of a file that holds all that has been committed, for `from` or for `ebb --db`. */
  save({ signal }: SaveOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    return trackCall(async (caller) => {
      const { saved } = await Task.complete(this.#session, { op: "save" }, { signal, caller });
      return saved as Uint8Array<ArrayBuffer>;
    });
  }

  /** Tells where the memory is. It does not wait its turn, so it can look at a running statement. */
  async inspect(): Promise<Inspection> {
    return (await this.#session.askAtOnce({ op: "inspect" })).inspection as Inspection;
  }

  /** Lets statements read `content` as `file:///name`, in place of any other file of that name. */
  async addFile(name: string, content: Blob | Bytes | string): Promise<void> {
    const isBytes = ArrayBuffer.isView(content) || content instanceof ArrayBuffer;
    if (typeof content === "string") checkText(content);
    else if (!isBytes && !(content instanceof Blob)) {
      throw invalidArgument("a file's content must be a Blob, bytes or a string");
    }
    const blob = content instanceof Blob ? content : new Blob([content as BlobPart]);
    await this.#session.setFile(checkText(name), blob);
  }

  /** Forgets a file that was added. */
  async removeFile(name: string): Promise<void> {
    await this.#session.setFile(name, null);
  }

  /** Closes every connection, and gives the memory back. Statements that are running or waiting fail. */
  close(): Promise<void> {
    this.#closing ??= this.#shutDown();
    return this.#closing;
  }

  async #shutDown(): Promise<void> {
    const { engine } = this.#session;
    await this.#session.stop(closed);
    // An engine that has stopped refuses, and has nothing left to close.
    await Promise.resolve(engine.run({ op: "close" })).catch(() => {});
    await engine.transport.close();
  }
}

/** A misspelt `name` must not throw the writes away, nor a misspelt `role` give the owner's rights. */
function checkOptions<T extends object>(options: T, known: readonly (keyof T & string)[]): void {
  const expected = `the options are ${known.join(", ")}`;
  if (typeof options !== "object" || options === null)
    throw invalidArgument(`expected an object: ${expected}`);
  const unknown = Object.keys(options).find((key) => !known.some((name) => name === key));
  if (unknown !== undefined) throw invalidArgument(`there is no option "${unknown}": ${expected}`);
}

/** An empty name must not fall back to a database in memory, another graph or the owner's rights. */
function checkName(name: string, of: "database" | "graph" | "role"): string {
  if (checkText(name) === "") throw invalidArgument(`the ${of}'s name is empty`);
  return name;
}

function checkRole(role: string | undefined): string {
  return role === undefined ? "" : checkName(role, "role");
}

function settingsAsText(settings: NonNullable<ConnectOptions["settings"]>): Record<string, string> {
  const entries = Object.entries(settings).map(([name, value]) => {
    if (["string", "number", "boolean"].includes(typeof value))
      return [checkText(name), checkText(String(value))];
    throw invalidArgument(`the setting ${name} must be a string, a number or a boolean`);
  });
  return Object.fromEntries(entries);
}

export function toSource(from: OpenOptions["from"]): Blob | undefined {
  if (from === undefined || from instanceof Blob) return from;
  if (ArrayBuffer.isView(from) || from instanceof ArrayBuffer) return new Blob([from as BlobPart]);
  throw invalidArgument("`from` must be a Blob or bytes: the content of a database's file");
}
