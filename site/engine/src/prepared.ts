import { trackCall } from "./caller.js";
import { Handle } from "./handle.js";
import type { Session } from "./session.js";
import { StatementRun } from "./statement.js";
import type { Batch, QueryOptions, Result } from "./types.js";
import type { Params, ValueMap } from "./values.js";
import type { Reply } from "./wire/messages.js";

/** A statement that the engine has checked and keeps. It stays good when the schema changes. */
export interface PreparedStatement extends AsyncDisposable {
  readonly columns: readonly string[];
  /** The names of its parameters, without the `$`. */
  readonly parameters: readonly string[];
  /** As `Connection.query`. */
  query<T = ValueMap>(params?: Params, options?: QueryOptions): Promise<Result<T>>;
  /** As `Connection.stream`. */
  stream<T = ValueMap>(params?: Params, options?: QueryOptions): AsyncGenerator<Batch<T>, void, undefined>;
  /** Frees the statement. Runs that have begun or are waiting go on, and later ones fail. */
  close(): Promise<void>;
}

/** @internal */
export class Prepared implements PreparedStatement {
  readonly columns: readonly string[];
  readonly parameters: readonly string[];
  readonly #session: Session;
  readonly #handle: Handle;

  constructor(session: Session, { handle = 0, columns = [], parameters = [] }: Reply) {
    this.#session = session;
    this.#handle = new Handle(session, handle);
    this.columns = columns;
    this.parameters = parameters;
  }

  /** Gives what to run for a statement of either kind. Anything else is refused as text. */
  static sourceOf(statement: string | PreparedStatement): string | Handle {
    return statement instanceof Prepared ? statement.#handle : (statement as string);
  }

  query<T = ValueMap>(params?: Params, options?: QueryOptions): Promise<Result<T>> {
    return trackCall((caller) =>
      StatementRun.gather<T>(caller, this.#session, this.#handle, params, options),
    );
  }

  stream<T = ValueMap>(params?: Params, options?: QueryOptions): AsyncGenerator<Batch<T>, void, undefined> {
    return StatementRun.stream(this.#session, this.#handle, params, options);
  }

  async close(): Promise<void> {
    this.#handle.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
