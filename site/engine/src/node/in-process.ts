import { setImmediate } from "node:timers/promises";
import { Purpose, sourceFile } from "../runtime/database-file.js";
import { HostFiles, type OpenFile } from "../runtime/files.js";
import { Instance } from "../runtime/instance.js";
import { Runner } from "../runtime/runner.js";
import { SLICE_MS, type Slice } from "../runtime/slice.js";
import type { Transport, TransportOptions } from "../transport.js";
import type { Request } from "../wire/messages.js";
import { folderOpener } from "./folder.js";
import { tempFolder } from "./temp.js";

/** Runs the engine on the caller's own thread. */
export async function runInProcess(
  module: WebAssembly.Module,
  options: TransportOptions,
): Promise<Transport> {
  const files = new HostFiles(tempFolder, folderOpener(options.files));
  const instance = await Instance.create(module, files);
  const { name, from } = options;
  if (from)
    files.offer(Purpose.load, sourceFile(from.size, fileOf(new Uint8Array(await from.arrayBuffer())).read));
  // Imported on demand, because it and its dependencies would slow the start of an in-memory database.
  if (name !== undefined) files.offer(Purpose.keep, (await import("./stored.js")).openStored(name));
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
