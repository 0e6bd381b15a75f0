import { loadFailed } from "./error.js";
import type { Bytes } from "./platform.js";
import type { OpenOptions } from "./types.js";

/** How a platform reads the module. */
export interface Loader {
  /** Tells where the package's own module is. */
  locate(): URL | string;
  compileAt(place: URL | string): Promise<WebAssembly.Module>;
}

const ADVICE =
  "if the package is bundled, put ebbgraph/ebb.wasm beside the bundle, or give the option `wasm`";

let packaged: Promise<WebAssembly.Module> | undefined;

/** Bundlers find the module by this exact form. */
export function besideCode(): URL {
  return new URL("./ebb.wasm", import.meta.url);
}

/** The package's own module is compiled once, so that databases share its machine code. */
export async function compile(wasm: OpenOptions["wasm"], loader: Loader): Promise<WebAssembly.Module> {
  try {
    if (wasm)
      return await (isPlace(wasm) ? loader.compileAt(wasm) : WebAssembly.compile(wasm as BufferSource));
    packaged ??= loader.compileAt(loader.locate());
    return await packaged;
  } catch (cause) {
    if (wasm) throw loadFailed(cause);
    packaged = undefined;
    throw loadFailed(cause, ADVICE);
  }
}

function isPlace(wasm: URL | string | Bytes): wasm is URL | string {
  return typeof wasm === "string" || wasm instanceof URL;
}
