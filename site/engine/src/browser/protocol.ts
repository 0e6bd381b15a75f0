// The messages between a page and its worker. The worker answers each, in order.
import type { ErrorFields } from "../error.js";
import type { Slice } from "../runtime/slice.js";
import type { SpillStorage } from "../types.js";
import type { Request } from "../wire/messages.js";

export type Question =
  | { kind: "load"; module: WebAssembly.Module; name: string | undefined; from: Blob | undefined }
  | { kind: "run"; request: Request }
  | { kind: "file"; name: string; content: Blob | null }
  | { kind: "close" };

/** The result of each kind of question. */
export interface Results {
  /** `lock` names the one that the worker holds for as long as it lives, where there are locks. */
  load: { lock: string | null; spillStorage: SpillStorage; warning: string | undefined };
  run: Slice;
  file: null;
  close: null;
}

export type Answer = { result: Results[keyof Results] } | { error: ErrorFields };
