import type { Slice } from "./runtime/slice.js";
import type { OpenOptions, SpillStorage } from "./types.js";
import type { Request } from "./wire/messages.js";

/** A Blob is a copy, so the caller may change its bytes while the database opens. */
export type ConnectOptions = OpenOptions & { from: Blob | undefined };

/**
 * The way to one instance of the module, wherever it runs. The package's "#connect" import picks
 * node/ or browser/ to make one.
 */
export interface Connection {
  readonly spillStorage: SpillStorage;
  /** What the user should know about the storage. */
  readonly warning?: string | undefined;
  /** Requests are handled in the order of the calls, awaited or not. */
  run(request: Request): Promise<Slice>;
  /** Offers a file to statements or, with null, withdraws it. */
  setFile(name: string, content: Blob | null): Promise<void>;
  save(): Promise<Uint8Array<ArrayBuffer>>;
  close(): Promise<void>;
}
