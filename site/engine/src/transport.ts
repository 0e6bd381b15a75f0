import type { Slice } from "./runtime/slice.js";
import type { OpenOptions, SpillStorage } from "./types.js";
import type { Request } from "./wire/messages.js";

/** A Blob is a copy, so the caller may change its bytes while the database opens. */
export type TransportOptions = OpenOptions & { from: Blob | undefined };

/**
 * Carries requests to one instance of the module, wherever it runs. The package's "#transport" import
 * picks node/ or browser/ to make one.
 */
export interface Transport {
  readonly spillStorage: SpillStorage;
  /** What the user should know about the storage. */
  readonly warning?: string | undefined;
  /**
   * Requests are handled and answered in the order of the calls, awaited or not. One that is answered at once
   * gets no promise, since promises would be much of a short statement's cost.
   */
  run(request: Request): Slice | Promise<Slice>;
  /** Offers a file to the statements that start from now on or, with null, withdraws it. */
  setFile(name: string, content: Blob | null): Promise<void>;
  /** Gives the content of a file that statements may read. */
  getFile(name: string): Promise<Blob>;
  close(): Promise<void>;
}

/** Carries a value from a function to all the asynchronous work that it starts, as far as the host can. */
export interface AsyncContext<T> {
  /** Call `release` once for each `run`, when the value is no longer needed. */
  run<R>(value: T, action: () => R): R;
  release(): void;
  get(): T | undefined;
}
