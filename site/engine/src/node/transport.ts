import { AsyncLocalStorage } from "node:async_hooks";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { besideCode, compile, type Loader } from "../compile.js";
import { Purpose, sourceFile } from "../runtime/database-file.js";
import { HostFiles, type OpenFile } from "../runtime/files.js";
import { Instance } from "../runtime/instance.js";
import { Runner } from "../runtime/runner.js";
import { SLICE_MS, type Slice } from "../runtime/slice.js";
import type { AsyncContext, Transport, TransportOptions } from "../transport.js";
import type { Request } from "../wire/messages.js";
import { folderOpener } from "./folder.js";
import { tempFolder } from "./temp.js";

// Imported on demand, because it and its dependencies would slow the start of an in-memory database.
const stored = () => import("./stored.js");

export async function remove(name: string): Promise<void> {
  (await stored()).remove(name);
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

/** Runs the engine on the caller's own thread. */
export async function createTransport(options: TransportOptions): Promise<Transport> {
  const files = new HostFiles(tempFolder, folderOpener(options.files));
  const module = await compile(options.wasm, loader);
  const instance = await Instance.create(module, files);
  const { name, from } = options;
  if (from)
    files.offer(Purpose.load, sourceFile(from.size, fileOf(new Uint8Array(await from.arrayBuffer())).read));
  if (name !== undefined) files.offer(Purpose.keep, (await stored()).openStored(name));
  const runner = new Runner(instance, files);
  let busyMs = 0;
  /** The event loop's turn, for which every request waits. */
  let pause: Promise<void> | undefined;

  function runNow(request: Request): Slice {
    const slice = runner.run(request);
    // Time adds up across statements: a short one does not pause, but a loop of them does.
    busyMs += slice.elapsed_ms;
    if (busyMs >= SLICE_MS) {
      busyMs = 0;
      pause = setImmediate().then(() => {
        pause = undefined;
      });
    }
    return slice;
  }

  async function runAfterPause(request: Request): Promise<Slice> {
    while (pause) await pause;
    return runNow(request);
  }

  return {
    spillStorage: tempFolder.kind,
    run: (request) => (pause ? runAfterPause(request) : runNow(request)),
    async setFile(name, content) {
      runner.setFile(name, content && fileOf(new Uint8Array(await content.arrayBuffer())));
    },
    getFile: async (name) => runner.getFile(name),
    close: async () => runner.close(),
  };
}

function fileOf(bytes: Uint8Array): OpenFile {
  return {
    read(buffer, offset) {
      const part = bytes.subarray(offset, offset + buffer.length);
      buffer.set(part);
      return part.length;
    },
  };
}
