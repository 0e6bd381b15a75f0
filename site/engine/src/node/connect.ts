import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { compile } from "../compile.js";
import type { Connection, ConnectOptions } from "../connection.js";
import { Purpose, save, sourceFile } from "../runtime/database-file.js";
import { HostFiles, type OpenFile } from "../runtime/files.js";
import { Instance } from "../runtime/instance.js";
import { runSlice, SLICE_MS } from "../runtime/slice.js";
import { folderOpener } from "./folder.js";
import { tempFolder } from "./temp.js";

// Loading it, with the modules of Node's that it needs, would be much of an in-memory database's start.
const stored = () => import("./stored.js");

export async function remove(name: string): Promise<void> {
  (await stored()).remove(name);
}

/** Nothing evicts a file. */
export async function persist(): Promise<boolean> {
  return true;
}

/** Runs the engine on the caller's own thread. */
export async function connect(options: ConnectOptions): Promise<Connection> {
  const files = new HostFiles(tempFolder, folderOpener(options.files));
  const module = await compile(options.wasm, async (url) => WebAssembly.compile(readFileSync(url)));
  const instance = await Instance.create(module, files);
  const { name, from } = options;
  if (from)
    files.offer(Purpose.load, sourceFile(from.size, fileOf(new Uint8Array(await from.arrayBuffer())).read));
  if (name !== undefined) files.offer(Purpose.keep, (await stored()).openStored(name));
  let busyMs = 0;

  return {
    spillStorage: tempFolder.kind,
    async run(request) {
      const slice = runSlice(instance, request);
      // Counting across statements spares short ones the pause, yet a loop of them starves nothing.
      busyMs += slice.elapsed_ms;
      if (busyMs >= SLICE_MS) {
        busyMs = 0;
        await setImmediate();
      }
      return slice;
    },
    async setFile(name, content) {
      files.set(name, content && fileOf(new Uint8Array(await content.arrayBuffer())));
    },
    save: async () => save(instance, files),
    close: async () => instance.close(),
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
