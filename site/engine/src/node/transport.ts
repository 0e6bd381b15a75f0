import { AsyncLocalStorage } from "node:async_hooks";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { besideCode, compile, type Loader } from "../compile.js";
import type { AsyncContext, Transport, TransportOptions } from "../transport.js";

export async function remove(name: string): Promise<void> {
  (await import("./stored.js")).remove(name);
}

/** Nothing evicts a file. */
export async function persist(): Promise<boolean> {
  return true;
}

export function createAsyncContext<T>(): AsyncContext<T> {
  const storage = new AsyncLocalStorage<T>();
  let users = 0;
  return {
    get: () => storage.getStore(),
    run(value, action) {
      users++;
      return storage.run(value, action);
    },
    release() {
      // While it is enabled, it slows every promise in the process.
      if (--users === 0) storage.disable();
    },
  };
}

const loader: Loader = {
  // esbuild bundles the code and leaves the module in the installed package. In CommonJS it has no import.meta.
  locate() {
    if (import.meta.url && existsSync(besideCode())) return besideCode();
    // If this named the module itself, webpack would try to link it.
    const manifest = createRequire(import.meta.url ?? __filename).resolve("ebbgraph/package.json");
    return join(manifest, "../dist/ebb.wasm");
  },
  compileAt: async (place) => WebAssembly.compile(readFileSync(place)),
};

export async function createTransport(options: TransportOptions): Promise<Transport> {
  // Other threads compile the module while this one loads the code that will run it.
  const [module, { runInProcess }] = await Promise.all([
    compile(options.wasm, loader),
    import("./in-process.js"),
  ]);
  return runInProcess(module, options);
}
