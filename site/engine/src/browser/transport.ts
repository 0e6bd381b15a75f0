import { besideCode, compile } from "../compile.js";
import { closed, EbbError, engineStopped, invalidArgument, loadFailed } from "../error.js";
import type { Slice } from "../runtime/slice.js";
import type { AsyncContext, Transport, TransportOptions } from "../transport.js";
import type { SpillStorage } from "../types.js";
import type { Request } from "../wire/messages.js";
import type { Answer, Question, Results } from "./protocol.js";

export { remove } from "./stored.js";

/** Asks the browser never to evict this site's storage. On plain http there is no way to ask. */
export async function persist(): Promise<boolean> {
  return (await navigator.storage?.persist?.().catch(() => false)) ?? false;
}

/** Browsers have no way to follow a function's asynchronous work. */
export function createAsyncContext<T>(): AsyncContext<T> {
  return { run: (_value, action) => action(), release() {}, get: () => undefined };
}

/** Runs the engine in a Web Worker of its own. */
export async function createTransport(options: TransportOptions): Promise<Transport> {
  if (options.files !== undefined) throw invalidArgument("a browser has no `files` folder: use addFile");
  const transport = new WorkerTransport(startWorker(options.worker));
  try {
    await transport.load(await compile(options.wasm, { locate: besideCode, compileAt: download }), options);
  } catch (error) {
    await transport.close();
    throw error;
  }
  return transport;
}

const WORKER_ADVICE =
  "if the package is bundled, bundle ebbgraph/worker as worker.js beside it, or give the option `worker`";

function startWorker(url: TransportOptions["worker"]): Worker {
  try {
    if (url) return new Worker(url, { type: "module" });
    // Bundlers find the worker's code by this exact form.
    return new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  } catch (cause) {
    throw loadFailed(cause, WORKER_ADVICE);
  }
}

async function download(url: URL | string): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered with status ${response.status}`);
  // Compiling during the download needs a content type that not every static server knows.
  return response.headers.get("Content-Type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

class WorkerTransport implements Transport {
  spillStorage: SpillStorage = "buffers";
  warning: string | undefined;
  readonly #worker: Worker;
  readonly #waiting: { resolve(result: unknown): void; reject(error: EbbError): void }[] = [];
  readonly #files = new Map<string, Blob>();
  #loaded = false;
  #ended: EbbError | undefined;

  constructor(worker: Worker) {
    this.#worker = worker;
    this.#worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      const asker = this.#waiting.shift();
      if ("error" in data) asker?.reject(new EbbError(data.error));
      else asker?.resolve(data.result);
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      const cause = event.message || "the worker's script did not run";
      this.#end(this.#loaded ? engineStopped(cause) : loadFailed(cause, WORKER_ADVICE));
    };
  }

  async load(module: WebAssembly.Module, { name, from, onWorkerLost }: TransportOptions): Promise<void> {
    const { lock, spillStorage, warning } = await this.#ask({ kind: "load", module, name, from });
    this.warning = warning;
    this.spillStorage = spillStorage;
    this.#loaded = true;
    if (!lock) return;
    void navigator.locks.request(lock, () => {
      this.#end(engineStopped("its worker has ended"));
      if (this.#ended?.code === "EngineStopped") onWorkerLost?.();
    });
  }

  run(request: Request): Promise<Slice> {
    return this.#ask({ kind: "run", request });
  }

  async setFile(name: string, content: Blob | null): Promise<void> {
    if (content) this.#files.set(name, content);
    else this.#files.delete(name);
    await this.#ask({ kind: "file", name, content });
  }

  async getFile(name: string): Promise<Blob> {
    const file = this.#files.get(name);
    if (!file) throw new Error("no file of that name has been added");
    return file;
  }

  async close(): Promise<void> {
    // If the worker cannot remove its temporary file, the next start does.
    await this.#ask({ kind: "close" }).catch(() => {});
    this.#end(closed());
  }

  #ask<Q extends Question>(question: Q): Promise<Results[Q["kind"]]> {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      this.#worker.postMessage(question);
      this.#waiting.push({ resolve, reject });
    });
  }

  #end(reason: EbbError): void {
    this.#ended ??= reason;
    this.#worker.terminate();
    for (const { reject } of this.#waiting.splice(0)) reject(this.#ended);
  }
}
