/** An error as plain data, which is how it leaves the module and crosses from a worker. */
export interface ErrorFields {
  class: string;
  code: string;
  message: string;
  line?: number | undefined;
  column?: number | undefined;
  excerpt?: string | undefined;
}

/** Why a call failed. A statement that fails leaves the graph as it was. */
export class EbbError extends Error {
  override readonly name = "EbbError";
  /** The broad kind, such as "SyntaxError". */
  readonly class: string;
  /** The detail, such as "UndefinedVariable". */
  readonly code: string;
  /** The place in the statement, from one and in code points, if the error has one. */
  readonly line: number | undefined;
  readonly column: number | undefined;
  /** That line of the statement, and under it a line with a caret. */
  readonly excerpt: string | undefined;

  constructor(fields: ErrorFields, options?: ErrorOptions) {
    super(fields.message, options);
    this.class = fields.class;
    this.code = fields.code;
    this.line = fields.line;
    this.column = fields.column;
    this.excerpt = fields.excerpt;
  }
}

export function invalidArgument(message: string): EbbError {
  return new EbbError({ class: "ArgumentError", code: "InvalidArgumentValue", message });
}

export function cancelled(signal: AbortSignal): EbbError {
  const fields = {
    class: "Cancelled",
    code: "Cancelled",
    message: "the statement was cancelled, and changed nothing",
  };
  return new EbbError(fields, { cause: signal.reason });
}

export function misuse(code: string, message: string): EbbError {
  return new EbbError({ class: "ProtocolError", code, message });
}

export function closed(): EbbError {
  return misuse("DatabaseClosed", "the database is closed");
}

export function loadFailed(cause: unknown, advice?: string): EbbError {
  const message = `the engine could not be loaded: ${describe(cause)}${advice ? `; ${advice}` : ""}`;
  return new EbbError({ class: "InternalError", code: "LoadFailed", message }, { cause });
}

export function engineStopped(cause: unknown): EbbError {
  const message = `the engine stopped, and what it held only in memory is lost: ${describe(cause)}`;
  return new EbbError({ class: "InternalError", code: "EngineStopped", message }, { cause });
}

export function checkText(text: string): string {
  if (typeof text !== "string") throw invalidArgument(`expected a string, not ${typeof text}`);
  if (!text.isWellFormed()) {
    const index = text.search(/\p{Surrogate}/u);
    throw invalidArgument(`the text has a lone surrogate at index ${index}, which is not Unicode text`);
  }
  return text;
}

export function describe(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}
